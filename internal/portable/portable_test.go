package portable

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
)

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

var edges = []float64{0, 1, -1, 5e-324, 3e-310, 1e-300, 1e300, -1e300, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}

func TestFunctionsAgreeWithPackageMath(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	near := func(name string, x, got, want float64) {
		if !same(got, want) && !scalar.EqualWithinULP(got, want, 3) {
			t.Fatalf("%s(%v) is %v, want %v", name, x, got, want)
		}
	}
	for range 200_000 {
		wide, small := 1454*rng.Float64()-745, math.Ldexp(rng.Float64()-0.5, -rng.IntN(50))
		for _, x := range []float64{wide, small} {
			near("Exp", x, Exp(x), math.Exp(x))
		}
		for _, x := range []float64{math.Exp(max(wide, -708)), 1 + small} {
			near("Log", x, Log(x), math.Log(x))
			near("Hypot", x, Hypot(x, x*small), math.Hypot(x, x*small))
		}
	}
	for _, x := range edges {
		near("Exp", x, Exp(x), math.Exp(x))
		near("Hypot", x, Hypot(x, 0), math.Abs(x))
	}
	for x, want := range map[float64]float64{0: math.Inf(-1), 1: 0, -1: math.NaN(), 0x1p-1074: -1074 * math.Ln2, math.Inf(1): math.Inf(1)} {
		near("Log", x, Log(x), want)
	}
	near("Log10", 1000, Log10(1000), 3)
	near("Pow", 9, Pow(9, 0.5), 3)
}

func TestVectorsAgreeWithGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for n := range 20 {
		a, b := make([]float64, n), make([]float64, n)
		for i := range a {
			a[i], b[i] = rng.Float64(), rng.Float64()
		}
		got := append([]float64{Sum(a), Dot(a, b), Norm(a), Distance(a, b)}, AddScaledTo(make([]float64, n), a, 3, b)...)
		want := []float64{floats.Sum(a), floats.Dot(a, b), floats.Norm(a, 2), floats.Distance(a, b, 2)}
		want = append(want, floats.AddScaledTo(make([]float64, n), a, 3, b)...)
		if !floats.EqualApprox(got, want, 1e-14) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestNormalFollowsPackageRand(t *testing.T) {
	ours, theirs := rand.New(rand.NewPCG(5, 6)), rand.New(rand.NewPCG(5, 6))
	inTail := 0
	for i := range 500_000 {
		got, want := Normal(ours), theirs.NormFloat64()
		if !scalar.EqualWithinULP(got, want, 4) {
			t.Fatalf("draw %d is %v, want %v", i, got, want)
		}
		if math.Abs(got) > tailStart {
			inTail++
		}
	}
	if inTail == 0 {
		t.Error("no draw reached the tail")
	}
}

func TestFusedAddScaledIsFMA(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	test := func(a, b, c float64) {
		y := []float64{c}
		FusedAddScaled(y, a, []float64{b})
		if want := math.FMA(a, b, c); !same(y[0], want) {
			t.Fatalf("%x × %x + %x is %x, want %x", a, b, c, y[0], want)
		}
	}
	// Short mantissas make ties, and wide exponents underflow.
	draw := func(spread int) float64 {
		return math.Ldexp(float64(rng.Int64()>>rng.IntN(63)|1)*float64(1-2*rng.IntN(2)), rng.IntN(2*spread)-spread-60)
	}
	for range 200_000 {
		for _, spread := range []int{3, 60, 1100} {
			a, b, c := draw(spread), draw(spread), draw(spread)
			test(a, b, c)
			test(a, b, -float64(a*b))
			test(a, b, math.Ldexp(float64(a*b), rng.IntN(110)-55))
			test(a, 0x3p-1074, math.Ldexp(a, rng.IntN(60)-1074))
		}
	}
	for _, a := range edges {
		for _, b := range edges {
			for _, c := range edges {
				test(a, b, c)
			}
		}
	}
}

// The hash is the same on every processor; committed results rest on these bits.
func TestBitsAreFixed(t *testing.T) {
	rng, hash := rand.New(rand.NewPCG(9, 10)), sha256.New()
	v := make([]float64, 11)
	for range 5000 {
		for i := range v {
			v[i] = Normal(rng)
		}
		AddScaled(v[:5], v[10], v[5:10])
		fmt.Fprintln(hash, v, Exp(v[0]), Log(Norm(v)), Pow(Dot(v, v), v[1]), Mean(v), Hypot(v[2], v[3]))
	}
	if got, want := fmt.Sprintf("%x", hash.Sum(nil)[:8]), "ad7405c1ca6a17ca"; got != want {
		t.Errorf("the hash is %s, want %s", got, want)
	}
}
