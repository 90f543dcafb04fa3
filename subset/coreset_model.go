package subset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/emit"
)

// codedModel is a built-in model of a table, with the way in which its columns were coded.
type codedModel struct {
	model      model.Model
	data       model.Data
	features   []design.Feature
	response   design.Feature
	predictors []design.Column
	// unbounded describes the coefficients that only the prior keeps finite.
	unbounded []string
}

// code standardises the columns, and makes the family's model of them.
func (j *coresetJob) code(ctx context.Context, c coresetColumns) (*codedModel, error) {
	log, isRegression := j.data.log, j.family.Response != model.NoResponse
	coding := learnDesign(log, c.predictors, c.weights)
	coding.Intercept = isRegression
	m := &codedModel{predictors: c.predictors, features: coding.Features(), response: design.Feature{Name: j.Response, Column: j.Response}}
	options := model.Options{PriorScale: j.PriorScale}

	var err error
	switch j.family.Response {
	case model.NoResponse:
		options.NoiseScale = 1
		log.note("each column is standardised, so its mean is in standard deviations from the data's own")
	case model.Continuous:
		options.NoiseWeights = c.weights
		err = m.standardiseResponse(log, &c)
	case model.Binary:
		err = m.codeOutcome(log, &c, j.Success)
	case model.Count:
		err = j.checkCounts(c.response)
	}
	if err != nil {
		return nil, err
	}
	x, err := coding.Apply(j.data.rows, c.predictors)
	if err != nil {
		return nil, err
	}
	if isRegression {
		if err := m.warnOfRedundancies(ctx, log, x); err != nil {
			return nil, err
		}
		m.warnOfSeparation(log, j.family.Response, c)
	}
	m.data = model.Data{X: x, Y: c.response.Read, Offset: c.offset.Read}
	m.model, err = j.family.New(m.data, options)
	return m, err
}

// standardiseResponse gives the response, less its offset, mean 0 and deviation 1.
func (m *codedModel) standardiseResponse(log *recorder, c *coresetColumns) error {
	net, response, offset := c.response, c.response, c.offset
	if offset.Read != nil {
		net.Read = func(dst []float64, rows []int) {
			offsets := make([]float64, len(rows))
			response.Read(dst, rows)
			offset.Read(offsets, rows)
			floats.Sub(dst, offsets)
		}
	}
	mean, deviation := net.Moments(c.weights)
	if deviation == 0 {
		return fmt.Errorf("[Response]: %q is constant, so there is nothing to explain", response.Name)
	}
	log.note(fmt.Sprintf("the response %q is standardised, with mean %.6g and deviation %.6g", response.Name, mean, deviation))
	m.response.Centre, m.response.Scale = mean, deviation
	c.response = response.Map(func(y float64) float64 { return (y - mean) / deviation })
	if offset.Read != nil {
		c.offset = offset.Map(func(o float64) float64 { return 1 / deviation * o })
	}
	return nil
}

// codeOutcome makes the success 1, and every other level 0.
func (m *codedModel) codeOutcome(log *recorder, c *coresetColumns, success string) error {
	name, levels := c.response.Name, c.response.Levels
	at := slices.Index(levels, success)
	switch {
	case len(levels) < 2:
		return fmt.Errorf("[Response]: a logistic model needs 2 levels, but %q has %d: %s", name, len(levels), listNames(levels, 10))
	case success != "" && at < 0:
		return fmt.Errorf("[Success] is %q, but the levels of %q are %s", success, name, listNames(levels, 10))
	case success == "" && len(levels) > 2:
		return fmt.Errorf("[Response]: a logistic model needs 2 levels, but %q has %d: %s; [Success] sets one against the rest", name, len(levels), listNames(levels, 10))
	case success == "" && (strings.EqualFold(levels[0], "yes") || strings.EqualFold(levels[0], "true")):
		at = 0
	case success == "":
		at = 1
	}
	failures := slices.Delete(slices.Clone(levels), at, at+1)
	if len(failures) == 1 {
		log.note(fmt.Sprintf("in %q, the success is %q and the failure is %q", name, levels[at], failures[0]))
	} else {
		log.note(fmt.Sprintf("in %q, the success is %q and the failures are %s", name, levels[at], listNames(failures, 10)))
	}
	m.response.Level = levels[at]
	c.response = c.response.Map(func(level float64) float64 {
		if int(level) == at {
			return 1
		}
		return 0
	})
	return nil
}

