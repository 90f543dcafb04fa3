package formula

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/internal/suggest"
)

var (
	arithmetic = map[string]func(a, b float64) float64{
		"+":   func(a, b float64) float64 { return a + b },
		"-":   func(a, b float64) float64 { return a - b },
		"*":   func(a, b float64) float64 { return a * b },
		"/":   func(a, b float64) float64 { return a / b },
		"^":   math.Pow,
		"%%":  modulo,
		"%/%": quotient,
	}
	comparisons = map[string]func(a, b float64) bool{
		"<":  func(a, b float64) bool { return a < b },
		">":  func(a, b float64) bool { return a > b },
		"<=": func(a, b float64) bool { return a <= b },
		">=": func(a, b float64) bool { return a >= b },
		"==": func(a, b float64) bool { return a == b },
		"!=": func(a, b float64) bool { return a != b },
	}
)

// modulo has the sign of b, where math.Mod has that of a.
func modulo(a, b float64) float64 {
	rest := math.Mod(a, b)
	if rest != 0 && (rest < 0) != (b < 0) {
		return rest + b
	}
	return rest
}

// quotient agrees with modulo, which the floor of a rounded a/b may not: 1 %/% 0.1 is 9.
func quotient(a, b float64) float64 { return math.Round((a - modulo(a, b)) / b) }

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// condition returns a comparison, & or | as 0, 1 or NaN.
func condition(operator string) func(a, b float64) float64 {
	// Either side of & or | can decide it, even if the other is missing.
	holds, decisive := comparisons[operator], operator == "|"
	decides := func(side float64) bool { return holds == nil && !math.IsNaN(side) && (side != 0) == decisive }
	return func(a, b float64) float64 {
		switch {
		case decides(a) || decides(b):
			return indicator(decisive)
		case math.IsNaN(a) || math.IsNaN(b):
			return math.NaN()
		case holds == nil:
			return indicator(!decisive)
		}
		return indicator(holds(a, b))
	}
}

func (f *Frame) operate(e *Expr) (c design.Column, err error) {
	switch {
	case e.Name == "(":
		return f.value(e.args[0])
	case e.Name == "%in%":
		return f.member(e)
	case e.comparesLevels():
		return f.compareLevel(e)
	case e.Name == "&&" || e.Name == "||":
		return c, e.errorf("%s takes single values; for columns, write %s", e.Name, e.Name[:1])
	case e.Name == ":" || e.Name == "~":
		return c, misplaced(e)
	}
	// −x is 0 − x, and !x is 0 == x.
	operands, name, evaluate := []design.Column{f.constant(0), {}}, e.Name, f.numbers
	if name == "!" {
		name = "=="
	}
	if e.takesDates() {
		evaluate = f.days
	}
	for i, arg := range e.args {
		if operands[2-len(e.args)+i], err = evaluate(arg); err != nil {
			return c, err
		}
	}
	if arithmetic[name] != nil {
		return operands[0].Combine(operands[1], arithmetic[name]), nil
	}
	return withLevels(operands[0].Combine(operands[1], condition(name)), truth), nil
}

// comparesLevels reports whether an operator matches a category against text.
func (e *Expr) comparesLevels() bool {
	if e.is(operatorExpr, "%in%") {
		return slices.ContainsFunc(items(e.args[1]), isString)
	}
	return e.is(operatorExpr, "==", "!=") && slices.ContainsFunc(e.args, isString) && !e.takesDates()
}

// compareLevel serves x == "level" and x != "level".
func (f *Frame) compareLevel(e *Expr) (design.Column, error) {
	text := slices.IndexFunc(e.args, isString)
	c, err := f.category(e.args[1-text])
	if err != nil {
		return c, err
	}
	at, err := findLevel(c, e.args[text])
	return withLevels(c.Combine(f.constant(float64(at)), condition(e.Name)), truth), err
}

// member serves x %in% c(…). As in R, it is false where x is missing.
func (f *Frame) member(e *Expr) (design.Column, error) {
	find := f.listedNumbers
	if e.comparesLevels() {
		find = f.listedLevels
	}
	c, listed, err := find(e.args[0], e.args[1])
	return withLevels(c.Map(func(v float64) float64 { return indicator(slices.Contains(listed, v)) }), truth), err
}

func (f *Frame) listedNumbers(x, list *Expr) (design.Column, []float64, error) {
	c, errX := f.numbers(x)
	listed, errList := sortedNumbers(list, nil)
	return c, listed, cmp.Or(errList, errX)
}

// listedLevels allows a level that no row has, as a list may serve many tables, but tells of it.
func (f *Frame) listedLevels(x, list *Expr) (c design.Column, listed []float64, err error) {
	c, errX := f.category(x)
	texts, errList := constants(list)
	if err := cmp.Or(errList, errX); err != nil {
		return c, nil, err
	}
	for _, text := range texts {
		if at := levelIndex(c.Levels, text); at >= 0 {
			listed = append(listed, float64(at))
		} else {
			f.Note(fmt.Sprintf("%q has no level %q%s", c.Name, text, suggest.Hint(text, c.Levels)))
		}
	}
	if listed == nil {
		_, err = findLevel(c, items(list)[0])
	}
	return c, listed, err
}
