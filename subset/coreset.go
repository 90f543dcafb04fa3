package subset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/datasets/table"
)

const defaultMethod = "exchange"

// CoresetSpec says which coreset is wanted. A column is named as the header
// does, in any letter case, or by its number from 1.
type CoresetSpec struct {
	// Model is one of [model.FamilyNames].
	Model    string
	Response string
	// Predictors, if nil, means all other columns; if empty, the intercept alone.
	Predictors []string
	// Success is the level of a binary response that counts as 1, against all others.
	// By default it is yes, true, or the later of two levels.
	Success string
	// PriorScale is the deviation of each coefficient's normal prior; zero means 1.
	PriorScale float64
	// Weights and Offset name columns, if set.
	Weights, Offset string
	// LogLik stands in for a model. It has a row for each posterior draw, and a
	// column for each row of the table.
	LogLik *mat.Dense

	// Group names the columns whose groups keep their counts and total weights.
	Group []string
	// Categorical names columns whose numbers are codes of categories.
	Categorical []string
	Sizing
	// AutoSize, in place of Size, finds about the smallest size whose verdict is good.
	AutoSize bool

	// Method is "exchange", the default, or a baseline of package algorithms.
	Method string
	// Seed decides all that is random. The pith command's default is 1.
	Seed uint64
	// NameFiles gives the selection the column .file, even if there is only one.
	NameFiles bool
	// OnWarning, if set, hears each warning as it arises.
	OnWarning func(Warning)
	// OnProgress, if set, hears how far the work is.
	OnProgress func(Progress)
	// OnCoreset, if set, gets the report before any advice is sought. Its error ends the run.
	OnCoreset func(*CoresetReport) error
	// NoAdvice skips the search for a remedy after a poor verdict.
	NoAdvice bool
}

// Check refuses a spec that no table could satisfy.
func (s CoresetSpec) Check() error {
	if _, err := algorithms.Lookup(cmp.Or(s.Method, defaultMethod)); err != nil {
		return fmt.Errorf("[Method]: %w", err)
	}
	if err := s.check(len(s.Group)); err != nil {
		return err
	}
	switch {
	case s.AutoSize && (s.Size != 0 || s.Quotas != nil):
		return errors.New("[Size] auto finds the size, so it cannot go with a number or with [Quotas]")
	case s.Size == 0 && !s.AutoSize:
		return errors.New("[Size] is 0, but a coreset needs at least 1 row")
	case s.LogLik == nil:
		return s.checkModel()
	case s.Model+s.Response+s.Success+s.Offset != "" || s.Predictors != nil || s.PriorScale != 0:
		return errors.New("[LogLik] stands in for a model, so it cannot go with [Model] or its options")
	}
	return nil
}

func (s CoresetSpec) checkModel() error {
	family, err := model.LookupFamily(s.Model)
	switch {
	case s.Model == "":
		return fmt.Errorf("[Model] is required, unless there is [LogLik]: one of %s", listNames(model.FamilyNames(), math.MaxInt))
	case err != nil:
		return fmt.Errorf("[Model]: %w", err)
	case family.Response == model.NoResponse && s.Response+s.Offset != "":
		return fmt.Errorf("[Model] %s takes the mean of the numbers in [Predictors], and has no [Response] or [Offset]", s.Model)
	case family.Response != model.NoResponse && s.Response == "":
		return fmt.Errorf("[Model] %s needs [Response]", s.Model)
	case s.Success != "" && family.Response != model.Binary:
		return errors.New("[Success] needs [Model] logistic")
	case !(s.PriorScale >= 0) || math.IsInf(s.PriorScale, 0):
		return fmt.Errorf("[PriorScale] is %g, but must be positive and finite", s.PriorScale)
	}
	return nil
}

// Coreset chooses a few rows of a table, and weights for them, so that a model's
// posterior is nearly that of all rows. Each group keeps its share of the rows and
// its total weight. The result does not depend on the number of threads, nor on
// how the table is divided among files.
func Coreset(ctx context.Context, source table.Source, spec CoresetSpec) (*CoresetReport, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	spec.Sizing = spec.withDefaults(1)
	spec.Method = cmp.Or(spec.Method, defaultMethod)
	spec.PriorScale = cmp.Or(spec.PriorScale, 1)
	return withData(withProgress(ctx, spec.OnProgress), source, newRecorder(spec.OnWarning), func(ctx context.Context, d *data) (*CoresetReport, error) {
		job := &coresetJob{CoresetSpec: spec, data: d}
		job.family, _ = model.LookupFamily(spec.Model)
		return job.run(ctx)
	})
}

