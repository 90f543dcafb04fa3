package modelcode

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// number is the shortest text that reads back as v. Whole numbers have no
// exponent, since Stan takes 1e+06 for a real, unless they are too large for its integers.
func number(v float64) string {
	if v != math.Trunc(v) {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	if math.Abs(v) > math.MaxInt32 {
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
	return strconv.Itoa(int(v))
}

func numbers(values []float64) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = number(v)
	}
	return strings.Join(texts, ", ")
}

// quote makes a Python string of one line, in ASCII, which is also safe in any
// language's line comment.
func quote(s string) string {
	return strconv.QuoteToASCII(strings.ToValidUTF8(s, string(utf8.RuneError)))
}

// quoteR makes an R string of one line, in ASCII. R has no NUL, and does not let
// \x and \u escapes share a string.
func quoteR(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == 0:
			b.WriteString(`\ufffd`)
		case r > math.MaxUint16:
			fmt.Fprintf(&b, `\U%08x`, r)
		case r < ' ' || r > '~':
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
