package formula

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/algorithms/design"
)

// Frame holds what the evaluation of an expression needs, beyond its columns.
type Frame struct {
	Rows int
	// Weights may be nil.
	Weights []float64
	// DescribeRow names a row for a message, and Note hears a remark.
	DescribeRow func(row int) string
	Note        func(...string)
}

var (
	transforms = map[string]func(float64) float64{
		"log": math.Log, "log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p, "exp": math.Exp,
		"sqrt": math.Sqrt, "abs": math.Abs, "sin": math.Sin, "cos": math.Cos,
	}
	arithmetic = map[string]func(a, b float64) float64{
		"+": func(a, b float64) float64 { return a + b },
		"-": func(a, b float64) float64 { return a - b },
		"*": func(a, b float64) float64 { return a * b },
		"/": func(a, b float64) float64 { return a / b },
		"^": math.Pow,
	}
	conditions = map[string]func(a, b float64) bool{
		"<":  func(a, b float64) bool { return a < b },
		">":  func(a, b float64) bool { return a > b },
		"<=": func(a, b float64) bool { return a <= b },
		">=": func(a, b float64) bool { return a >= b },
		"==": func(a, b float64) bool { return a == b },
		"!=": func(a, b float64) bool { return a != b },
		"&":  func(a, b float64) bool { return a != 0 && b != 0 },
		"|":  func(a, b float64) bool { return a != 0 || b != 0 },
	}
	factorFunctions = []string{"factor", "as.factor", "ordered", "relevel"}
	// truth is the levels of a condition.
	truth = []string{"FALSE", "TRUE"}
)

func functionNames() []string {
	return slices.Concat(slices.Sorted(maps.Keys(transforms)), factorFunctions, []string{"I", "poly", "ns", "bs", "offset", "cbind", "c"})
}

// Value returns the column of an expression, named by its label.
func (f *Frame) Value(e *Expr) (c design.Column, err error) {
	switch {
	case e.IsColumn():
		return e.Values, nil
	case e.kind == numberExpr:
		c = f.constant(e.number)
	case (e.is(operatorExpr, "(") || e.is(callExpr, "I")) && len(e.args) == 1:
		c, err = f.Value(e.args[0])
	case e.is(callExpr, factorFunctions...):
		c, err = f.factor(e)
	case e.kind == callExpr && transforms[e.Name] != nil && len(e.args) == 1:
		c, err = f.transform(e)
	case e.is(operatorExpr, "==", "!=") && slices.ContainsFunc(e.args, isString):
		c, err = f.compareLevel(e)
	case e.kind == operatorExpr && (arithmetic[e.Name] != nil || conditions[e.Name] != nil || e.Name == "!"):
		c, err = f.operate(e)
	case e.kind == callExpr && (transforms[e.Name] != nil || e.Name == "I"):
		err = e.errorf("%s takes one argument", e.Name)
	default:
		err = e.errorf("%s cannot stand here, where one value for each row is needed", e)
	}
	c.Name = e.Label()
	return c, err
}

// Numbers is Value for an expression that must give numbers. A condition counts as 0 or 1.
func (f *Frame) Numbers(e *Expr) (design.Column, error) {
	c, err := f.Value(e)
	if err == nil && c.Levels != nil && !slices.Equal(c.Levels, truth) {
		return c, e.errorf("%s is a category, but numbers are needed here", e)
	}
	c.Levels = nil
	return c, err
}

func (f *Frame) constant(value float64) design.Column {
	return design.Column{Len: f.Rows, Read: func(dst []float64, rows []int) {
		for i := range rows {
			dst[i] = value
		}
	}}
}

func (f *Frame) transform(e *Expr) (design.Column, error) {
	argument, err := f.Numbers(e.args[0])
	if err != nil {
		return argument, err
	}
	c := argument.Map(transforms[e.Name])
	return c, f.checkFinite(e, c, argument)
}

func (f *Frame) operate(e *Expr) (c design.Column, err error) {
	// −x is 0 − x, and !x is 0 == x.
	operands, name := []design.Column{f.constant(0), {}}, e.Name
	if name == "!" {
		name = "=="
	}
	for i, arg := range e.args {
		if operands[2-len(e.args)+i], err = f.Numbers(arg); err != nil {
			return c, err
		}
	}
	if holds := conditions[name]; holds != nil {
		c = operands[0].Combine(operands[1], func(a, b float64) float64 { return indicator(holds(a, b)) })
		c.Levels = truth
		return c, nil
	}
	c = operands[0].Combine(operands[1], arithmetic[name])
	return c, f.checkFinite(e, c, operands[1])
}

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// checkFinite names the first row in which an expression has no value, with its argument there.
func (f *Frame) checkFinite(e *Expr, c, argument design.Column) error {
	for row, value := range c.All {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			cause := []float64{0}
			argument.Read(cause, []int{row})
			return e.errorf("%s: %s is not a finite number where %s is %g", f.DescribeRow(row), e, argument.Name, cause[0])
		}
	}
	return nil
}

// match gives each of a function's parameters its argument or nil, by keyword and then by position.
func match(e *Expr, parameters ...string) ([]*Expr, error) {
	matched := make([]*Expr, len(parameters))
	for _, byKeyword := range []bool{true, false} {
		for _, arg := range e.args {
			if (arg.keyword != "") != byKeyword {
				continue
			}
			at := slices.Index(matched, nil)
			if byKeyword {
				at = slices.Index(parameters, arg.keyword)
			}
			if at < 0 || matched[at] != nil {
				return nil, arg.errorf("the arguments of %s are %s, each at most once", e.Name, strings.Join(parameters, ", "))
			}
			matched[at] = arg
		}
	}
	if matched[0] == nil {
		return nil, e.errorf("%s needs a column", e.Name)
	}
	return matched, nil
}

// constants returns the items of c(…), or a single one, as they were typed.
func constants(e *Expr) (texts []string, err error) {
	items := []*Expr{e}
	if e.is(callExpr, "c") && len(e.args) > 0 {
		items = e.args
	}
	for _, item := range items {
		switch {
		case item.kind == numberExpr || item.kind == stringExpr:
			texts = append(texts, item.Name)
		case item.is(operatorExpr, "-") && len(item.args) == 1 && item.args[0].kind == numberExpr:
			texts = append(texts, item.String())
		default:
			return nil, item.errorf("a number or a text in quotes is needed here")
		}
	}
	return texts, nil
}
