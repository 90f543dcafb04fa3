package subset

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/algorithms/model"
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

func (e Estimates) times(factor float64) Estimates {
	f := Measure(factor)
	return Estimates{f * e.DataMode, f * e.DataSD, f * e.CoresetMode, f * e.CoresetSD}
}

// exp carries the deviations over by the delta method.
func (e Estimates) exp() Estimates {
	data, reduced := Measure(math.Exp(float64(e.DataMode))), Measure(math.Exp(float64(e.CoresetMode)))
	return Estimates{data, data * e.DataSD, reduced, reduced * e.CoresetSD}
}

func newCoefficient(name string, e, original Estimates) Coefficient {
	return Coefficient{Name: name, Estimates: e, Shift: (e.CoresetMode - e.DataMode) / e.DataSD, Original: original}
}

// counts returns the numbers of coefficients, and of the extra parameters that follow them.
func (m *codedModel) counts() (coefficients, extras int) {
	coefficients = len(m.features)
	if m.family.Response == model.Nominal {
		coefficients *= m.data.Classes - 1
	}
	_, all := m.model.Dims()
	for _, g := range m.data.Varying {
		all -= g.Levels
	}
	return coefficients, all - coefficients
}

// nameParameters follows the order of [model.Regression].
func (m *codedModel) nameParameters() {
	coefficients, extras := m.counts()
	for i := range coefficients {
		f := m.features[i%len(m.features)]
		if m.family.Response == model.Nominal {
			f.Name = m.y.Levels[1+i/len(m.features)] + ": " + f.Name
		}
		m.parameters = append(m.parameters, f)
	}
	for i := range extras {
		name := m.family.Extra
		if m.family.Response == model.Ordered {
			name = m.y.Levels[i] + "|" + m.y.Levels[i+1]
		}
		m.parameters = append(m.parameters, design.Feature{Name: name, Column: m.y.Name})
	}
	for _, c := range m.varying {
		for _, level := range c.Levels {
			m.parameters = append(m.parameters, design.Feature{Name: c.Name + "=" + level, Column: c.Name, Level: level})
		}
	}
}

// unit is the size of the standardised response's 1.
func (m *codedModel) unit() float64 { return cmp.Or(m.response.Scale, 1) }

// unstandardising returns A and b such that Aθ + b is in the table's own units.
func (m *codedModel) unstandardising() (a *mat.Dense, b []float64) {
	p := len(m.parameters)
	coefficients, extras := m.counts()
	a, b = mat.NewDense(p, p, nil), make([]float64, p)
	for i, f := range m.parameters {
		a.Set(i, i, m.unit()/cmp.Or(f.Scale, 1))
		// Centring a column moves the intercept, or every cut point.
		moved := m.unit() * f.Centre / cmp.Or(f.Scale, 1)
		switch {
		case m.family.Response == model.NoResponse:
			a.Set(i, i, f.Scale)
			b[i] = f.Centre
		case i == coefficients && extras > 0 && m.family.Extra != "":
			a.Set(i, i, 1)
			b[i] = math.Log(m.unit())
		case moved != 0 && m.family.Response == model.Ordered:
			for cut := range extras {
				a.Set(coefficients+cut, i, moved)
			}
		case moved != 0:
			a.Set(i-i%len(m.features), i, -moved)
		}
	}
	b[0] += m.response.Centre
	return a, b
}

// compare describes every parameter of two fits. If the coreset has none, its part is unmeasured.
func (m *codedModel) compare(full, reduced *model.Laplace) []Coefficient {
	a, b := m.unstandardising()
	// Each fit gives its modes and deviations, and then both in original units.
	describe := func(fit *model.Laplace) (values [][4]Measure) {
		if fit == nil {
			return slices.Repeat([][4]Measure{{unmeasured, unmeasured, unmeasured, unmeasured}}, len(b))
		}
		var combined mat.Dense
		mode, root := m.standardised(mat.NewDense(len(b), 1, fit.Mode())).RawMatrix().Data, m.standardised(fit.Root())
		combined.Mul(a, root)
		for i := range mode {
			values = append(values, [4]Measure{
				Measure(mode[i]), Measure(floats.Norm(root.RawRowView(i), 2)),
				Measure(b[i] + floats.Dot(a.RawRowView(i), mode)), Measure(floats.Norm(combined.RawRowView(i), 2)),
			})
		}
		return values
	}
	all, own := make([]Coefficient, len(b)), describe(reduced)
	for i, data := range describe(full) {
		all[i] = newCoefficient(m.parameters[i].Name, Estimates{data[0], data[1], own[i][0], own[i][1]}, Estimates{data[2], data[3], own[i][2], own[i][3]})
		all[i].ByPrior = m.byPrior != nil && m.byPrior[i]
	}
	return all
}

// divide sorts a verdict's parameters into a report.
func (m *codedModel) divide(r *ModelReport, v coreset.Verdict) {
	all := m.compare(v.Full, v.Reduced)
	if v.Reduced != nil {
		worst := slices.MaxFunc(all, func(a, b Coefficient) int { return cmp.Compare(a.Shift*a.Shift, b.Shift*b.Shift) })
		r.WorstShift, r.WorstCoefficient = max(worst.Shift, -worst.Shift), worst.Name
	}
	coefficients, extras := m.counts()
	r.Coefficients, r.VaryingIntercepts = slices.Clip(all[:coefficients]), all[coefficients+extras:]
	for _, c := range all[coefficients : coefficients+extras] {
		if m.family.Extra != "" { // It was fitted as its log.
			c.Estimates, c.Original = c.exp(), c.Original.exp()
		}
		r.ExtraParameters = append(r.ExtraParameters, c)
	}
	if v.Deviations == nil {
		return
	}
	for g, reduced := range v.Deviations.Reduced {
		full := v.Deviations.Full[g]
		e := Estimates{Measure(full.Mode), Measure(full.StdDev), Measure(reduced.Mode), Measure(reduced.StdDev)}
		r.ExtraParameters = append(r.ExtraParameters, newCoefficient("sd("+m.varying[g].Name+")", e, e.times(m.unit())))
	}
}

// covariance is that of the coefficients and the extra parameters, as a report has them.
func (m *codedModel) covariance(r ModelReport) (rows [][]Measure) {
	coefficients, extras := m.counts()
	fixed := coefficients + extras
	a, _ := m.unstandardising()
	var root mat.Dense
	root.Mul(a.Slice(0, fixed, 0, len(m.parameters)), m.standardised(m.full.Root()))
	if extras > 0 && m.family.Extra != "" { // It was fitted as its log.
		floats.Scale(float64(r.ExtraParameters[0].Original.DataMode), root.RawRowView(coefficients))
	}
	var covariance mat.SymDense
	covariance.SymOuterK(1, &root)
	for i := range fixed {
		rows = append(rows, make([]Measure, fixed))
		for j := range fixed {
			rows[i][j] = Measure(covariance.At(i, j))
		}
	}
	return rows
}
