package model_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
)

// The values are those of statsmodels 0.15's GLM, with the offset and with
// frequency weights. The linear model's scale is that of its unweighted fit.
func TestFitsAgreeWithStatsmodels(t *testing.T) {
	d := newTable(60)
	models := d.models(1e8)
	for name, want := range map[string][]float64{
		"linear":   {2.7426099425465704, 2.0202541464753043, 2.0494531617924143, 0.060397776845356854, 0.08550503777235773, 0.061350630599255475},
		"logistic": {-0.34494069514374137, 0.85677849848473, 0.03434960935658535, 0.17163999273286104, 0.24808277008492174, 0.17419980604283286},
		"poisson":  {1.246318138329217, 0.0901194308806602, 0.44315426457170715, 0.03973747911717156, 0.05298253597523041, 0.03926461922950867},
	} {
		fit := must(model.Fit(t.Context(), models[name], d.weights))
		near(t, name, slices.Concat(fit.Mode(), fit.StdDevs()), want, 1e-9)
	}
}

// Under a flat prior, the log rate of counts with the sum s is log(s/n) ± 1/√s.
func TestALongTableIsFittedAfterItsPilot(t *testing.T) {
	const n = 150_000
	rng, counts := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for i := range counts {
		counts[i] = float64(rng.IntN(7))
	}
	m := must(dense("poisson", column(slices.Repeat([]float64{1}, n)...), counts, model.Options{PriorScale: 1e8}))
	fit, sum := must(model.Fit(t.Context(), m, model.AllRows(n))), floats.Sum(counts)
	near(t, "the mode", fit.Mode(), []float64{math.Log(sum / n)}, 1e-11)
	near(t, "the deviation, as a share", []float64{fit.StdDevs()[0] * math.Sqrt(sum)}, []float64{1}, 1e-6)
}

func TestGaussianMeanIsConjugate(t *testing.T) {
	values, w := []float64{1, 2, 6}, []float64{1, 1, 2}
	// The weighted sum is 15.
	o, variance := model.Options{PriorScale: 2, NoiseScale: 3}, 9.0
	precision := 4/variance + 0.25
	for _, m := range []model.Model{must(dense("gaussian", column(values...), nil, o)), must(dense("linear", column(1, 1, 1), values, o))} {
		fit := must(model.Fit(t.Context(), m, sparse.FromDense(w)))
		near(t, "the posterior", []float64{fit.Mode()[0], fit.Precision().At(0, 0)}, []float64{15 / variance / precision, precision}, 1e-13)
		prior := must(model.Fit(t.Context(), m, sparse.Weights{}))
		near(t, "the prior", slices.Concat(prior.Mode(), prior.StdDevs()), []float64{0, 2}, 1e-15)
	}
}

// Hard data must end at a peak: no nearby point is better beyond rounding.
func TestHardFitsReachTheMode(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for trial := range 240 {
		n := 8 + rng.IntN(100)
		d, duplicated := newTable(n), trial%2 == 0
		for i := range n {
			row := d.x.RawRowView(i)
			row[1] *= math.Pow(10, float64(trial%3))
			if duplicated {
				row[2] = row[1]
			}
			d.successes[i], d.counts[i] = max(0, math.Copysign(1, row[1])), d.counts[i]*1000
			d.weights.Values[i] = []float64{1, 1e13, math.Pow(1e13, rng.Float64()), math.Pow(1e13, float64(1-min(i, 1)))}[trial/6%4]
		}
		for name, m := range d.models([]float64{1, 1e8}[trial/24%2]) {
			fit, err := model.Fit(t.Context(), m, d.weights)
			if err != nil {
				t.Fatalf("trial %d, %s: %v", trial, name, err)
			}
			value := func(theta []float64) float64 {
				return m.LogPosterior(make([]float64, 3), mat.NewSymDense(3, nil), theta, d.weights)
			}
			peak := value(fit.Mode())
			if sum := peak + floats.Sum(fit.StdDevs()); math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Fatalf("trial %d, %s: mode %v, deviations %v", trial, name, fit.Mode(), fit.StdDevs())
			}
			for range 12 {
				theta := fit.Mode()
				theta[rng.IntN(3)] += rng.NormFloat64() * math.Pow(10, -6*rng.Float64())
				if got := value(theta); got > peak+1e-9*(1+math.Abs(peak)) {
					t.Fatalf("trial %d, %s: %v has %g, above the mode %v with %g", trial, name, theta, got, fit.Mode(), peak)
				}
			}
		}
	}
}

