package coreset_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// survey is a logistic regression whose last 30 rows are a minority with a coefficient of its own.
func survey(n, size int) coreset.Problem {
	rng, x, y, groups := rand.New(rand.NewPCG(1, 1)), mat.NewDense(n, 4, nil), make([]float64, n), make([]int, n)
	for i := range n {
		if i >= n-30 {
			groups[i] = 1
		}
		x.SetRow(i, []float64{1, rng.NormFloat64(), rng.NormFloat64(), float64(groups[i])})
		if rng.Float64() < 1/(1+math.Exp(-x.At(i, 1))) {
			y[i] = 1
		}
	}
	return coreset.Problem{Model: must(coreset.Dense("logistic", x, y, model.Options{})), Size: size, Margins: []coreset.Margin{{Groups: groups}}}
}

func ExampleBuild() {
	problem := survey(600, 100)
	result, err := coreset.Build(context.Background(), problem, coreset.Settings{Seed: 1})
	if err != nil {
		panic(err)
	}
	verdict, err := coreset.Assess(context.Background(), problem, result.Weights, 1)
	fmt.Printf("%d rows of weight %.0f; poor: %t %v\n", len(result.Weights.Points), floats.Sum(result.Weights.Values), verdict.Poor(), err)
	// Output: 100 rows of weight 600; poor: false <nil>
}

// checkPromises returns each margin's counts, after checking the size, the floors and the totals.
func checkPromises(t *testing.T, p coreset.Problem, w sparse.Weights) (counts [][]int) {
	t.Helper()
	own := p.Weights
	if own == nil {
		own = slices.Repeat([]float64{1}, len(p.Margins[0].Groups))
	}
	if len(slices.Compact(slices.Clone(w.Points))) != p.Size || !slices.IsSorted(w.Points) {
		t.Errorf("%d rows, want %d distinct ones", len(w.Points), p.Size)
	}
	for _, m := range p.Margins {
		held, got, want := make([]int, slices.Max(m.Groups)+1), make([]float64, slices.Max(m.Groups)+1), make([]float64, slices.Max(m.Groups)+1)
		for row, g := range m.Groups {
			want[g] += own[row]
		}
		for i, row := range w.Points {
			held[m.Groups[row]]++
			if got[m.Groups[row]] += w.Values[i]; !(w.Values[i] >= own[row]) {
				t.Errorf("row %d has weight %g, below its own %g", row, w.Values[i], own[row])
			}
		}
		if !floats.EqualApprox(got, want, 1e-11) {
			t.Errorf("the totals are %v, want %v", got, want)
		}
		counts = append(counts, held)
	}
	return counts
}

// A linear model's posterior is fixed by XᵀWX and XᵀWy, so the fit can be checked without pith's own.
func TestALinearCoresetKeepsTheSufficientStatistics(t *testing.T) {
	const n = 3000
	rng, z := rand.New(rand.NewPCG(2, 2)), mat.NewDense(n, 4, nil)
	for i := range n {
		a, b := rng.NormFloat64(), rng.ExpFloat64()
		z.SetRow(i, []float64{1, a, b, a - b + rng.NormFloat64()})
	}
	x := z.Slice(0, n, 0, 3).(*mat.Dense)
	result := must(coreset.Build(t.Context(), coreset.Problem{Model: must(coreset.Dense("linear", x, mat.Col(nil, 3, z), model.Options{NoiseScale: 1})), Size: 40}, coreset.Settings{}))
	var weighted, got, want mat.Dense
	weighted.Mul(mat.NewDiagDense(n, result.Weights.Dense(n)), z)
	got.Mul(x.T(), &weighted)
	want.Mul(x.T(), z)
	if got.Sub(&got, &want); got.Norm(math.Inf(1)) > 2e-3*want.Norm(math.Inf(1)) {
		t.Errorf("the statistics differ by\n%v", mat.Formatted(&got))
	}
}

func TestPromisesHoldForAnyGroupsWeightsAndSize(t *testing.T) {
	const n = 120
	for seed := range uint64(16) {
		rng := rand.New(rand.NewPCG(seed, 3))
		p := survey(n, []int{4, 9, 40, n - 1}[seed%4])
		if seed&4 != 0 {
			for range n {
				p.Weights = append(p.Weights, math.Exp(2*rng.NormFloat64()))
			}
		}
		if seed&8 != 0 {
			p.Margins = append(p.Margins, coreset.Margin{Groups: slices.Repeat([]int{0, 1}, n/2)})
		}
		result, err := coreset.Build(t.Context(), p, coreset.Settings{Seed: seed})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		checkPromises(t, p, result.Weights)
	}
}

