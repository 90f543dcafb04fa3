package subset

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/subset/internal/formula"
)

// Mentions holds all that refers to columns in a spec.
type Mentions struct {
	// Options has each option's references, under the name of its field in the spec.
	Options  map[string][]string `json:"options"`
	Formulas []string            `json:"formulas"`
}

// Plan says what some [Mentions] mean, so that a caller can hand over only the columns in use.
type Plan struct {
	// Mentions has exact names in place of numbers, dots and other spellings, and so suits a table of fewer columns.
	Mentions
	// Columns lists those that are mentioned, and Others those that an option takes by default.
	Columns []string `json:"columns"`
	Others  []string `json:"others"`
	// Responses has each formula's response if that is just a column, and otherwise "".
	Responses []string `json:"responses"`
}

// Plan resolves the mentions among a table's names, which must differ.
func (m Mentions) Plan(ctx context.Context, names []string) (*Plan, error) {
	var columns []table.Column
	for _, name := range names {
		columns = append(columns, table.Numbers(name, []float64{0}))
	}
	return withData(ctx, table.Memory(columns...), newRecorder(nil), m.plan)
}

func (m Mentions) plan(_ context.Context, d *data) (_ *Plan, err error) {
	p := &Plan{Mentions: Mentions{map[string][]string{}, []string{}}, Columns: []string{}, Others: append([]string{}, d.otherColumns()...), Responses: []string{}}
	for _, option := range slices.Sorted(maps.Keys(m.Options)) {
		if p.Options[option], err = d.resolve(option, m.Options[option]...); err != nil {
			return nil, err
		}
		p.Columns = append(p.Columns, p.Options[option]...)
	}
	others := func(taken ...string) []string {
		return d.otherColumns(slices.Concat(taken, p.Options["Weights"], p.Options["Offset"], p.Options["Exposure"])...)
	}
	for _, text := range m.Formulas {
		f, err := formula.New(text, formula.Names{Resolve: d.nameOf, Others: others})
		if err != nil {
			return nil, fmt.Errorf("[Formula]: %w", err)
		}
		for _, use := range f.Columns() {
			p.Columns = append(p.Columns, use.Name)
		}
		response := ""
		if f.Response[0].IsColumn() {
			response = f.Response[0].Name
		}
		p.Formulas, p.Responses = append(p.Formulas, f.String()), append(p.Responses, response)
	}
	return p, nil
}
