package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/subset"
)

type sparsifyFlags struct {
	outputFlags
	input inputFlags
	spec  subset.SparsifySpec
}

func sparsifyCommand() *cobra.Command {
	var o sparsifyFlags
	cmd := &cobra.Command{
		Use:   "sparsify TABLE... --size K",
		Short: "Find the distribution nearest to a table's in which only a few columns vary",
		Long: "Sparsify takes a table of categories, and finds the nearest distribution in which K columns\n" +
			"are free to vary and all others stay at their usual, most frequent, level.",
		Example: "  pith data fetch randhie | xargs -I TABLE pith sparsify TABLE --columns health,female,idp,binexp,year --size 2 -o table.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE:    runE(o.run),
	}
	flags := cmd.Flags()
	flags.IntVar(&o.spec.Size, "size", 0, "how many columns may vary")
	flags.StringSliceVar(&o.spec.Columns, "columns", nil, "the `columns` of categories (default: all)")
	flags.StringVar(&o.spec.Loss, "loss", "l2", "l2 for the squared distance, or kl for KL(p‖data)")
	flags.Uint64Var(&o.spec.Seed, "seed", 1, "seed of the search, where there are too many choices to try all")
	o.input.register(flags, new([]string)) // Every column is a category already.
	o.register(flags)
	o.registerRaw(flags)
	return cmd
}

func (o *sparsifyFlags) run(cmd *cobra.Command, paths []string) error {
	if !cmd.Flags().Changed("size") {
		return errors.New("--size is required")
	}
	options, err := o.input.options(cmd)
	if err = cmp.Or(err, o.checkOutput(paths)); err != nil {
		return err
	}
	o.spec.Tabulate = o.output != ""
	_, o.spec.OnWarning, _ = watch(cmd)
	report, err := subset.Sparsify(cmd.Context(), table.Files(options, paths...), o.spec)
	if err != nil {
		return err
	}
	if err := o.write(cmd, report, &report.Remarks, nil); err != nil {
		return err
	}
	return tell(cmd, o.outputFlags, report, &report.Remarks, printSparse)
}

func printSparse(w io.Writer, s *subset.SparsifyReport) {
	var free []string
	for _, name := range s.Free {
		free = append(free, strconv.Quote(name))
	}
	fmt.Fprintf(w, "free columns: %s (%.6g cells)\n", cmp.Or(strings.Join(free, ", "), "none"), s.Cells)
	fmt.Fprintf(w, "mass kept: %.4g%% of %d rows have all %d other columns at their usual level\n", 100*s.MassKept, s.Rows, len(s.Fixed))
	how := "exact: no other choice of columns is better"
	if !s.Exact {
		how = "not known to be exact: the best that a search found"
	}
	fmt.Fprintf(w, "%s loss: %.6g (%s; %.3f s)\n", s.Loss, s.LossValue, how, s.Seconds)
}
