package subset

import (
	"context"
	"fmt"

	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/internal/plural"
	"github.com/pith/pith/subset/internal/formula"
)

// stateModels gives each model its formula, whether that was typed or follows from the columns named.
func (j *coresetJob) stateModels(ctx context.Context) error {
	families, _ := j.families() // They were checked with the spec.
	for i, family := range families {
		m := &codedModel{family: family}
		var err error
		if len(j.Formula) > 0 {
			if m.formula, err = formula.New(j.Formula[i], formula.Names{Resolve: j.data.nameOf, Others: j.otherColumns}); err != nil {
				return fmt.Errorf("[Formula]: %w", err)
			}
		} else if m.formula, err = j.plainFormula(ctx, family); err != nil {
			return err
		}
		if j.Offset != "" {
			m.formula.Offsets = append(m.formula.Offsets, formula.Column(j.Offset))
		}
		if j.Exposure != "" {
			m.formula.Offsets = append(m.formula.Offsets, formula.Log(formula.Column(j.Exposure)))
		}
		if err := m.checkResponse(); err != nil {
			return err
		}
		j.models = append(j.models, m)
	}
	return nil
}

func (d *data) nameOf(reference string) (string, error) {
	col, err := d.Index(reference)
	if err != nil {
		return "", err
	}
	return d.Names()[col], nil
}

func (j *coresetJob) otherColumns(taken ...string) []string {
	return j.data.otherColumns(append(taken, j.Weights, j.Offset, j.Exposure)...)
}

func (j *coresetJob) plainFormula(ctx context.Context, family model.Family) (f *formula.Formula, err error) {
	predictors, isMean := j.Predictors, family.Response == model.NoResponse
	if predictors == nil {
		predictors = j.otherColumns(j.Response)
		if isMean {
			if predictors, err = j.data.numeric(ctx, j.otherColumns(j.Group...)); err != nil {
				return nil, err
			}
		}
		j.data.log.note("without [Predictors], the model takes " + plural.List(predictors, 30))
	}
	f = formula.Plain(j.Response, predictors)
	for _, predictor := range f.Predictors() {
		if isMean {
			predictor.Kind = table.Number
		}
	}
	return f, nil
}

// numeric returns those of some columns that hold numbers.
func (d *data) numeric(ctx context.Context, names []string) (numeric []string, err error) {
	requests, err := d.resolveRequests(requestAll(names, table.Auto), nil)
	if err != nil {
		return nil, err
	}
	parsed, err := d.Parse(ctx, requests)
	if err != nil {
		return nil, err
	}
	for _, c := range parsed.Columns() {
		if c.Levels == nil {
			numeric = append(numeric, c.Name)
		}
	}
	return numeric, parsed.Close()
}
