package portable

import (
	"math"
	"math/rand/v2"
)

// The ziggurat of Marsaglia and Tsang (2000) covers the right half of e^(−x²/2)
// with layers of equal area. Layer 0 is the base, which includes the tail; the
// others are numbered from the top.
const (
	layers    = 128
	tailStart = 3.442619855899
	layerArea = 9.91256303526217e-3
	// steps is the number of positions across a layer.
	steps = 1 << 31
)

// layer is a rectangle of the ziggurat. Single precision is what package rand uses.
type layer struct {
	// step is the distance between positions; those before inside lie under the curve.
	step   float32
	inside int64
	// bottom and top are the heights of its edges.
	bottom, top float32
}

var ziggurat = buildZiggurat()

func bell(x float64) float64 { return Exp(float64(-0.5 * x * x)) }

func buildZiggurat() (z [layers]layer) {
	baseWidth := layerArea / bell(tailStart)
	z[0] = layer{step: float32(baseWidth / steps), inside: int64(tailStart / baseWidth * steps)}
	width := tailStart
	for i := layers - 1; i > 0; i-- {
		above := 0.0
		if i > 1 {
			above = math.Sqrt(-2 * Log(bell(width)+layerArea/width))
		}
		z[i] = layer{step: float32(width / steps), inside: int64(above / width * steps), bottom: float32(bell(width)), top: float32(bell(above))}
		width = above
	}
	return z
}

// Normal draws from the standard normal distribution. It spends rng's bits as
// rng.NormFloat64 does, and agrees with that but for rounding.
func Normal(rng *rand.Rand) float64 {
	for {
		bits := rng.Uint64()
		position, index := int64(int32(bits)), bits>>32%layers
		l := &ziggurat[index]
		x := float64(float64(position) * float64(l.step))
		switch {
		case max(position, -position) < l.inside:
			return x
		case index == 0:
			return math.Copysign(normalTail(rng), x)
		}
		height := l.bottom + float32(float32(rng.Float64())*(l.top-l.bottom))
		if height < float32(bell(x)) {
			return x
		}
	}
}

// normalTail draws from beyond tailStart, by rejection from an exponential.
func normalTail(rng *rand.Rand) float64 {
	for {
		excess := -Log(rng.Float64()) / tailStart
		if allowance := -Log(rng.Float64()); excess*excess <= 2*allowance {
			return tailStart + excess
		}
	}
}
