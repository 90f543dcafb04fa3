package subset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/datasets/table"
)

// PrototypeSpec says which prototypes are wanted.
type PrototypeSpec struct {
	// Features names the columns by which rows are compared; by default all but the label.
	Features []string
	// Label, if set, names a column of classes. Rows are then compared only within their class.
	Label string
	// Group names the columns whose groups get quotas.
	Group []string
	// Categorical names columns whose numbers are codes of categories.
	Categorical []string
	Sizing

	// Test, if set, is a table on which to score the label of the nearest prototype.
	Test *table.Source
	// Bandwidth is the Gaussian kernel's σ, in scaled units; zero takes it from the median distance.
	Bandwidth float64
	// Scale is "standard", the default, to divide numbers by their deviations, or "none".
	Scale string
	// Method is "exchange", the default, or the baseline "greedy" or "iht".
	Method string
	// Seed decides all that is random. The pith command's default is 1.
	Seed uint64
	// OnWarning, if set, hears each warning as it arises.
	OnWarning func(Warning)
	// OnProgress, if set, hears how far the work is.
	OnProgress func(Progress)
}

// PrototypeReport is a set of prototypes with their scores. A weight is the number
// of rows that a prototype stands for.
type PrototypeReport struct {
	Method          string        `json:"method"`
	Rows            int           `json:"rows"`
	Size            int           `json:"size"`
	Bandwidth       float64       `json:"bandwidth"`
	MMD2            float64       `json:"mmd2"`
	RandomMMD2      float64       `json:"random_mmd2"`
	TestError       Measure       `json:"test_error"`
	RandomTestError Measure       `json:"random_test_error"`
	Status          solver.Status `json:"status"`
	Seconds         float64       `json:"seconds"`
	Groups          []Group       `json:"groups"`
	Remarks
	Selection Selection `json:"-"`
}

func (s PrototypeSpec) validate() error {
	if err := s.check(len(s.Group)); err != nil {
		return err
	}
	switch {
	case s.Size == 0:
		return errors.New("[Size] is 0, but at least 1 prototype is needed")
	case !slices.Contains([]string{defaultMethod, "greedy", "iht"}, s.Method):
		return fmt.Errorf("[Method] is %q, not exchange, greedy or iht", s.Method)
	case s.Method != defaultMethod && len(s.Group) > 0 && s.Quota != "none":
		return fmt.Errorf("[Method] %s cannot honour quotas; use exchange, or [Quota] none", s.Method)
	case s.Scale != "" && s.Scale != "standard" && s.Scale != "none":
		return fmt.Errorf("[Scale] is %q, not standard or none", s.Scale)
	case s.Bandwidth != 0 && !(s.Bandwidth > 1e-100 && s.Bandwidth < 1e100):
		return fmt.Errorf("[Bandwidth] is %g, but must be positive and finite", s.Bandwidth)
	case s.Test != nil && s.Label == "":
		return errors.New("[Test] scores the nearest prototype's class, so it needs [Label]")
	}
	return nil
}

// Prototypes chooses a few rows of a table, and weights for them, with the least
// maximum mean discrepancy (MMD) from all rows under a Gaussian kernel.
func Prototypes(ctx context.Context, source table.Source, spec PrototypeSpec) (*PrototypeReport, error) {
	spec.Method = cmp.Or(spec.Method, defaultMethod)
	if err := spec.validate(); err != nil {
		return nil, err
	}
	spec.Sizing = spec.withDefaults(1)
	return withData(withProgress(ctx, spec.OnProgress), source, newRecorder(spec.OnWarning), func(ctx context.Context, d *data) (*PrototypeReport, error) {
		p, err := spec.read(ctx, d)
		if err != nil {
			return nil, err
		}
		start := time.Now()
		weights, report, err := spec.choose(ctx, d.log, p)
		if err != nil {
			return nil, err
		}
		floats.Scale(float64(d.rows), weights.Values)
		report.Groups, report.Remarks = summariseGroups(p.groupings, weights), d.log.Remarks
		report.Seconds = time.Since(start).Seconds()
		report.Selection, err = d.selection(ctx, weights, false)
		return report, err
	})
}
