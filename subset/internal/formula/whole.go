package formula

import (
	"math"
	"slices"

	"github.com/pith/pith/algorithms/design"
)

// wholeFrame evaluates an expression in all the table's rows. R's model.frame
// does so for each variable, and only then drops the rows in which one is missing.
func wholeFrame(e *Expr) *Frame {
	f := &Frame{isWhole: true, Note: func(...string) {}}
	if uses := e.columns(); uses != nil {
		f.Rows = uses[0].Whole.Len
	}
	return f
}

// Needed returns a column that is NaN in the rows that are lost for want of this one.
// Those are its gaps, except where its variable has a value all the same, as is.na(x) has.
func (e *Expr) Needed() design.Column {
	variable := e.variable
	if variable == nil || variable == e {
		return e.Whole
	}
	if variable.is(callExpr, basisFunctions...) {
		variable = variable.args[slices.IndexFunc(variable.args, func(arg *Expr) bool { return arg.columns() != nil })]
	}
	c, err := wholeFrame(variable).value(variable)
	if err != nil { // The mistake is reported when the rows that are kept are evaluated.
		return e.Whole
	}
	return e.Whole.Combine(c, func(own, result float64) float64 {
		if math.IsNaN(result) {
			return own
		}
		return 0
	})
}

// withSample evaluates the argument of a spline, poly or scale. The sample, from which those take
// their knots or centres, is its finite values in all the table's rows, whatever else a row lacks.
func (f *Frame) withSample(e *Expr) (x, sample design.Column, err error) {
	if !f.isWhole {
		if x, err = f.Numbers(e); err != nil {
			return x, sample, err
		}
	}
	if sample, err = wholeFrame(e).numbers(e); f.isWhole {
		x = sample
	}
	if err != nil {
		return x, sample, err
	}
	if sample = finiteValues(sample); sample.Len == 0 {
		return x, sample, e.errorf("a column with some values is needed here")
	}
	return x, sample, nil
}

// finiteValues copies a column only if it has to, since it may not fit in memory.
func finiteValues(c design.Column) design.Column {
	count := 0
	for _, value := range c.All {
		if isFinite(value) {
			count++
		}
	}
	if count == c.Len {
		return c
	}
	values := make([]float64, 0, count)
	for _, value := range c.All {
		if isFinite(value) {
			values = append(values, value)
		}
	}
	return design.InMemory(c.Name, nil, values)
}
