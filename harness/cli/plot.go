package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/harness/internal/check"
	"github.com/pith/pith/harness/internal/result"
	"github.com/pith/pith/harness/internal/run"
)

func (p *program) plotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "plot [NAME...]",
		Short:     "Redraw figures from stored results, without running anything",
		Example:   p.examples("plot", "plot NAME --out "+p.Name+"-out"),
		ValidArgs: p.names,
	}
	out := cmd.Flags().String("out", ".", "read results/ and write figures/ in `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return p.plot(cmd, args, run.Folder(*out)) }
	return cmd
}

func (p *program) plot(cmd *cobra.Command, args []string, folder run.Folder) error {
	names, err := p.choose(args)
	if err != nil {
		return err
	}
	var present, absent, failed []string
	for _, name := range names {
		if _, err := os.Stat(folder.Results(name)); errors.Is(err, fs.ErrNotExist) {
			absent = append(absent, name)
		} else {
			present = append(present, name)
		}
	}
	if len(absent) > 0 && (len(args) > 0 || len(present) == 0) {
		return Usage(fmt.Errorf("%s has no results for %s", folder.Results(""), strings.Join(absent, ", ")))
	}
	stderr := cmd.ErrOrStderr()
	for _, name := range absent {
		fmt.Fprintf(stderr, "%s: skipped: no stored results\n", name)
	}
	for _, name := range present {
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		notes, err := redraw(p.definitions[name], folder)
		if err != nil {
			failed = append(failed, name)
			printList(stderr, name+": FAILED; its figure is unchanged", strings.Split(err.Error(), "\n"))
			continue
		}
		printList(stderr, fmt.Sprintf("%s: redrawn in %s", name, folder.Figures()), notes)
	}
	return failure("drawing", failed)
}

// redraw draws stored results with the parameters that made them.
func redraw(d run.Definition, folder run.Folder) (notes []string, err error) {
	stored, err := result.Load(folder.Results(d.Name))
	if err != nil {
		return nil, err
	}
	if problems := check.Files(stored); len(problems) > 0 {
		return nil, errors.New(strings.Join(problems, "\n"))
	}
	e, err := d.Reopen(stored.Manifest)
	if err != nil {
		return nil, err
	}
	return folder.Draw(e, stored.Table)
}
