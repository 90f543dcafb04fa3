package formula

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/datasets/table"
)

type exprKind int

const (
	nameExpr exprKind = iota
	numberExpr
	stringExpr
	// A callExpr applies a function to its arguments, and an operatorExpr an operator.
	// Brackets are the operator "(".
	callExpr
	operatorExpr
)

// Expr is a part of a formula.
type Expr struct {
	kind exprKind
	// Name is a column's, a function's or an operator's, or the text of a constant.
	Name   string
	number float64
	args   []*Expr
	// prefix is the package before a function, as in splines::ns.
	prefix string
	// keyword names the argument that this is, if it has one.
	keyword string
	// source is the whole formula, where the part starts at this byte. It is empty if none was typed.
	source string
	offset int

	// For a column, Kind is how it must be read. IsOperand says that it is computed with, so that numbers must stay numbers.
	Kind      table.Kind
	IsOperand bool
	// The caller sets Whole to the column in all the table's rows, and Values to it in those that are kept. A gap is NaN.
	Whole, Values design.Column
	// variable is the predictor, response or offset of which a column is a part.
	variable *Expr

	// Evaluation sets frozen for a call that takes constants from the data, and levels for a variable that is a category.
	frozen *Expr
	levels []string
	// isCalled marks an operator that was written as a function, as in `%%`(x, 7).
	isCalled bool
}

// Column returns the expression that is just a column.
func Column(name string) *Expr { return &Expr{kind: nameExpr, Name: name} }

// IsColumn reports whether the expression is just a column.
func (e *Expr) IsColumn() bool { return e.kind == nameExpr }

func (e *Expr) is(kind exprKind, names ...string) bool {
	return e.kind == kind && slices.Contains(names, e.Name)
}

func isString(e *Expr) bool { return e.kind == stringExpr }

// isTruth reports whether the expression is the constant TRUE or FALSE.
func (e *Expr) isTruth() bool { return e.kind == numberExpr && isTruthValue(e.Name) }

// Label is a column's own name, and otherwise the expression.
func (e *Expr) Label() string {
	if e.IsColumn() {
		return e.Name
	}
	return e.String()
}

var (
	plainName = regexp.MustCompile("^" + namePattern + "$")
	// reservedName matches what R would not read as a name.
	reservedName = regexp.MustCompile(`^(TRUE|FALSE|NULL|NA|NaN|Inf|if|else|for|in|while|repeat|function|next|break|\.\d.*)$`)
)

func quote(text, mark string) string {
	return mark + strings.NewReplacer(`\`, `\\`, mark, `\`+mark).Replace(text) + mark
}

// String writes the expression with standard spacing.
func (e *Expr) String() string {
	var args []string
	for _, arg := range e.args {
		if arg.keyword == "" {
			args = append(args, arg.String())
		} else {
			args = append(args, arg.keyword+" = "+arg.String())
		}
	}
	switch {
	case e.kind == nameExpr && (!plainName.MatchString(e.Name) || reservedName.MatchString(e.Name)):
		return quote(e.Name, "`")
	case e.kind == stringExpr:
		return quote(e.Name, `"`)
	case e.isCalled:
		return quote(e.Name, "`") + "(" + strings.Join(args, ", ") + ")"
	case e.kind == callExpr:
		return e.prefix + e.Name + "(" + strings.Join(args, ", ") + ")"
	case e.kind != operatorExpr:
		return e.Name
	case e.Name == "(":
		return "(" + args[0] + ")"
	case len(args) == 1:
		return e.Name + args[0]
	case e.is(operatorExpr, "^", ":", "/", "%%", "%/%"):
		return args[0] + e.Name + args[1]
	}
	return args[0] + " " + e.Name + " " + args[1]
}

// errorf returns an error that points at the expression.
func (e *Expr) errorf(format string, args ...any) error {
	return pointAt(e.source, e.offset, fmt.Errorf(format, args...))
}

// pointAt adds the text around a place to an error, and a mark below it.
func pointAt(source string, offset int, err error) error {
	const reach = 36
	if source == "" {
		return err
	}
	printable := func(text string) []rune {
		return []rune(strings.Map(func(r rune) rune {
			if unicode.IsPrint(r) {
				return r
			}
			return ' '
		}, text))
	}
	before, after := printable(source[:offset]), printable(source[offset:])
	before, after = before[max(0, len(before)-reach):], after[:min(len(after), reach)]
	return fmt.Errorf("%w\n  %s%s\n  %s^", err, string(before), string(after), strings.Repeat(" ", len(before)))
}

// Log returns the expression log(e).
func Log(e *Expr) *Expr { return &Expr{kind: callExpr, Name: "log", args: []*Expr{e}} }
