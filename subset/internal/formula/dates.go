package formula

import (
	"math"
	"slices"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/datasets/table"
)

func isAsDate(e *Expr) bool { return e.is(callExpr, "as.Date") }

// takesDates reports whether the columns and texts among an expression's arguments are dates.
func (e *Expr) takesDates() bool {
	switch {
	case e.is(operatorExpr, "<", ">", "<=", ">="):
		return slices.ContainsFunc(e.args, isString) || slices.ContainsFunc(e.args, isAsDate)
	case e.is(operatorExpr, "==", "!="):
		return slices.ContainsFunc(e.args, isAsDate)
	case e.is(operatorExpr, "-"):
		return isAsDate(e.args[len(e.args)-1])
	}
	return isAsDate(e)
}

// checkDates goes before the table is read, so that a mistake in the formula is not taken for one in a column.
func checkDates(e *Expr) error {
	text := slices.IndexFunc(e.args, isString)
	if text < 0 || !e.takesDates() {
		return nil
	}
	for _, arg := range e.args {
		_, isDate := table.Days(arg.Name)
		switch {
		case isString(arg) && !isDate:
			return arg.errorf(`%s is not a date such as "2021-02-01"; numbers take no quotes, and levels go with == or %%in%%`, arg)
		case !isString(arg) && !arg.IsColumn() && !isAsDate(arg):
			return e.args[text].errorf("a date in quotes is compared with a column; otherwise write as.Date(%s)", e.args[text])
		}
	}
	return nil
}

// days evaluates a date as R holds it, in days since 1970.
func (f *Frame) days(e *Expr) (design.Column, error) {
	if isString(e) {
		days, _ := table.Days(e.Name) // It has been checked.
		return f.constant(days), nil
	}
	return f.numbers(e)
}

func (f *Frame) asDate(x *Expr) (design.Column, error) {
	c, err := f.days(x)
	return c.Map(math.Floor), err
}
