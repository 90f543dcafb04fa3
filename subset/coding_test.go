package subset_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/subset"
)

// fitted returns each row's linear predictors from a report's printed coefficients. An ordinal
// model's are measured from its first cut, and a multinomial model's from the class "0".
func (a awkward) fitted(report *subset.CoresetReport) (etas []float64) {
	for row := range a.y {
		byClass := map[string]float64{}
		for _, c := range report.Coefficients {
			class, name, isClass := strings.Cut(c.Name, ": ")
			if !isClass {
				class, name = "1", c.Name
			}
			value := float64(c.Original.DataMode)
			for factor := range strings.SplitSeq(name, ":") {
				value *= a.valueOf(factor, row)
			}
			byClass[class] += value
		}
		if a.family == "ordinal" {
			byClass["0"] = float64(report.ExtraParameters[0].Original.DataMode)
		}
		for set := range textbooks[a.family].sets {
			etas = append(etas, byClass[string(rune('1'+set))]-byClass["0"])
		}
	}
	return etas
}

func (a awkward) valueOf(factor string, row int) float64 {
	if level, isDummy := strings.CutPrefix(factor, "g="); isDummy {
		return indicator(a.g[row] == level)
	}
	if power, isPower := strings.CutPrefix(factor, "I("); isPower {
		name, exponent, _ := strings.Cut(power, "^")
		return math.Pow(a.inputs[name][row], float64(exponent[0]-'0'))
	}
	if factor == "(intercept)" {
		return 1
	}
	return a.inputs[factor][row]
}

func TestTheCodingMovesNoFittedValue(t *testing.T) {
	if testing.Short() {
		t.Skip("fits many tables by finite differences")
	}
	worst := 0.0
	for number := range 18 {
		a := newAwkward(number)
		if number >= 9 && textbooks[a.family].start == nil || a.family == "ordinal" { // The rare level is separated.
			for row, level := range a.g {
				a.y[row] *= indicator(level != "rare")
			}
		}
		spec := subset.CoresetSpec{Model: a.family, Formula: []string{a.formula}, Method: "uniform", Sizing: subset.Sizing{Size: 50}}
		want := a.fitted(build(t, a.source(), spec))
		deviations := a.userFit("", a.design(true, true), 50)

		b := a
		b.inputs = maps.Clone(a.inputs)
		for name, change := range map[string][2]float64{"x": {1e-3, 7}, "year": {1, 1e4}, "age": {12, 5000}, "income": {1e6, -1e9}, "arm": {1, 1}} {
			b.inputs[name] = floats.ScaleTo(make([]float64, len(a.y)), change[0], a.inputs[name])
			floats.AddConst(change[1], b.inputs[name])
		}
		spec.Levels = map[string][]string{"g": {"rare", "b", "a"}}
		if a.family == "multinomial" {
			spec.Levels["y"] = []string{"2", "0", "1"}
		}
		x, sets := a.design(true, true), textbooks[a.family].sets
		_, p := x.Dims()
		for i, got := range b.fitted(build(t, b.source(), spec)) {
			row, first := x.RowView(i/sets), i%sets*p
			variance := mat.Inner(row, deviations.covariance.Slice(first, first+p, first, first+p), row)
			worst = max(worst, math.Abs(got-want[i])/math.Sqrt(variance))
		}
		if !(worst <= 0.01) {
			t.Fatalf("table %d, %s %s: a fitted value moves by %.3g deviations", number, a.family, a.formula, worst)
		}
	}
	t.Logf("the largest move is %.1e deviations", worst)
}

// One row's linear predictor is in the thousands, which a prior of deviation 50 would hold back.
func TestAnOutlierDoesNotLetThePriorIn(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	const n = 2000
	x, y := mat.NewDense(n, 2, nil), make([]float64, n)
	for row := range n {
		x.SetRow(row, []float64{1, math.Exp(2.5 * rng.NormFloat64())})
		y[row] = indicator(rng.Float64() < expit(0.5*x.At(row, 1)-1))
	}
	source := table.Memory(table.Numbers("y", y), table.Numbers("x", mat.Col(nil, 1, x)))
	report := build(t, source, subset.CoresetSpec{Model: "logistic", Response: "y", Sizing: subset.Sizing{Size: 40}})
	want := awkward{family: "logistic", y: y}.userFit("", x, flat)
	got := report.Coefficients[1]
	if off := math.Abs(float64(got.Original.DataMode)-want.mode[1]) / math.Sqrt(want.covariance.At(1, 1)); off > 0.1 || got.ByPrior || report.Verdict != "good" {
		t.Errorf("%s: %+v is %.2g errors from %g", report.Verdict, got, off, want.mode[1])
	}
}

func TestCompleteSeparationIsNamedAndFinite(t *testing.T) {
	x := floats.Span(make([]float64, 500), -1, 2)
	y := slices.Collect(func(yield func(float64) bool) {
		for _, value := range x {
			yield(indicator(value > 0))
		}
	})
	report := build(t, table.Memory(table.Numbers("y", y), table.Numbers("x", x)), subset.CoresetSpec{Model: "logistic", Response: "y", Sizing: subset.Sizing{Size: 40}})
	if slope := report.Coefficients[1]; !slope.ByPrior || !(slope.DataMode > 0 && slope.DataSD < 1e6) {
		t.Errorf("%+v", slope)
	}
}
