package formula

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/design"
)

var (
	transforms = map[string]func(float64) float64{
		"log": math.Log, "log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p, "exp": math.Exp,
		"sqrt": math.Sqrt, "abs": math.Abs, "sin": math.Sin, "cos": math.Cos,
		"round": math.RoundToEven, "floor": math.Floor, "ceiling": math.Ceil,
		"as.numeric": func(x float64) float64 { return x }, "as.integer": math.Trunc,
	}
	factorFunctions = []string{"factor", "as.factor", "C", "ordered", "relevel"}
	basisFunctions  = []string{"poly", "ns", "bs"}
	functionNames   = slices.Concat(slices.Sorted(maps.Keys(transforms)), factorFunctions, basisFunctions,
		[]string{"I", "scale", "ifelse", "pmin", "pmax", "is.na", "as.Date", "offset", "cbind", "c", "list"})
)

// call applies a function that gives one value for each row.
func (f *Frame) call(e *Expr) (c design.Column, err error) {
	switch {
	case e.is(callExpr, factorFunctions...):
		return f.factor(e)
	case e.Name == "scale":
		return f.scale(e)
	case e.Name == "ifelse":
		return f.ifElse(e)
	case e.Name == "pmin":
		return f.combine(e, math.Min, "y")
	case e.Name == "pmax":
		return f.combine(e, math.Max, "y")
	case e.Name == "log" && len(e.args) > 1:
		return f.combine(e, func(x, base float64) float64 { return math.Log(x) / math.Log(base) }, "base")
	case e.Name == "round" && len(e.args) > 1:
		return f.combine(e, round, "digits")
	case transforms[e.Name] == nil && !e.is(callExpr, "I", "is.na", "as.Date"):
		return c, misplaced(e)
	case len(e.args) != 1:
		return c, e.errorf("%s takes one argument", e.Name)
	case e.Name == "I":
		return f.value(e.args[0])
	case e.Name == "as.Date":
		return f.asDate(e.args[0])
	case e.Name == "is.na":
		c, err = f.value(e.args[0])
		return withLevels(c.Map(func(v float64) float64 { return indicator(math.IsNaN(v)) }), truth), err
	}
	c, err = f.numbers(e.args[0])
	return c.Map(transforms[e.Name]), err
}

// combine applies a function of two numbers: x, and the parameter named second.
func (f *Frame) combine(e *Expr, function func(a, b float64) float64, second string) (design.Column, error) {
	args, err := matchAll(e, "x", second)
	if err != nil {
		return design.Column{}, err
	}
	a, errA := f.numbers(args[0])
	b, errB := f.numbers(args[1])
	return a.Combine(b, function), cmp.Or(errA, errB)
}

// round takes the nearer of the two candidates as doubles, or else the even one, as R does: 0.15 gives 0.1.
func round(x, digits float64) float64 {
	unit := math.Pow(10, math.Round(digits))
	below := math.Floor(x * unit)
	low, high := below/unit, math.Ceil(x*unit)/unit
	if x-low < high-x || x-low == high-x && math.Mod(below, 2) == 0 {
		return low
	}
	return high
}
