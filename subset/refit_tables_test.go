package subset_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/pith/pith/datasets/table"
)

// awkwardTerms lists each design's columns in pith's order, as products of inputs. Every
// design ends with the category g, whose level "rare" has a few dozen rows.
var awkwardTerms = []struct {
	formula string
	columns [][]string
}{
	{"x + g", [][]string{{"x"}, {"b"}, {"rare"}}},
	{"x + year + arm + g + year:arm", [][]string{{"x"}, {"year"}, {"arm"}, {"b"}, {"rare"}, {"year", "arm"}}},
	{"year + I(year^2) + age + g", [][]string{{"year"}, {"year", "year"}, {"age"}, {"b"}, {"rare"}}},
	{"age + I(age^2) + I(age^3) + income + g", [][]string{{"age"}, {"age", "age"}, {"age", "age", "age"}, {"income"}, {"b"}, {"rare"}}},
	{"x + age + income + g + x:age", [][]string{{"x"}, {"age"}, {"income"}, {"b"}, {"rare"}, {"x", "age"}}},
}

// awkward is a seeded table with uncentred numbers, a long tail, a rare level and a small site.
type awkward struct {
	family, formula string
	columns         [][]string
	inputs          map[string][]float64
	y               []float64
	g, site         []string
}

func newAwkward(number int) awkward {
	families := slices.Sorted(maps.Keys(textbooks))
	rng := rand.New(rand.NewPCG(uint64(number), 20))
	terms := awkwardTerms[number%len(awkwardTerms)]
	a := awkward{family: families[number%len(families)], formula: "y ~ " + terms.formula, columns: terms.columns, inputs: map[string][]float64{}}
	if a.family == "binomial" {
		a.formula = fmt.Sprintf("cbind(y, %d - y) ~ %s", binomialTrials, terms.formula)
	}
	n, rare := 1500+rng.IntN(2500), 12+rng.IntN(40)
	for row := range n {
		level := []string{"a", "b"}[rng.IntN(2)]
		if row < rare {
			level = "rare"
		}
		a.g, a.site = append(a.g, level), append(a.site, fmt.Sprint("s", min(int(rng.ExpFloat64()), 5)))
		values := []float64{
			rng.NormFloat64(), float64(2010 + rng.IntN(12)), 50 + 12*rng.NormFloat64(), 3e4 * math.Exp(1.2*rng.NormFloat64()),
			float64(rng.IntN(2)), indicator(level == "b"), indicator(level == "rare"),
		}
		for i, name := range []string{"x", "year", "age", "income", "arm", "b", "rare"} {
			a.inputs[name] = append(a.inputs[name], values[i])
		}
	}
	x := a.design(true, true)
	_, p := x.Dims()
	// A third of the tables have rare events.
	baseline := []float64{0, -1, -3.5}[rng.IntN(3)]
	var etas [2][]float64
	for set := range etas {
		effects := make([]float64, p)
		for j := range effects {
			effects[j] = 0.35 * rng.NormFloat64()
		}
		etas[set] = times(x, effects)
		floats.AddConst(baseline, etas[set])
	}
	for row := range n {
		a.y = append(a.y, a.draw(rng, etas[0][row], etas[1][row]))
	}
	return a
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (a awkward) draw(rng *rand.Rand, eta, other float64) float64 {
	mean := math.Exp(min(eta, 6))
	switch a.family {
	case "linear":
		return eta + rng.NormFloat64()
	case "student":
		return distuv.StudentsT{Mu: eta, Sigma: 1, Nu: 3, Src: rng}.Rand()
	case "gamma":
		return distuv.Gamma{Alpha: 2, Beta: 2 / mean, Src: rng}.Rand()
	case "logistic":
		return indicator(rng.Float64() < expit(eta))
	case "binomial":
		return distuv.Binomial{N: binomialTrials, P: expit(eta), Src: rng}.Rand()
	case "poisson":
		return distuv.Poisson{Lambda: mean, Src: rng}.Rand()
	case "negative-binomial":
		return distuv.Poisson{Lambda: distuv.Gamma{Alpha: 0.8, Beta: 0.8 / mean, Src: rng}.Rand(), Src: rng}.Rand()
	case "ordinal":
		u := rng.Float64()
		return indicator(u < expit(eta+0.7)) + indicator(u < expit(eta-0.7))
	}
	return distuv.NewCategorical([]float64{1, math.Exp(min(eta, 30)), math.Exp(min(other, 30))}, rng).Rand()
}

func (a awkward) source() table.Source {
	columns := []table.Column{table.Numbers("y", a.y), table.Labels("g", a.g), table.Labels("site", a.site)}
	for _, name := range []string{"x", "year", "age", "income", "arm"} {
		columns = append(columns, table.Numbers(name, a.inputs[name]))
	}
	return table.Memory(columns...)
}

// design may centre and scale the inputs before they are multiplied, and the columns after. Dummies stay as they are.
func (a awkward) design(scaleInputs, scaleColumns bool) *mat.Dense {
	scaled := func(name string, values []float64, wanted bool) []float64 {
		values = slices.Clone(values)
		if mean, deviation := stat.MeanStdDev(values, nil); wanted && name != "b" && name != "rare" {
			floats.AddConst(-mean, values)
			floats.Scale(1/deviation, values)
		}
		return values
	}
	columns := a.columns
	if a.family != "ordinal" {
		columns = append([][]string{nil}, columns...)
	}
	x := mat.NewDense(len(a.g), len(columns), nil)
	for j, factors := range columns {
		product := slices.Repeat([]float64{1}, len(a.g))
		for _, name := range factors {
			floats.Mul(product, scaled(name, a.inputs[name], scaleInputs))
		}
		x.SetCol(j, scaled(strings.Join(factors, ":"), product, scaleColumns && factors != nil))
	}
	return x
}
