package subset

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/datasets/table"
)

// coresetColumns holds the complete rows of a table, by the part that each column plays.
type coresetColumns struct {
	// Read is nil in a column that the spec does not name.
	response, offset   design.Column
	weights            []float64
	predictors, groups []design.Column
}

func (j *coresetJob) read(ctx context.Context) (c coresetColumns, err error) {
	if err := j.resolveColumns(); err != nil {
		return c, err
	}
	byDefault := j.LogLik == nil && j.Predictors == nil
	if byDefault {
		if err := j.takeOtherColumns(ctx); err != nil {
			return c, err
		}
		j.data.log.note("without [Predictors], the model takes " + listNames(j.Predictors, 30))
	}
	if j.Weights == "" && slices.Contains(j.data.Names(), weightColumn) {
		j.data.log.note("the column " + weightColumn + " is ignored; to reduce a coreset again, add [Weights] " + weightColumn)
	}
	columns, err := j.data.parse(ctx, j.requests(), j.Categorical, j.Weights)
	if err != nil {
		return c, err
	}
	take := func(name string) (column design.Column) {
		if name != "" {
			column, columns = columns[0], columns[1:]
		}
		return column
	}
	c.response = take(j.Response)
	weights := take(j.Weights)
	c.offset = take(j.Offset)
	c.groups, c.predictors = columns[:len(j.Group)], columns[len(j.Group):]
	if j.Weights != "" {
		c.weights = values[float64](weights)
	}
	warnOfManyLevels(j.data.log, c.predictors, byDefault)
	return c, cmp.Or(j.checkWeights(c.weights), j.checkLogLik())
}

// resolveColumns replaces each reference to a column by its name, and refuses one that plays two parts.
func (j *coresetJob) resolveColumns() (err error) {
	parts := map[string]string{}
	resolve := func(option string, references ...string) []string {
		names, unknown := j.data.resolve(option, references...)
		if err = cmp.Or(err, unknown); err != nil {
			return references
		}
		for _, name := range names {
			if other, taken := parts[name]; taken && name != "" {
				err = fmt.Errorf("[%s]: %q is already in [%s]", option, name, other)
			}
			parts[name] = option
		}
		return names
	}
	j.Response = resolve("Response", j.Response)[0]
	j.Weights = resolve("Weights", j.Weights)[0]
	j.Offset = resolve("Offset", j.Offset)[0]
	j.Predictors = resolve("Predictors", j.Predictors...)
	clear(parts) // A group may play another part too.
	j.Group = resolve("Group", j.Group...)
	return err
}

// takeOtherColumns chooses the default predictors. For a mean, only numbers will do.
func (j *coresetJob) takeOtherColumns(ctx context.Context) error {
	if j.family.Response != model.NoResponse {
		j.Predictors = j.data.otherColumns(j.Response, j.Weights, j.Offset)
		return nil
	}
	names := j.data.otherColumns(append([]string{j.Weights}, j.Group...)...)
	requests, err := j.data.resolveRequests(requestAll(names, table.Auto), nil)
	if err != nil {
		return err
	}
	parsed, err := j.data.Parse(ctx, requests)
	if err != nil {
		return err
	}
	for _, c := range parsed.Columns() {
		if c.Levels == nil {
			j.Predictors = append(j.Predictors, c.Name)
		}
	}
	return parsed.Close()
}

// requests lists the response, weights and offset that are named, then the groups, then the predictors.
func (j *coresetJob) requests() []request {
	wanted := []request{{j.Response, table.Number}, {j.Weights, table.Number}, {j.Offset, table.Number}}
	if j.family.Response == model.Binary {
		wanted[0].kind = table.Category
	}
	wanted = slices.DeleteFunc(wanted, func(r request) bool { return r.name == "" })
	wanted = append(wanted, requestAll(j.Group, table.Category)...)
	for _, name := range j.Predictors {
		kind := table.Auto
		if j.family.Response == model.NoResponse {
			kind = table.Number
		} else if slices.Contains(j.Group, name) {
			kind = table.Category
		}
		wanted = append(wanted, request{name, kind})
	}
	return wanted
}

func (j *coresetJob) checkWeights(weights []float64) error {
	// Weights this small on average were probably scaled to shares.
	const leastMean = 0.5
	if row := slices.IndexFunc(weights, func(w float64) bool { return w < 0 }); row >= 0 {
		return fmt.Errorf("[Weights]: %s of %q is %g, but a weight must not be negative", j.data.describeRow(row), j.Weights, weights[row])
	}
	if total := floats.Sum(weights); total < leastMean*float64(len(weights)) {
		j.data.log.warn(j.Weights, fmt.Sprintf("the weights in %q sum to %.4g, so the %d rows count as only that many; "+
			"if they are shares, scale them to the size of the sample", j.Weights, total, len(weights)))
	}
	return nil
}

// checkLogLik insists on a column for every row: only their order ties the
// draws to the table, and the posterior was conditioned on all of them.
func (j *coresetJob) checkLogLik() error {
	if j.LogLik == nil {
		return nil
	}
	d := j.data
	if d.rows < d.Len() {
		first := 0
		for first < d.rows && d.place(first) == first {
			first++
		}
		return fmt.Errorf("row %d lacks its group or weight, and with [LogLik] no row can be dropped; give it one, or leave the row out of both the table and the fit", first+1)
	}
	if draws, rows := j.LogLik.Dims(); rows != d.rows {
		return fmt.Errorf("[LogLik] has %d draws for %d rows, but the table has %d rows; it must hold just the rows that were fitted, in the same order", draws, rows, d.rows)
	}
	return nil
}

// warnOfManyLevels catches a date or a code that would become a dummy for each of its values.
func warnOfManyLevels(log *recorder, predictors []design.Column, byDefault bool) {
	// A column that was named on purpose, such as a country, is given more room.
	most := 50
	if byDefault {
		most = 20
	}
	for _, c := range predictors {
		if len(c.Levels) > most {
			log.warn(c.Name, fmt.Sprintf("%q has %d levels, such as %q, and each gets a coefficient; if it is a date or an id, leave it out of [Predictors]",
				c.Name, len(c.Levels), c.Levels[0]))
		}
	}
}
