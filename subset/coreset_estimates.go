package subset

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/subset/internal/fit"
)

// Coefficient compares a parameter in the two Laplace fits. Shift is in the data's standard deviations.
type Coefficient struct {
	Name string `json:"name"`
	// These are for the standardised columns and response.
	Estimates
	Shift Measure `json:"shift"`
	// Original has the same in the table's own units.
	Original Estimates `json:"original"`
	// ByPrior says that the prior decides it, and not the data.
	ByPrior bool `json:"decided_by_prior"`
}

// Estimates are a parameter's mode and standard deviation under both fits.
type Estimates struct {
	DataMode    Measure `json:"data_mode"`
	DataSD      Measure `json:"data_sd"`
	CoresetMode Measure `json:"coreset_mode"`
	CoresetSD   Measure `json:"coreset_sd"`
}

func pair(data, reduced fit.Estimate) Estimates {
	return Estimates{Measure(data.Mode), Measure(data.SD), Measure(reduced.Mode), Measure(reduced.SD)}
}

func (e Estimates) shift() Measure { return (e.CoresetMode - e.DataMode) / e.DataSD }

// compare describes every parameter of a verdict's two fits. If the coreset has none, its part is unmeasured.
func compare(m *fit.Model, v coreset.Verdict) []Coefficient {
	data, dataOriginal := m.Estimates(v.Full)
	own := slices.Repeat([]fit.Estimate{{Mode: float64(unmeasured), SD: float64(unmeasured)}}, len(data))
	ownOriginal := own
	if v.Reduced != nil {
		own, ownOriginal = m.Estimates(v.Reduced)
	}
	all := make([]Coefficient, len(data))
	for i, p := range m.Parameters {
		all[i] = Coefficient{
			Name: p.Name, ByPrior: p.ByPrior, Shift: pair(data[i], own[i]).shift(),
			Estimates: pair(data[i].Unlinked(p.Link), own[i].Unlinked(p.Link)),
			Original:  pair(dataOriginal[i].Unlinked(p.Link), ownOriginal[i].Unlinked(p.Link)),
		}
	}
	return all
}

// addEstimates sorts a verdict's parameters into a report.
func (r *ModelReport) addEstimates(m *fit.Model, v coreset.Verdict) {
	all := compare(m, v)
	if v.Reduced != nil {
		worst := slices.MaxFunc(all, func(a, b Coefficient) int { return cmp.Compare(a.Shift*a.Shift, b.Shift*b.Shift) })
		r.WorstShift, r.WorstCoefficient = max(worst.Shift, -worst.Shift), worst.Name
	}
	lists := map[fit.Role]*[]Coefficient{fit.Coefficient: &r.Coefficients, fit.Extra: &r.ExtraParameters, fit.VaryingIntercept: &r.VaryingIntercepts}
	for i, c := range all {
		list := lists[m.Parameters[i].Role]
		*list = append(*list, c)
	}
	for g := 0; v.Deviations != nil && g < len(m.Varying); g++ {
		full, reduced := v.Deviations.Full[g], v.Deviations.Reduced[g]
		in := func(unit float64) Estimates {
			return pair(fit.Estimate{Mode: unit * full.Mode, SD: unit * full.StdDev}, fit.Estimate{Mode: unit * reduced.Mode, SD: unit * reduced.StdDev})
		}
		r.ExtraParameters = append(r.ExtraParameters, Coefficient{Name: "sd(" + m.Varying[g].Name + ")", Estimates: in(1), Shift: in(1).shift(), Original: in(m.Unit())})
	}
}

func measures(a *mat.SymDense) [][]Measure {
	rows := make([][]Measure, a.SymmetricDim())
	for i := range rows {
		for j := range rows {
			rows[i] = append(rows[i], Measure(a.At(i, j)))
		}
	}
	return rows
}
