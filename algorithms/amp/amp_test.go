package amp

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// measure returns a matrix of independent draws, and Xᵀp.
func measure(p []float64, measurements int, draw func() float64) (*mat.Dense, []float64) {
	x := mat.NewDense(len(p), measurements, nil)
	x.Apply(func(int, int, float64) float64 { return draw() }, x)
	var y mat.VecDense
	y.MulVec(x.T(), mat.NewVecDense(len(p), p))
	return x, y.RawVector().Data
}

// planted returns a distribution whose first bins have the given weights.
func planted(bins, used int, weight func(rank float64) float64) []float64 {
	p := make([]float64, bins)
	for i := range used {
		p[i] = weight(float64(i + 1))
	}
	floats.Scale(1/floats.Sum(p), p)
	return p
}

func TestRecoversPlantedDistributions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	signs := func() float64 { return float64(2*rng.IntN(2) - 1) }
	flat := func(float64) float64 { return 1 }
	zipf := func(rank float64) float64 { return 1 / rank }
	// The estimate of least norm has a relative error near √(1 − m/n), which is 0.89 here.
	const bins, measurements = 1000, 200
	for _, c := range []struct {
		name   string
		p      []float64
		draw   func() float64
		within float64
	}{
		{"point mass", planted(bins, 1, flat), rng.NormFloat64, 0.12},
		{"flat on 20 bins", planted(bins, 20, flat), rng.NormFloat64, 0.12},
		{"Zipf on every bin", planted(bins, bins, zipf), rng.NormFloat64, 0.25},
		{"Zipf, measured by signs", planted(bins, bins, zipf), signs, 0.25},
	} {
		x, y := measure(c.p, measurements, c.draw)
		got, err := Estimate(t.Context(), x, y)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		relative := floats.Distance(got, c.p, 2) / floats.Norm(c.p, 2)
		if !(relative <= c.within) || slices.Min(got) < 0 {
			t.Errorf("%s: relative error %.3g, want at most %g; least entry %g", c.name, relative, c.within, slices.Min(got))
		}
	}
}

// Tweedie's formula gives the posterior's moments from the marginal density f alone:
// the mean is r + σ²(log f)′, and the variance σ² + σ⁴(log f)″.
func TestDenoiseFollowsTweediesFormula(t *testing.T) {
	const sigma, h = 0.03, 1e-5
	noisy := []float64{-0.04, 0, 0.01, 0.05, 0.11, 0.3}
	p := newPrior(len(noisy), 0.4)
	means := make([]float64, len(noisy))
	variance := p.denoise(means, noisy, sigma*sigma)
	logDensity := func(r float64) float64 {
		density := 0.0
		for j, atom := range p.atoms {
			density += p.masses[j] * distuv.Normal{Mu: atom, Sigma: sigma}.Prob(r)
		}
		return math.Log(density)
	}
	wantVariance := 0.0
	for i, r := range noisy {
		below, at, above := logDensity(r-h), logDensity(r), logDensity(r+h)
		if want := r + sigma*sigma*(above-below)/(2*h); math.Abs(means[i]-want) > 1e-7 {
			t.Errorf("the mean at %g is %g, want %g", r, means[i], want)
		}
		wantVariance += sigma*sigma + math.Pow(sigma, 4)*(above-2*at+below)/(h*h)
	}
	if math.Abs(variance-wantVariance) > 1e-7 {
		t.Errorf("the total variance is %g, want %g", variance, wantVariance)
	}
}

func TestRefusesWhatItCannotEstimate(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	p := planted(200, 5, math.Sqrt)
	x, y := measure(p, 50, rng.NormFloat64)
	shifted, _ := measure(p, 50, func() float64 { return math.Sqrt(3) * rng.Float64() })
	shrunk, _ := measure(p, 50, func() float64 { return rng.NormFloat64() / 7 })
	for _, c := range []struct {
		x    *mat.Dense
		y    []float64
		want string
	}{
		{nil, y, "no rows"},
		{x, y[1:], "has 49 entries"},
		{x, nil, "has 0 entries"},
		{x, append([]float64{math.NaN()}, y[1:]...), "NaN"},
		{x, make([]float64, len(y)), "not those of a distribution"},
		{shifted, y, "mean 0 and variance 1"},
		{shrunk, y, "mean 0 and variance 1"},
	} {
		if _, err := Estimate(t.Context(), c.x, c.y); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got error %v, want one with %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Estimate(ctx, x, y); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v after cancelling", err)
	}
}
