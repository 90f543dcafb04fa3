package formula

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// mostListed bounds a range such as 1:5.
const mostListed = 1000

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

// matchAll is match for a function that has no optional parameter.
func matchAll(e *Expr, parameters ...string) ([]*Expr, error) {
	matched, err := match(e, parameters...)
	if slices.Contains(matched, nil) {
		return nil, e.errorf("%s needs the arguments %s", e.Name, strings.Join(parameters, ", "))
	}
	return matched, err
}

// wholeNumber reads an optional argument.
func wholeNumber(e *Expr, fallback, least, most int) (int, error) {
	if e == nil {
		return fallback, nil
	}
	if e.kind != numberExpr || e.number != math.Trunc(e.number) || e.number < float64(least) || e.number > float64(most) {
		return 0, e.errorf("a whole number from %d to %d is needed here", least, most)
	}
	return int(e.number), nil
}

// items returns the arguments of c(…), or else the expression alone.
func items(e *Expr) []*Expr {
	if e.is(callExpr, "c") && len(e.args) > 0 {
		return e.args
	}
	return []*Expr{e}
}

// signedNumber reads a constant such as 2 or −2.
func signedNumber(e *Expr) (number float64, ok bool) {
	if e.is(operatorExpr, "-") && len(e.args) == 1 {
		return -e.args[0].number, e.args[0].kind == numberExpr
	}
	return e.number, e.kind == numberExpr
}

// constants returns the items of a list as they were typed, with any range written out.
func constants(e *Expr) (texts []string, err error) {
	for _, item := range items(e) {
		_, isNumber := signedNumber(item)
		switch {
		case isString(item):
			texts = append(texts, item.Name)
		case isNumber:
			texts = append(texts, item.String())
		case item.is(operatorExpr, ":"):
			from, okFrom := signedNumber(item.args[0])
			to, okTo := signedNumber(item.args[1])
			if steps := math.Abs(to - from); !okFrom || !okTo || !isFinite(steps) || steps >= float64(mostListed-len(texts)) {
				return nil, item.errorf("a range such as 1:5 is needed here, and a list has at most %d numbers", mostListed)
			}
			for step := range int(math.Abs(to-from)) + 1 {
				texts = append(texts, numeral(from+math.Copysign(float64(step), to-from)))
			}
		default:
			return nil, item.errorf("a number or a text in quotes is needed here")
		}
	}
	return texts, nil
}

func numeral(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

// sortedNumbers reads an optional list of numbers.
func sortedNumbers(e *Expr, fallback []float64) (numbers []float64, err error) {
	if e == nil {
		return fallback, nil
	}
	numbers, err = readNumbers(e)
	slices.Sort(numbers)
	return numbers, err
}

func readNumbers(e *Expr) (numbers []float64, err error) {
	texts, err := constants(e)
	if err != nil {
		return nil, err
	}
	for _, text := range texts {
		number, err := strconv.ParseFloat(text, 64)
		if isTruthValue(text) {
			number, err = truthValues[text], nil
		}
		if err != nil || !isFinite(number) {
			return nil, e.errorf("finite numbers, written out, are needed here")
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}
