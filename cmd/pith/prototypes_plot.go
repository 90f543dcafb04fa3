package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/cli"
	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/subset"
)

func (o *prototypeFlags) plotFormat() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(o.plot), "."))
}

func (o *prototypeFlags) checkPlot(inputs []string) error {
	if o.plot == "" {
		return nil
	}
	if !slices.Contains([]string{"png", "svg", "pdf"}, o.plotFormat()) {
		return fmt.Errorf("--plot is %s, but must end in .png, .svg or .pdf", o.plot)
	}
	plot, _ := filepath.Abs(o.plot)
	if output, _ := filepath.Abs(o.output); strings.EqualFold(plot, output) {
		return fmt.Errorf("--plot and --output would both write %s", o.plot)
	}
	return checkDestination("--plot", o.plot, inputs)
}

// writeFiles replaces the plot only once the selection is written.
func (o *prototypeFlags) writeFiles(cmd *cobra.Command, report *subset.PrototypeReport) error {
	var batch atomicfile.Batch
	defer batch.Discard()
	if o.plot != "" {
		files, err := drawPrototypes(report)
		if err == nil {
			err = batch.Stage(o.plot, atomicfile.Bytes(files[o.plotFormat()]))
		}
		if err != nil {
			return fault.Failure(fmt.Errorf("--plot: %w", err))
		}
	}
	if err := o.write(cmd, report.Selection, &report.Remarks); err != nil {
		return err
	}
	return fault.Failure(batch.Commit())
}

// drawPrototypes returns the figure's files by extension.
func drawPrototypes(r *subset.PrototypeReport) (map[string][]byte, error) {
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
