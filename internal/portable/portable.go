// Package portable does floating-point work that gives the same bits on every
// processor, which packages math, rand and gonum do not promise.
//
// Addition, multiplication, division and square roots are the same everywhere,
// and all else here is built from them in a fixed order. Callers have one more
// rule to keep: the compiler may fuse a*b + c into one operation with one
// rounding, unless the product is converted, as in float64(a*b) + c.
package portable

import "math"

const (
	// ln 2 in two parts, the first short enough that its product with an exponent is exact.
	ln2High = 0x0.b17217f7p0
	ln2Low  = math.Ln2 - ln2High

	// The exponential of an argument beyond these is 0, or infinite.
	expUnderflow, expOverflow = -746, 710

	mantissaBits = 52
	exponentBias = 1023
)

// inverseFactorials are the Taylor coefficients of eʳ, enough for |r| ≤ ½ ln 2.
var inverseFactorials = [...]float64{
	1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
	1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800,
}

// Exp returns eˣ, to within two units in the last place. With m the integer
// nearest to x/ln 2, that is 2ᵐ times a Taylor polynomial in x − m·ln 2.
func Exp(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x < expUnderflow:
		return 0
	case x > expOverflow:
		return math.Inf(1)
	}
	const shifter = 3 << (mantissaBits - 1) // Adding it leaves no bits for a fraction.
	m := float64(x*math.Log2E) + shifter - shifter
	r := x - float64(m*ln2High) - float64(m*ln2Low)
	sum := inverseFactorials[len(inverseFactorials)-1]
	for power := len(inverseFactorials) - 2; power >= 0; power-- {
		sum = float64(sum*r) + inverseFactorials[power]
	}
	// Each half of 2ᵐ is a normal number, even if the whole is not.
	half := int(m) / 2
	return float64(sum * powerOfTwo(half) * powerOfTwo(int(m)-half))
}

func powerOfTwo(exponent int) float64 {
	return math.Float64frombits(uint64(exponent+exponentBias) << mantissaBits)
}

// Log returns the natural logarithm of x, to within two units in the last place.
// With x = 2ᵐ(1 + f) and s = f/(2 + f), that is m·ln 2 + 2(s + s³/3 + s⁵/5 + …).
func Log(x float64) float64 {
	const smallestNormal = 0x1p-1022
	m := 0
	switch {
	case !(x > 0) || x > math.MaxFloat64:
		return math.Log(x) // an infinity or NaN
	case x < smallestNormal:
		x, m = x*(1<<mantissaBits), -mantissaBits
	}
	// This exponent puts 1 + f between √½ and √2.
	bits := int64(math.Float64bits(x))
	exponent := (bits - int64(math.Float64bits(1/math.Sqrt2))) >> mantissaBits
	f := math.Float64frombits(uint64(bits-exponent<<mantissaBits)) - 1
	m += int(exponent)

	// The series is summed in two halves, which the processor can work on at once.
	s := f / (2 + f)
	square := s * s
	fourth := square * square
	odd := 2./3 + float64(fourth*(2./7+float64(fourth*(2./11+float64(fourth*(2./15+float64(fourth*(2./19))))))))
	even := 2./5 + float64(fourth*(2./9+float64(fourth*(2./13+float64(fourth*(2./17+float64(fourth*(2./21))))))))
	tail := float64(square*odd) + float64(fourth*even)
	// As 2s = f − s·f, the leading term can be f, which is exact.
	correction := float64(s*(f-tail)) - float64(float64(m)*ln2Low)
	return float64(float64(m)*ln2High) + (f - correction)
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 { return Log(x) / math.Ln10 }

// Pow returns xʸ for a positive x. Its relative error grows with |y·ln x|.
func Pow(x, y float64) float64 { return Exp(float64(y * Log(x))) }

// Hypot returns √(a² + b²), without overflow or underflow.
func Hypot(a, b float64) float64 { return Norm([]float64{a, b}) }

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
