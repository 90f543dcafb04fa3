package plots

import (
	"fmt"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/cli"
	"github.com/pith/pith/subset"
)

// Prototypes draws a report's view, and returns the files by extension.
func Prototypes(r *subset.PrototypeReport) (map[string][]byte, error) {
	values := map[string][]cli.Value{}
	for metric, places := range map[string][][2]float64{"data": r.View.Data, "prototypes": r.View.Prototypes} {
		for _, at := range places {
			values[metric] = append(values[metric], cli.Value{X: at[0], Y: at[1]})
		}
	}
	axis := func(name string, share float64) string {
		return fmt.Sprintf("%s principal component (%.0f%% of variance)", name, 100*share)
	}
	return cli.Draw(harness.Figure{Panels: []harness.Panel{{
		Kind:   harness.Scatter,
		Title:  fmt.Sprintf("%d prototypes of %d rows", r.Size, r.Rows),
		XLabel: axis("First", r.View.Shares[0]),
		YLabel: axis("Second", r.View.Shares[1]),
		Curves: []harness.Curve{
			{Series: harness.Series{Metric: "data"}, Label: fmt.Sprintf("Data (%d rows shown)", len(r.View.Data)), Color: harness.Grey, Dashed: true},
			{Series: harness.Series{Metric: "prototypes"}, Label: "Prototypes", Color: harness.Red},
		},
	}}}, values)
}
