package portable

import "math"

// Sum returns the sum of v.
func Sum(v []float64) float64 {
	// Four partial sums keep the adder busy.
	var s0, s1, s2, s3 float64
	for ; len(v) >= 4; v = v[4:] {
		s0, s1, s2, s3 = s0+v[0], s1+v[1], s2+v[2], s3+v[3]
	}
	for _, value := range v {
		s0 += value
	}
	return (s0 + s1) + (s2 + s3)
}

// Mean returns the mean of v.
func Mean(v []float64) float64 { return Sum(v) / float64(len(v)) }

// Dot returns a·b.
func Dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for a = a[:len(b)]; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1 = s0+float64(a[0]*b[0]), s1+float64(a[1]*b[1])
		s2, s3 = s2+float64(a[2]*b[2]), s3+float64(a[3]*b[3])
	}
	for i, value := range b {
		s0 += float64(a[i] * value)
	}
	return (s0 + s1) + (s2 + s3)
}

// Norm returns ‖v‖, even if the squares of its entries overflow or vanish.
func Norm(v []float64) float64 {
	// A sum of squares within a factor of safe from 1 has lost nothing. Multiplying
	// by rescue, or dividing by it, brings any other into range.
	const safe, rescue = 0x1p900, 0x1p600
	squares, scale := Dot(v, v), rescue
	switch {
	case squares > safe:
		scale = 1 / rescue
	case squares >= 1/safe:
		return math.Sqrt(squares)
	}
	squares = 0
	for _, value := range v {
		scaled := value * scale
		squares += float64(scaled * scaled)
	}
	return float64(math.Sqrt(squares) / scale)
}

// Distance returns ‖a − b‖.
func Distance(a, b []float64) float64 {
	difference := make([]float64, len(a))
	for i, value := range a {
		difference[i] = value - b[i]
	}
	return Norm(difference)
}

// AddScaled adds alpha·x to y.
func AddScaled(y []float64, alpha float64, x []float64) { AddScaledTo(y, y, alpha, x) }

// AddScaledTo sets dst to y + alpha·x, and returns it.
func AddScaledTo(dst, y []float64, alpha float64, x []float64) []float64 {
	y, x = y[:len(dst)], x[:len(dst)]
	for i := range dst {
		dst[i] = y[i] + float64(alpha*x[i])
	}
	return dst
}
