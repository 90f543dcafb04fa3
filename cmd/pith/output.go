package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/internal/terminal"
	"github.com/pith/pith/subset"
)

// outputFlags are the flags that say where a data command's results go.
type outputFlags struct {
	output string
	plot   string
	json   bool
	raw    bool
}

func (o *outputFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&o.output, "output", "o", "", "write the result to this `file`, or with - to standard output")
	flags.BoolVar(&o.json, "json", false, "print the summary as JSON")
}

// registerRaw is for commands that copy a table's cells to their output.
func (o *outputFlags) registerRaw(flags *pflag.FlagSet) {
	flags.BoolVar(&o.raw, "raw", false, "copy cells such as =1+1 as they are, though a spreadsheet would run them")
}

func (o *outputFlags) plotFormat() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(o.plot), "."))
}

// checkOutput refuses, before any work, a destination that cannot or must not be written.
func (o *outputFlags) checkOutput(inputs []string, emitted ...string) error {
	switch {
	case o.output == "-" && o.json:
		return errors.New("--output - and --json would both write to standard output")
	case o.plot != "" && !slices.Contains([]string{"png", "svg", "pdf"}, o.plotFormat()):
		return fmt.Errorf("--plot is %s, but must end in .png, .svg or .pdf", o.plot)
	}
	output, _ := filepath.Abs(o.output)
	inputs = table.Expand(inputs...)
	for i, path := range append([]string{o.output, o.plot}, emitted...) {
		flag := []string{"--output", "--plot", "--emit"}[min(i, 2)]
		if path == "" || path == "-" {
			continue
		}
		// Some file systems ignore case.
		if absolute, _ := filepath.Abs(path); i > 0 && strings.EqualFold(absolute, output) {
			return fmt.Errorf("%s and --output would both write %s", flag, path)
		}
		if err := atomicfile.Check(path, inputs); err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	if err := table.CheckPath(o.output); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	return nil
}

// writer is a result that can be saved.
type writer interface {
	Write(path string, o table.WriteOptions) (notes []string, err error)
}

// write saves a result if there is somewhere to put it, with other files by their paths. It replaces none until all are ready.
func (o *outputFlags) write(cmd *cobra.Command, result writer, remarks *subset.Remarks, others map[string][]byte) error {
	var batch atomicfile.Batch
	defer batch.Discard()
	for path, content := range others {
		if err := batch.Stage(path, atomicfile.Bytes(content)); err != nil {
			return fault.Failure(err)
		}
	}
	if o.output != "" {
		notes, err := result.Write(o.output, table.WriteOptions{Raw: o.raw, Stdout: terminal.Raw(cmd.OutOrStdout())})
		if err != nil {
			return fault.Failure(err)
		}
		remarks.Notes = append(remarks.Notes, notes...)
	}
	return fault.Failure(batch.Commit())
}

// plotted returns the file of --plot by its path, if one is asked for.
func plotted[R any](o outputFlags, report *R, draw func(*R) (map[string][]byte, error)) (map[string][]byte, error) {
	if o.plot == "" {
		return map[string][]byte{}, nil
	}
	formats, err := draw(report)
	if err != nil {
		return nil, fault.Failure(fmt.Errorf("--plot: %w", err))
	}
	return map[string][]byte{o.plot: formats[o.plotFormat()]}, nil
}

// tell prints a report's notes, and then the report in words or as JSON.
func tell[R any](cmd *cobra.Command, o outputFlags, report *R, remarks *subset.Remarks, inWords func(io.Writer, *R)) error {
	for i, note := range remarks.Notes {
		remarks.Notes[i] = spell(note)
		if !slices.ContainsFunc(remarks.Warnings, func(w subset.Warning) bool { return w.Text == note }) {
			fmt.Fprintln(cmd.ErrOrStderr(), "note:", remarks.Notes[i])
		}
	}
	for i, w := range remarks.Warnings {
		remarks.Warnings[i].Text = spell(w.Text)
	}
	if o.json {
		encoder := json.NewEncoder(terminal.Raw(cmd.OutOrStdout()))
		encoder.SetIndent("", "  ")
		return fault.Failure(encoder.Encode(report))
	}
	inWords(o.terminal(cmd), report)
	return nil
}

// terminal is where words go: standard output, unless the table does.
func (o *outputFlags) terminal(cmd *cobra.Command) io.Writer {
	if o.output == "-" {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}

func printGroups(w io.Writer, groups []subset.Group) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, g := range groups {
		if i == 0 || g.Grouping != groups[i-1].Grouping {
			fmt.Fprintf(table, "\n%s\trows\tchosen\tweight\tof data\tof chosen\tof weight\n", terminal.Cell(g.Grouping))
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%.6g\t%.2f%%\t%.2f%%\t%.2f%%\n",
			terminal.Cell(g.Label), g.Rows, g.Count, g.Weight, 100*g.DataShare, 100*g.RowShare, 100*g.WeightShare)
	}
	_ = table.Flush() // as with any message to the terminal
}