func TestDuplicatedColumnsShareTheirCoefficient(t *testing.T) {
	m := must(dense("poisson", mat.NewDense(2, 2, []float64{1, 1, 1, 1}), []float64{4000, 6000}, model.Options{}))
	fit := must(model.Fit(t.Context(), m, sparse.FromDense([]float64{1e13, 1e13})))
	near(t, "the log-rate", []float64{floats.Sum(fit.Mode())}, []float64{math.Log(5000)}, 1e-12)
	if !fit.Damped() || must(model.Fit(t.Context(), m, model.AllRows(2))).Damped() {
		t.Error("only the enormous weights should need damping")
	}
}

func TestSymmetricKL(t *testing.T) {
	d := newTable(60)
	m := d.models(1)["poisson"]
	a, b := must(model.Fit(t.Context(), m, d.weights)), must(model.Fit(t.Context(), m, model.AllRows(20)))
	var ab, ba mat.Dense
	if ab.Solve(a.Precision(), b.Precision()) != nil || ba.Solve(b.Precision(), a.Precision()) != nil {
		t.Fatal("a precision is singular")
	}
	shift := mat.NewVecDense(3, floats.SubTo(make([]float64, 3), a.Mode(), b.Mode()))
	want := (ab.Trace() + ba.Trace() - 6 + mat.Inner(shift, a.Precision(), shift) + mat.Inner(shift, b.Precision(), shift)) / 2
	near(t, "the KL", []float64{must(model.SymmetricKL(a, b))}, []float64{want}, 1e-12)
	if kl := must(model.SymmetricKL(a, must(model.Fit(t.Context(), m, d.weights)))); kl != 0 {
		t.Errorf("equal fits are %g apart", kl)
	}
	// Under a flat prior, weights larger by 1 + ε multiply the precision alone.
	const epsilon = 1e-7
	m = d.models(1e8)["logistic"]
	a = must(model.Fit(t.Context(), m, d.weights))
	floats.Scale(1+epsilon, d.weights.Values)
	tiny := must(model.SymmetricKL(a, must(model.Fit(t.Context(), m, d.weights))))
	near(t, "a tiny KL's ratio", []float64{tiny / (1.5 * epsilon * epsilon)}, []float64{1}, 1e-4)
}

func TestDrawsHaveTheFitsMoments(t *testing.T) {
	d := newTable(9)
	fit := must(model.Fit(t.Context(), d.models(1)["poisson"], d.weights))
	draws := fit.Draw(rand.New(rand.NewPCG(1, 2)), 50_000)
	var covariance mat.SymDense
	var product mat.Dense
	stat.CovarianceMatrix(&covariance, draws, nil)
	product.Mul(&covariance, fit.Precision())
	near(t, "covariance times precision", product.RawMatrix().Data, []float64{1, 0, 0, 0, 1, 0, 0, 0, 1}, 0.03)
	for j, mode := range fit.Mode() {
		near(t, "the mean", []float64{stat.Mean(mat.Col(nil, j, draws), nil)}, []float64{mode}, 0.003)
	}
}

// cauchy is a user's model of one row, whose log-posterior is convex at zero.
type cauchy struct{ model.Model }

func (cauchy) Dims() (int, int) { return 1, 1 }

func (cauchy) LogPosterior(gradient []float64, curvature *mat.SymDense, theta []float64, _ sparse.Weights) float64 {
	gap := 10 - theta[0]
	spread := 1 + gap*gap
	gradient[0] = 2 * gap / spread
	curvature.SetSym(0, 0, 2*(1-gap*gap)/(spread*spread))
	return -math.Log(spread)
}

func TestFitClimbsThroughConvexGround(t *testing.T) {
	fit := must(model.Fit(t.Context(), cauchy{}, model.AllRows(1)))
	near(t, "the fit", []float64{fit.Mode()[0], fit.Precision().At(0, 0)}, []float64{10, 2}, 1e-9)
}
