package scorecard

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/internal/record"
	"github.com/pith/pith/harness/internal/result"
)

// tested is a claim's finding, with the means of its two sides at the finding's x.
type tested struct {
	result.Finding
	brief       string
	left, right float64
}

// lookUp finds a claim that the stored results are known to have tested.
func lookUp(name string, claims []harness.Claim, stored *result.Stored) tested {
	claim := claims[slices.IndexFunc(claims, func(c harness.Claim) bool { return c.Name == name })]
	finding := stored.Findings[slices.IndexFunc(stored.Findings, func(f result.Finding) bool { return f.Claim == name })]
	t := tested{Finding: finding, brief: claim.Brief, right: claim.Constant}
	t.left = stored.Summaries[result.Key(claim.Left, finding.X)].Mean
	if claim.Right != (harness.Series{}) {
		t.right = stored.Summaries[result.Key(claim.Right, finding.X)].Mean
	}
	return t
}

// clause gives the claim's numbers or, without a brief, its statement and verdict.
func (t tested) clause() string {
	if t.brief == "" {
		return "“" + strings.TrimSuffix(t.Statement, ".") + "” " + map[result.Verdict]string{
			result.Holds: "holds", result.Fails: "fails", result.Inconclusive: "is inconclusive",
		}[t.Verdict]
	}
	text := strings.NewReplacer(
		"{left}", short(t.left), "{left%}", short(100*t.left)+"%",
		"{right}", short(t.right), "{right%}", short(100*t.right)+"%",
		"{x}", record.Format(t.X),
	).Replace(t.brief)
	if t.Verdict == result.Inconclusive {
		text += " (within chance)"
	}
	return text
}

// short writes three significant digits, with an exponent only far from 1.
func short(v float64) string {
	text := strconv.FormatFloat(v, 'g', 3, 64)
	if size := math.Abs(v); size < 1e3-0.5 || size >= 1e6 {
		return text
	}
	rounded, _ := strconv.ParseFloat(text, 64)
	return strconv.FormatFloat(rounded, 'f', 0, 64)
}

// Capital starts a sentence with a capital letter.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if first > unicode.MaxASCII { // ρ is not Ρ
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