func (j *coresetJob) checkCounts(response design.Column) error {
	for row, y := range response.All {
		if y < 0 || y != math.Trunc(y) {
			return fmt.Errorf("[Response]: %s of %q is %g, but a %s model needs a count: 0, 1, 2 …", j.data.describeRow(row), response.Name, y, j.Model)
		}
	}
	return nil
}

func (m *codedModel) warnOfRedundancies(ctx context.Context, log *recorder, x *design.Matrix) error {
	found, err := x.Redundancies(ctx)
	for _, r := range found {
		var sources []string
		for _, source := range r.Sources {
			sources = append(sources, m.features[source].Name)
		}
		f := m.features[r.Feature]
		log.warn(f.Column, fmt.Sprintf("%q duplicates what is in %s, so only the prior tells their coefficients apart", f.Name, listNames(sources, len(sources))))
	}
	return err
}

// inOriginalUnits undoes the standardising of a fit. A coefficient is then a linear
// combination of the fitted ones, plus a constant.
func (m *codedModel) inOriginalUnits(fit *model.Laplace) (modes, deviations []float64) {
	p, unit := len(m.features), cmp.Or(m.response.Scale, 1)
	combinations, constants := mat.NewDense(p, p, nil), make([]float64, p)
	for i, f := range m.features {
		switch {
		case m.data.Y == nil: // It is a column's mean.
			combinations.Set(i, i, f.Scale)
			constants[i] = f.Centre
		case f.Scale == 0:
			combinations.Set(i, i, unit)
		default:
			combinations.Set(i, i, unit/f.Scale)
			combinations.Set(0, i, -unit*f.Centre/f.Scale)
		}
	}
	constants[0] += m.response.Centre
	var roots mat.Dense
	roots.Mul(combinations, fit.Root())
	mode := fit.Mode()
	for i := range p {
		modes = append(modes, constants[i]+floats.Dot(combinations.RawRowView(i), mode))
		deviations = append(deviations, floats.Norm(roots.RawRowView(i), 2))
	}
	return modes, deviations
}

// explain blames a numerical failure on the unbounded coefficients, if there are any.
func (m *codedModel) explain(err error) error {
	if m == nil || len(m.unbounded) == 0 || !errors.Is(err, ErrFailed) {
		return err
	}
	return fmt.Errorf("the model cannot be fitted: %s; give a smaller [PriorScale], or leave that predictor out", strings.Join(m.unbounded, "; "))
}

// emitted describes the weighted model of the chosen rows.
func (j *coresetJob) emitted(w sparse.Weights) *emit.Model {
	m, n := j.coded, len(w.Points)
	if m == nil || n == 0 {
		return nil
	}
	out := &emit.Model{Family: j.Model, PriorScale: j.PriorScale, Response: emit.Coding(m.response), Weights: w.Values}
	for _, f := range m.features {
		out.Coefficients = append(out.Coefficients, emit.Coding(f))
	}
	out.X = mat.NewDense(n, len(m.features), nil)
	m.data.X.Rows(out.X, w.Points)
	read := func(column func([]float64, []int)) (values []float64) {
		if column != nil {
			values = make([]float64, n)
			column(values, w.Points)
		}
		return values
	}
	out.Y, out.Offset = read(m.data.Y), read(m.data.Offset)
	if noisy, ok := m.model.(interface{ NoiseScales() []float64 }); ok {
		out.NoiseScales = noisy.NoiseScales()
	} else if noisy, ok := m.model.(interface{ NoiseScale() float64 }); ok && noisy.NoiseScale() > 0 {
		out.NoiseScales = []float64{noisy.NoiseScale()}
	}
	return out
}