func TestTwoMarginsHoldWhereACellGetsNoRow(t *testing.T) {
	p := survey(300, 10)
	p.Margins = append(p.Margins, coreset.Margin{Groups: slices.Repeat([]int{0, 0, 1}, 100)})
	counts := checkPromises(t, p, must(coreset.Build(t.Context(), p, coreset.Settings{})).Weights)
	if !reflect.DeepEqual(counts, [][]int{{9, 1}, {7, 3}}) {
		t.Errorf("the counts are %v", counts)
	}
}

func TestAPoorVerdictGetsAdviceThatWorks(t *testing.T) {
	p := survey(3000, 40)
	result := must(coreset.Build(t.Context(), p, coreset.Settings{}))
	if v := must(coreset.Assess(t.Context(), p, result.Weights, 0)); !v.Poor() || v.SampleDivergence < v.Divergence {
		t.Fatalf("one row for the minority gives %+v", v)
	}
	advice, ok, err := coreset.Advise(t.Context(), p, 0)
	if !ok || err != nil || advice.Size != 40 {
		t.Fatalf("got %+v, %t, %v", advice, ok, err)
	}
	p.Margins[0].Quotas = []int{40 - advice.MinPerGroup, advice.MinPerGroup}
	result = must(coreset.Build(t.Context(), p, coreset.Settings{}))
	if v := must(coreset.Assess(t.Context(), p, result.Weights, 0)); v.Poor() || v.Divergence > advice.Divergence {
		t.Errorf("following %+v gives %g", advice, v.Divergence)
	}
}

func TestStoredDrawsEstimateTheDivergenceOnHeldOutOnes(t *testing.T) {
	withModel := survey(500, 20)
	all := model.AllRows(500)
	draws := must(model.Fit(t.Context(), withModel.Model, all)).Draw(rand.New(rand.NewPCG(4, 4)), 2000)
	p := coreset.Problem{LogLikelihoods: coreset.LogLikelihoods(withModel.Model, draws), Size: 20, Margins: withModel.Margins}
	p.Margins[0].Quotas = []int{17, 3}
	w := must(coreset.Build(t.Context(), p, coreset.Settings{})).Weights
	checkPromises(t, p, w)
	estimate, exact := must(coreset.Assess(t.Context(), p, w, 0)), must(coreset.Assess(t.Context(), withModel, w, 0))
	if ratio := estimate.Divergence / exact.Divergence; estimate.Full != nil || exact.Poor() || ratio < 0.5 || ratio > 5 {
		t.Errorf("the estimate is %g and the symmetric KL %g", estimate.Divergence, exact.Divergence)
	}
	heldOut := p.LogLikelihoods.Slice(1500, 2000, 0, 500).(*mat.Dense)
	heldOut.Scale(-3, heldOut)
	if again := must(coreset.Build(t.Context(), p, coreset.Settings{})).Weights; !reflect.DeepEqual(again, w) {
		t.Error("the held-out draws changed the coreset")
	}
}

func TestEveryMethodGivesTheSameBitsOnAnyThreads(t *testing.T) {
	p := survey(400, 12)
	for _, method := range algorithms.Names() {
		build := func(threads int) coreset.Result {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
			return must(coreset.Build(t.Context(), p, coreset.Settings{Method: method}))
		}
		one := build(1)
		guarantees := method == "exchange" || method == "stratified"
		if !reflect.DeepEqual(one, build(3)) || len(one.Weights.Points) > 12 || guarantees != (len(one.Notes) == 0) {
			t.Errorf("%s: differs by threads, or has %d rows and the notes %q", method, len(one.Weights.Points), one.Notes)
		}
		if guarantees {
			checkPromises(t, p, one.Weights)
		}
	}
}

func TestRefusals(t *testing.T) {
	for words, spoil := range map[string]func(*coreset.Problem){
		"either a model":               func(p *coreset.Problem) { p.Model = nil },
		"nearest size that works is 2": func(p *coreset.Problem) { p.Size = 1 },
		"row 3 (counting from 1)":      func(p *coreset.Problem) { p.Weights = append([]float64{1, 1}, make([]float64, 48)...) },
		"3 group labels for 50":        func(p *coreset.Problem) { p.Margins[0].Groups = []int{0, 1, 0} },
		"group 1 has the quota 0":      func(p *coreset.Problem) { p.Margins[0].Quotas = []int{10, 0} },
		"NP-hard":                      func(p *coreset.Problem) { p.Margins = slices.Repeat(p.Margins, 3) },
		"at least 20":                  func(p *coreset.Problem) { p.Model, p.LogLikelihoods = nil, mat.NewDense(5, 50, nil) },
	} {
		p := survey(50, 10)
		spoil(&p)
		if _, err := coreset.Build(t.Context(), p, coreset.Settings{}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
