package subset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/internal/plural"
	"github.com/pith/pith/subset/internal/formula"
)

// codedModel is a built-in model of a table, with the way in which its columns were coded.
type codedModel struct {
	family  model.Family
	formula *formula.Formula

	// Read is nil in a column that the model lacks.
	y, trials, offset   design.Column
	predictors, varying []design.Column
	features            []design.Feature
	response            design.Feature
	// parameters names every parameter, with the column and the level that it belongs to.
	parameters []design.Feature
	// unbounded describes the coefficients that only the prior keeps finite.
	unbounded []string

	data  model.Data
	model model.Model
	full  *model.Laplace
	// Under the weak prior a regression is fitted on the basis, and change takes its
	// parameters to those of the standardised design. Otherwise change is nil.
	basis  *design.Basis
	change *mat.Dense
	refits []coreset.Refit
	// byPrior marks the parameters that the prior decides.
	byPrior []bool
}

// code standardises a model's columns, makes the family's model of them, and fits it.
func (j *coresetJob) code(ctx context.Context, m *codedModel, weights []float64) error {
	log := j.data.log
	frame := &formula.Frame{Rows: j.data.rows, Weights: weights, DescribeRow: j.data.describeRow, Note: log.note}
	isMean := m.family.Response == model.NoResponse
	coding, err := frame.Code(m.formula, m.formula.Intercept || isMean)
	if err != nil {
		return fmt.Errorf("%s: %w", m.option(), err)
	}
	noteConstant(log, coding.Constant)
	if err := j.codeResponse(m, frame); err != nil {
		return err
	}
	m.predictors, m.features = coding.Columns, coding.Features()
	x, err := coding.Apply(j.data.rows, coding.Columns)
	if err != nil {
		return err
	}
	m.data = model.Data{X: x, Y: m.y.Read, Offset: m.offset.Read, Trials: m.trials.Read, Classes: len(m.y.Levels)}
	for _, e := range m.formula.Varying {
		if len(e.Values.Levels) < 2 {
			return fmt.Errorf("[Formula]: %q has one level, so its intercept cannot vary", e.Name)
		}
		if len(e.Values.Levels) == j.data.rows && m.family.Response == model.Continuous && j.NoiseScale == 0 {
			return fmt.Errorf("[Formula]: %q has a level for every row, so its intercepts cannot be told from the noise", e.Name)
		}
		m.varying = append(m.varying, e.Values)
		m.data.Varying = append(m.data.Varying, model.Grouping{Levels: len(e.Values.Levels), Read: e.Values.Read})
	}
	if err := j.checkSize(m); err != nil {
		return err
	}
	if !isMean {
		if m.basis, err = x.Basis(ctx, weights); err != nil {
			return err
		}
		m.warnOfRedundancies(log)
		m.warnOfSeparation(log)
		if j.PriorScale == 0 {
			x = m.basis.Matrix
		}
	}
	if m.data.X = x; m.family.Response == model.Ordered { // The cut points are its intercept.
		m.data.X, m.features = withoutIntercept{x}, m.features[1:]
	}
	if err := j.checkOffset(m); err != nil {
		return err
	}
	if m.model, err = m.family.New(m.data, j.options(m, weights)); err != nil {
		if errors.Is(err, model.ErrNoiseScale) {
			return fmt.Errorf("%w with [NoiseScale], to [Model] linear", err)
		}
		return err
	}
	m.nameParameters()
	return j.fit(ctx, m, weights)
}

func (j *coresetJob) options(m *codedModel, weights []float64) model.Options {
	o := model.Options{PriorScale: j.PriorScale, DegreesOfFreedom: j.DegreesOfFreedom}
	switch m.family.Response {
	case model.NoResponse:
		o.NoiseScale, o.PriorScale = 1, cmp.Or(j.PriorScale, model.WeakScale)
	case model.Continuous:
		o.NoiseWeights = weights
	}
	if m.family.Name == "linear" {
		o.NoiseScale = j.NoiseScale / m.response.Scale
	}
	return o
}

