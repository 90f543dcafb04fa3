// Package scorecard says, from the tested claims, which of a paper's figures and
// theorems reproduce.
package scorecard

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/internal/check"
	"github.com/pith/pith/harness/internal/result"
)

// Status is what the claims say of a figure or a theorem.
type Status string

// The statuses, as the scorecard prints them.
const (
	Reproduced    Status = "reproduced"
	Partly        Status = "partly"
	NotReproduced Status = "not reproduced"
	// Undecided is anything short of Reproduced on stand-in data.
	Undecided Status = "undecided"
	// NotJudged means that there are no results for the present claims.
	NotJudged Status = "not judged"
)

// Row is the judgement of one target.
type Row struct {
	harness.Target
	Experiment string
	Status     Status
	// Reason and OursBrief are sentences with the key numbers.
	Reason, OursBrief string
	// NotRerun says that the results are stored ones, whose data is not on this machine.
	NotRerun bool
	// Others holds the same target as further experiments judge it.
	Others []Row
}

// Judge returns a row for each of an experiment's targets. Stored is nil if the
// experiment has no results, and must otherwise have passed [check.Files].
func Judge(experiment string, targets []harness.Target, claims []harness.Claim, stored *result.Stored) []Row {
	rows := make([]Row, len(targets))
	outdated := stored != nil && len(check.Claims(stored, claims)) > 0
	for i, target := range targets {
		rows[i] = Row{Target: target, Experiment: experiment, Status: NotJudged}
		switch {
		case stored == nil:
			rows[i].Reason = "There are no results; run " + experiment + "."
		case outdated:
			rows[i].Reason = "The results are for other claims; run " + experiment + " again."
		default:
			rows[i].decide(claims, stored)
		}
	}
	return rows
}

func (r *Row) decide(claims []harness.Claim, stored *result.Stored) {
	var held, others []string
	holding := 0
	for _, name := range r.Claims {
		c := lookUp(name, claims, stored)
		if c.Verdict != result.Holds {
			others = append(others, c.clause())
			continue
		}
		holding++
		if c.brief != "" {
			held = append(held, c.clause())
		}
	}
	switch {
	case holding == len(r.Claims):
		r.Status = Reproduced
	case r.StandIn:
		r.Status = Undecided
	case holding > 0:
		r.Status = Partly
	default:
		r.Status = NotReproduced
	}
	if holding > 0 && len(held) == 0 && len(others) == 0 {
		held = []string{lookUp(r.Claims[0], claims, stored).clause()}
	}
	if len(held) > 0 && len(others) > 0 {
		others[0] = "but " + others[0]
	}
	r.Reason = Capital(strings.Join(append(held, others...), "; ")) + "."
	if r.Ours != "" {
		r.OursBrief = lookUp(r.Ours, claims, stored).clause() + "."
	}
}

// Card is the scorecard: one row for each figure, by paper and number, and then the theorems.
type Card []Row

// New merges the rows that share a target. The one that leads has been judged
// and has the paper's own data, if any has.
func New(rows []Row) Card {
	var card Card
	for _, row := range rows {
		at := slices.IndexFunc(card, func(r Row) bool {
			return r.Paper == row.Paper && r.Number == row.Number && r.Theorem == row.Theorem
		})
		switch {
		case at < 0:
			card = append(card, row)
		case row.rank() < card[at].rank():
			displaced := card[at]
			row.Others, displaced.Others = displaced.Others, nil
			row.Others = append(row.Others, displaced)
			card[at] = row
		default:
			card[at].Others = append(card[at].Others, row)
		}
	}
	papers := make([]string, len(card))
	for i, row := range card {
		papers[i] = row.Paper
	}
	byNumber := collate.New(language.English, collate.Numeric) // 2 comes before 10
	figures := card.Figures()
	slices.SortStableFunc(figures, func(a, b Row) int {
		return cmp.Or(slices.Index(papers, a.Paper)-slices.Index(papers, b.Paper), byNumber.CompareString(a.Number, b.Number))
	})
	return append(figures, card.Theorems()...)
}

func (r Row) rank() int {
	switch {
	case r.Status == NotJudged:
		return 2
	case r.StandIn:
		return 1
	}
	return 0
}

// Figures returns the rows of the figures.
func (c Card) Figures() Card {
	return slices.DeleteFunc(slices.Clone(c), func(r Row) bool { return r.Theorem })
}

// Theorems returns the rows of the theorems.
func (c Card) Theorems() Card {
	return slices.DeleteFunc(slices.Clone(c), func(r Row) bool { return !r.Theorem })
}