// coresetJob is a spec on its way to a report.
type coresetJob struct {
	CoresetSpec
	data   *data
	family model.Family

	groupings []grouping
	// coded is nil under LogLik.
	coded   *codedModel
	problem coreset.Problem
}

func (j *coresetJob) run(ctx context.Context) (*CoresetReport, error) {
	columns, err := j.read(ctx)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if err := j.pose(ctx, columns); err != nil {
		return nil, err
	}
	var found attempt
	if j.AutoSize {
		found, err = j.findSize(ctx)
	} else {
		j.noteShortage(j.data.log, j.data.rows)
		found, err = j.try(ctx, j.Size)
	}
	if err != nil {
		return nil, j.coded.explain(err)
	}
	report := j.report(found)
	report.Seconds = time.Since(start).Seconds()
	if report.Selection, err = j.data.selection(ctx, found.Weights, j.NameFiles); err != nil {
		return nil, err
	}
	if j.OnCoreset != nil {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		if err := j.OnCoreset(report); err != nil {
			return nil, err
		}
	}
	if found.verdict.Poor() && !j.NoAdvice {
		start = time.Now()
		report.Advice, err = j.advise(ctx, found)
		report.Seconds += time.Since(start).Seconds()
	}
	return report, err
}

// pose states the problem, but for its size and its quotas.
func (j *coresetJob) pose(ctx context.Context, c coresetColumns) (err error) {
	j.problem = coreset.Problem{LogLikelihoods: j.LogLik, Weights: c.weights}
	for _, column := range c.groups {
		j.groupings = append(j.groupings, columnGrouping(column))
	}
	j.groupings = j.arrange(j.groupings)
	for i := range j.groupings {
		j.groupings[i].weigh(c.weights)
	}
	if !j.AutoSize { // Quotas that cannot be met are refused before the model is fitted.
		_, err = j.sized(newRecorder(nil), j.Size)
	}
	if err != nil || j.LogLik != nil {
		return err
	}
	if j.coded, err = j.code(ctx, c); err != nil {
		return err
	}
	all := model.AllRows(j.data.rows)
	copy(all.Values, c.weights)
	j.problem.Model = j.coded.model
	j.problem.Full, err = model.Fit(ctx, j.coded.model, all)
	return j.coded.explain(err)
}

// sized returns the problem at a size.
func (j *coresetJob) sized(log *recorder, size int) (coreset.Problem, error) {
	p := j.problem
	p.Size = min(size, j.data.rows)
	if !j.hasQuotas(j.groupings) {
		return p, nil
	}
	quotas, err := j.quotas(log, j.groupings, p.Size)
	if err != nil {
		return p, err
	}
	for i, g := range j.groupings {
		if empty := slices.Index(quotas[i], 0); empty >= 0 {
			return p, fmt.Errorf("group %q gets no row, so its weight cannot be kept; give each group at least 1, or use [Quota] none", g.labels[empty])
		}
		p.Margins = append(p.Margins, coreset.Margin{Groups: g.of, Quotas: quotas[i]})
	}
	return p, nil
}

// attempt is a coreset of one size, with its verdict.
type attempt struct {
	coreset.Result
	problem coreset.Problem
	verdict coreset.Verdict
}

func (j *coresetJob) try(ctx context.Context, size int) (a attempt, err error) {
	log := newRecorder(nil)
	if a.problem, err = j.sized(log, size); err != nil {
		return a, err
	}
	if a.Result, err = coreset.Build(ctx, a.problem, coreset.Settings{Method: j.Method, Seed: j.Seed}); err != nil {
		return a, err
	}
	a.Notes = append(log.Notes, a.Notes...)
	a.verdict, err = coreset.Assess(ctx, a.problem, a.Weights, j.Seed)
	return a, err
}
