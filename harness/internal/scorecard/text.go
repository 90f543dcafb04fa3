package scorecard

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"github.com/pith/pith/internal/plural"
)

// width is that of a standard terminal.
const width = 80

// Name is the target's paper and number.
func (r Row) Name() string {
	if r.Theorem {
		return Capital(r.Paper) + ", " + r.Number
	}
	return Capital(r.Paper) + ", figure " + r.Number
}

// Word is the status as it is said of this kind of target.
func (r Row) Word() string {
	if word, ok := map[Status]string{Reproduced: "holds", Partly: "holds in part", NotReproduced: "fails"}[r.Status]; ok && r.Theorem {
		return word
	}
	return string(r.Status)
}

// Source says whether the data is the paper's.
func (r Row) Source() string {
	if r.StandIn {
		return "stand-in: " + r.Data
	}
	return "as in the paper: " + r.Data
}

// Tally counts the rows of each status, in a sentence.
func (c Card) Tally() string {
	var counts []string
	for _, status := range []Status{Reproduced, Partly, NotReproduced, Undecided, NotJudged} {
		if n := len(slices.DeleteFunc(slices.Clone(c), func(r Row) bool { return r.Status != status })); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", status))
		}
	}
	return fmt.Sprintf("Of %s: %s.", plural.Count(len(c), "figure"), strings.Join(counts, ", "))
}

// Text lays the scorecard out for a terminal.
func (c Card) Text() string {
	var text strings.Builder
	figures := c.Figures()
	nameWidth, statusWidth := len("FIGURE"), len("STATUS")
	for _, r := range figures {
		nameWidth = max(nameWidth, utf8.RuneCountInString(r.Name()))
		statusWidth = max(statusWidth, len(r.Status))
	}
	if len(figures) > 0 {
		fmt.Fprintf(&text, "%-*s  %-*s  DATA\n", nameWidth, "FIGURE", statusWidth, "STATUS")
	}
	for _, r := range figures {
		fmt.Fprintf(&text, "%-*s  %-*s  %s\n", nameWidth, r.Name(), statusWidth, strings.ToUpper(r.Word()), r.Source())
		reason := r.Reason
		if r.NotRerun {
			reason = "Not rerun here. " + reason
		}
		text.WriteString(paragraph("  ", reason))
		if r.OursBrief != "" {
			text.WriteString(paragraph("  ", "Ours: "+r.OursBrief))
		}
	}
	for _, line := range c.theoremLines() {
		text.WriteString(paragraph("", line))
	}
	return text.String()
}

// theoremLines gives each paper's theorems in a sentence, by their outcome.
func (c Card) theoremLines() []string {
	var lines []string
	for _, ofPaper := range groupBy(c.Theorems(), func(r Row) string { return r.Paper }) {
		var clauses []string
		for _, alike := range groupBy(ofPaper, Row.outcome) {
			var numbers []string
			for _, r := range alike {
				numbers = append(numbers, r.Number)
			}
			clauses = append(clauses, alike[0].outcome()+": "+strings.Join(numbers, ", "))
		}
		lines = append(lines, Capital(ofPaper[0].Paper)+", "+strings.Join(clauses, "; ")+".")
	}
	return lines
}

func (r Row) outcome() string {
	if r.NotRerun {
		return r.Word() + " (not rerun here)"
	}
	return r.Word()
}

// groupBy gathers the rows that share a key, in the order of their first appearance.
func groupBy(c Card, key func(Row) string) []Card {
	var groups []Card
	for _, r := range c {
		at := slices.IndexFunc(groups, func(g Card) bool { return key(g[0]) == key(r) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], r)
	}
	return groups
}

func paragraph(indent, text string) string {
	wrapped := wordwrap.WrapString(text, uint(width-len(indent)))
	return indent + strings.ReplaceAll(wrapped, "\n", "\n"+indent) + "\n"
}