// checkOffset catches an exposure that was given as its own log.
func (j *coresetJob) checkOffset(m *codedModel) error {
	// No real exposure is e⁵⁰, and few are e²⁰.
	const unlikely, impossible = 20, 50
	if m.offset.Read == nil || !hasLogLink(m.family) {
		return nil
	}
	largest := math.Inf(-1)
	for _, offset := range m.offset.All {
		largest = max(largest, offset)
	}
	text := fmt.Sprintf("the offset reaches %g, but is a log; if %q is an exposure, give it as [Exposure], which takes the log", largest, m.offset.Name)
	switch {
	case largest > impossible:
		return errors.New(text)
	case largest > unlikely:
		j.data.log.warn(m.offset.Name, text)
	}
	return nil
}

// checkSize refuses, before a long fit, a size that cannot do.
func (j *coresetJob) checkSize(m *codedModel) error {
	// With fewer coefficients than this, a poor verdict comes about as soon, and says more.
	const slow = 250
	if j.AutoSize || j.Method != defaultMethod {
		return nil
	}
	for _, c := range m.varying {
		least := 0
		for _, rows := range levelCounts(c) {
			least += min(rows, coreset.LeastPerLevel)
		}
		if j.Size < least {
			return fmt.Errorf("size %d cannot be met: each level of a varying intercept needs %d rows, or all that it has, so %q needs a [Size] of at least %d, of the table's %d rows",
				j.Size, coreset.LeastPerLevel, c.Name, least, j.data.rows)
		}
	}
	if least := min(len(m.features), j.data.rows); len(m.features) >= slow && j.Size < least {
		return fmt.Errorf("size %d cannot carry %d coefficients: [Size] must be at least %d, and a good coreset takes 10 to 20 rows for each", j.Size, len(m.features), least)
	}
	return nil
}

// fit finds the posterior of all rows.
func (j *coresetJob) fit(ctx context.Context, m *codedModel, weights []float64) (err error) {
	all := model.AllRows(j.data.rows)
	copy(all.Values, weights)
	r, isRegression := m.model.(*model.Regression)
	switch {
	case !isRegression:
		m.full, err = model.Fit(ctx, m.model, all)
		return err
	case j.PriorScale == 0:
		err = m.fitUnderWeakPrior(ctx, r, all)
	default:
		_, err = m.fitRegression(ctx, r, all)
	}
	if err != nil {
		return err
	}
	r = m.model.(*model.Regression)
	if m.warnOfPrior(j.data.log, r, j.PriorScale); m.family.Name != "poisson" {
		return nil
	}
	// At this dispersion, intervals are a fifth too narrow. The second bound is five standard errors.
	const plainly = 1.5
	dispersion := r.Dispersion(ctx, m.full.Mode(), all)
	if dispersion > max(plainly, 1+5*math.Sqrt(2/float64(j.data.rows))) {
		j.data.log.warn(m.y.Name, fmt.Sprintf("%q varies %.1f times as much as a Poisson model allows, so its intervals are about %.1f times too narrow; use [Model] negative-binomial",
			m.y.Name, dispersion, math.Sqrt(dispersion)))
	}
	return nil
}

func (m *codedModel) warnOfRedundancies(log *recorder) {
	for _, r := range m.basis.Redundant {
		var sources []string
		for _, source := range r.Sources {
			sources = append(sources, m.features[source].Name)
		}
		f := m.features[r.Feature]
		log.warn(f.Column, fmt.Sprintf("%q duplicates what is in %s, so only the prior tells their coefficients apart", f.Name, plural.List(sources, 10)))
	}
}

// explain blames a numerical failure on the unbounded coefficients, if there are any.
func (j *coresetJob) explain(err error) error {
	for _, m := range j.models {
		if len(m.unbounded) > 0 && errors.Is(err, ErrFailed) {
			return fmt.Errorf("the model cannot be fitted: %s; give a smaller [PriorScale], or leave that predictor out", strings.Join(m.unbounded, "; "))
		}
	}
	return err
}
