package formula

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The limits of a formula's text. Those of a table with 2,000 columns fit.
const (
	mostBytes   = 100_000
	mostTokens  = 10_000
	mostNesting = 20
)

const namePattern = `[\pL.][\pL\pM\pN._]*`

// The grammar reads a flat chain of operands, which precedence then shapes.
type (
	chain struct {
		First *operand `parser:"@@"`
		Rest  []*link  `parser:"@@*"`
	}
	link struct {
		Pos      lexer.Position
		Operator string   `parser:"@Operator"`
		Operand  *operand `parser:"@@"`
	}
	operand struct {
		Pos      lexer.Position
		Prefixes []string `parser:"@('-' | '+' | '!')*"`
		Number   string   `parser:"( @Number"`
		Text     string   `parser:"| @String"`
		Inner    *chain   `parser:"| '(' @@ ')'"`
		Package  string   `parser:"| @Package?"`
		Name     string   `parser:"  @(Name | Quoted)"`
		Call     *call    `parser:"  @@? )"`
	}
	call struct {
		Open      bool        `parser:"@'('"`
		Arguments []*argument `parser:"(@@ (',' @@)*)? ')'"`
	}
	argument struct {
		Keyword string `parser:"((?= Name '=') @Name '=')?"`
		Value   *chain `parser:"@@"`
	}
)

var grammar = participle.MustBuild[chain](participle.Elide("Space"), participle.UseLookahead(0), participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
	{Name: "Space", Pattern: `\s+`},
	{Name: "Number", Pattern: `(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?L?`},
	{Name: "String", Pattern: `"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`},
	{Name: "Quoted", Pattern: "`(\\\\.|[^`\\\\])+`"},
	{Name: "Package", Pattern: namePattern + "::"},
	{Name: "Name", Pattern: namePattern},
	{Name: "Operator", Pattern: `%[^%\s]*%|[<>=!]=|\*\*|&&|\|\||[-+*/:^~|&<>]`},
	{Name: "Mark", Pattern: `[(),=!]`},
})))

// precedence is R's, from loose to tight.
func precedence(operator string) int {
	if strings.HasPrefix(operator, "%") {
		operator = "%any%"
	}
	return infixPrecedence[operator]
}

var infixPrecedence = map[string]int{
	"~": 1, "|": 2, "||": 2, "&": 3, "&&": 3, "<": 5, ">": 5, "<=": 5, ">=": 5, "==": 5, "!=": 5,
	"+": 6, "-": 6, "*": 7, "/": 7, "%any%": 8, ":": 9, "^": 11,
}

var prefixPrecedence = map[string]int{"!": 4, "+": 10, "-": 10}

// Check refuses a formula whose syntax is wrong.
func Check(text string) error {
	_, err := parse(text)
	return err
}

// parse returns the expression response ~ terms.
func parse(text string) (*Expr, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	flat, err := grammar.ParseString("", text)
	if err != nil {
		return nil, explain(text, err)
	}
	root := flat.shape(text)
	if !root.is(operatorExpr, "~") {
		return nil, pointAt(text, 0, errors.New("a formula is a response, then ~, then terms, as in y ~ a + b"))
	}
	return root, nil
}

// checkSize goes before the parser, which recurses.
func checkSize(text string) error {
	if len(text) > mostBytes {
		return fmt.Errorf("the formula has %d bytes, and the limit is %d", len(text), mostBytes)
	}
	tokens, err := grammar.Lex("", strings.NewReader(text))
	if err != nil {
		return explain(text, err)
	}
	if len(tokens) > mostTokens {
		return fmt.Errorf("the formula has over %d names, signs and blanks; a dot stands for all other columns", mostTokens)
	}
	var open []int
	for _, token := range tokens {
		switch {
		case token.Value == "(" && len(open) == mostNesting:
			return pointAt(text, token.Pos.Offset, fmt.Errorf("brackets may be nested only %d deep", mostNesting))
		case token.Value == "(":
			open = append(open, token.Pos.Offset)
		case token.Value == ")" && len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return pointAt(text, open[len(open)-1], errors.New("this bracket is never closed"))
	}
	return nil
}

// explain puts a syntax error in the user's terms, and not the grammar's.
func explain(text string, err error) error {
	placed, ok := errors.AsType[participle.Error](err)
	if !ok {
		return err
	}
	offset := min(placed.Position().Offset, len(text))
	if offset == len(text) {
		return pointAt(text, offset, errors.New("the formula ends where a term should follow"))
	}
	return pointAt(text, offset, errors.New("this is not expected here; a name with blanks or signs goes in back-quotes, as in `my age`"))
}

// sequence is a chain's operators and operands, in order.
type sequence []*Expr

func (c *chain) shape(source string) *Expr {
	items := c.First.items(source)
	for _, l := range c.Rest {
		name := strings.Replace(l.Operator, "**", "^", 1)
		items = append(items, &Expr{kind: operatorExpr, Name: name, source: source, offset: l.Pos.Offset})
		items = append(items, l.Operand.items(source)...)
	}
	return items.climb(0)
}

// climb takes the longest expression whose operators are at least so tight.
func (s *sequence) climb(least int) *Expr {
	left := s.next()
	if left.kind == operatorExpr && left.args == nil {
		// A prefix takes all that is tighter than itself, whatever stands before it: x * !k + t is x * !(k + t).
		left.args = []*Expr{s.climb(prefixPrecedence[left.Name])}
	}
	for len(*s) > 0 && precedence((*s)[0].Name) >= least {
		operator := s.next()
		tighter := precedence(operator.Name) + 1
		if operator.Name == "^" { // It groups from the right.
			tighter--
		}
		operator.args = []*Expr{left, s.climb(tighter)}
		left = operator
	}
	return left
}

func (s *sequence) next() *Expr {
	first := (*s)[0]
	*s = (*s)[1:]
	return first
}

func (o *operand) items(source string) (items sequence) {
	for _, prefix := range o.Prefixes {
		items = append(items, &Expr{kind: operatorExpr, Name: prefix, source: source, offset: o.Pos.Offset})
	}
	e := &Expr{kind: nameExpr, Name: unquote(o.Name), prefix: o.Package, source: source, offset: o.Pos.Offset}
	switch {
	case o.Number != "":
		e.kind, e.Name = numberExpr, strings.TrimSuffix(o.Number, "L")
		e.number, _ = strconv.ParseFloat(e.Name, 64) // Too large a number is infinite, and refused where it is used.
	case o.Text != "":
		e.kind, e.Name = stringExpr, unquote(o.Text)
	case o.Inner != nil:
		e.kind, e.Name, e.args = operatorExpr, "(", []*Expr{o.Inner.shape(source)}
	case o.Call != nil:
		e.kind = callExpr
		for _, a := range o.Call.Arguments {
			value := a.Value.shape(source)
			value.keyword = a.Keyword
			e.args = append(e.args, value)
		}
		if len(e.args) == 2 && precedence(e.Name) > precedence("~") || len(e.args) == 1 && prefixPrecedence[e.Name] > 0 {
			e.kind, e.isCalled = operatorExpr, true
		}
	case o.Name == "TRUE":
		e.kind, e.number = numberExpr, 1
	case o.Name == "FALSE":
		e.kind = numberExpr
	}
	return append(items, e)
}

var escaped = regexp.MustCompile(`\\(.)`)

// unquote removes any quotes, and the backslashes that guard what is between them.
func unquote(text string) string {
	if text == "" || !strings.ContainsAny(text[:1], "\"'`") {
		return text
	}
	return escaped.ReplaceAllString(text[1:len(text)-1], "$1")
}
