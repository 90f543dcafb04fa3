package subset

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/emit"
)

// Emit returns the files of the weighted models in a language (stan, pymc, brms or
// r), by their suffixes. They must be saved under one stem. The suffixes of a second
// model start with _2, and so on.
func (r *CoresetReport) Emit(language string) (map[string][]byte, error) {
	if r.emitted == nil {
		return nil, errors.New("there is no model to write: it needs a built-in model, and a row with weight")
	}
	return emit.Files(language, r.emitted...)
}

// emitted describes the weighted model of the chosen rows.
func (j *coresetJob) emitted(m *codedModel, w sparse.Weights) emit.Model {
	read := func(c design.Column) (values []float64) {
		if c.Read != nil {
			values = make([]float64, len(w.Points))
			c.Read(values, w.Points)
		}
		return values
	}
	out := emit.Model{
		Family: m.family.Name, PriorScale: cmp.Or(j.PriorScale, model.WeakScale), DegreesOfFreedom: cmp.Or(j.DegreesOfFreedom, model.UsualDegreesOfFreedom),
		Response: emit.Coding(m.response), Classes: m.y.Levels, X: mat.NewDense(len(w.Points), len(m.features), nil),
		Y: read(m.y), Trials: read(m.trials), Offset: read(m.offset), Weights: w.Values,
	}
	m.data.X.Rows(out.X, w.Points)
	for _, f := range m.features {
		out.Coefficients = append(out.Coefficients, emit.Coding(f))
	}
	for _, c := range m.varying {
		out.Varying = append(out.Varying, emit.Grouping{Column: c.Name, Labels: c.Levels, Levels: read(c)})
	}
	switch fitted := m.model.(type) {
	case *model.Gaussian:
		out.NoiseScales = fitted.NoiseScales()
	case *model.Regression:
		if m.change != nil {
			locations := fitted.Locations()
			out.PriorScale, out.Precision = model.WeakExtraScale, mat.DenseCopyOf(fitted.PriorPrecision().SliceSym(0, locations))
			if m.basis.Changed() {
				out.Change = mat.DenseCopyOf(m.change.Slice(0, locations, 0, locations))
			}
		}
		if fitted.NoiseScale() > 0 {
			out.NoiseScales = []float64{fitted.NoiseScale()}
		} else if m.family.Name == emit.Linear {
			out.NoiseScales, out.FitsNoise = []float64{math.Exp(m.full.Mode()[len(m.features)])}, true
		}
	}
	return out
}
