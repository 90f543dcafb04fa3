package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/datasets"
	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/subset"
)

type solveFlags struct {
	outputFlags
	limits              limitFlags
	input               inputFlags
	spec                subset.SolveSpec
	matrix              datasets.MatrixOptions
	target, targetArray string
}

func solveCommand() *cobra.Command {
	var o solveFlags
	cmd := &cobra.Command{
		Use:   "solve VECTORS --size K",
		Short: "Choose a few weighted rows of a matrix whose sum matches a target",
		Long: "Solve finds non-negative weights w, on at most K rows of the matrix X in VECTORS,\n" +
			"that bring Xᵀw near the target. The default target is the sum of all rows.",
		Example: "  pith data fetch digits | xargs -I TABLE pith solve TABLE --size 20 -o weights.csv",
		Args:    cobra.ExactArgs(1),
		RunE:    runE(o.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.spec.Method, "method", "exchange", "one of "+strings.Join(algorithms.Names(), ", "))
	flags.StringVar(&o.target, "target", "", "`file` with the target vector (default: the sum of the rows)")
	flags.Float64Var(&o.spec.Settings.Tolerance, "tolerance", 0, "stop at this relative `error`")
	flags.IntVar(&o.spec.Settings.Iterations, "iterations", 0, "most iterations, selections or rounds (default: the method's own)")
	flags.Uint64Var(&o.spec.Settings.Seed, "seed", 1, "seed of the methods that draw at random")
	flags.StringSliceVar(&o.matrix.Columns, "columns", nil, "the `columns` of a table to use (default: all)")
	flags.StringVar(&o.matrix.Array, "array", "", "`name` of the matrix in a .npz file that has several arrays")
	flags.StringVar(&o.targetArray, "target-array", "", "`name` of the target in such a file")
	o.limits.register(flags)
	o.input.registerLayout(flags)
	o.register(flags)
	return cmd
}

func (o *solveFlags) run(cmd *cobra.Command, args []string) (err error) {
	ctx := cmd.Context()
	if err := o.check(cmd, args[0]); err != nil {
		return err
	}
	vectors, line, err := datasets.ReadMatrix(ctx, args[0], o.matrix)
	if err != nil {
		return err
	}
	if o.target != "" {
		if o.spec.Target, err = readVector(ctx, o.target, o.matrix.Options, o.targetArray); err != nil {
			return fmt.Errorf("--target: %w", err)
		}
	}
	notes, err := o.limits.readGroups(o.spec.Groups, vectors.RawMatrix().Rows, o.input.Encoding)
	// An interrupted solver has its best so far to write, but an interrupted reading has nothing.
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	bar, _, progress := watch(cmd)
	o.spec.OnProgress = progress
	report, err := subset.Solve(ctx, vectors, o.spec)
	bar.Hide()
	if err != nil {
		return err
	}
	report.Notes = slices.Concat([]string{line}, notes, report.Notes)
	if err := o.write(cmd, report, &report.Remarks, nil); err != nil {
		return err
	}
	return tell(cmd, o.outputFlags, report, &report.Remarks, printSolution)
}

func (o *solveFlags) check(cmd *cobra.Command, path string) (err error) {
	if iterations := o.spec.Settings.Iterations; cmd.Flags().Changed("iterations") && iterations < 1 {
		return fmt.Errorf("--iterations is %d, but must be at least 1", iterations)
	}
	if err := o.limits.fill(&o.spec, cmd.Flags(), o.input.Encoding); err != nil {
		return err
	}
	o.matrix.Options, err = o.input.options(cmd)
	return cmp.Or(o.spec.Check(), err, o.checkOutput(append([]string{path, o.target, o.limits.file}, o.limits.Groups...)))
}

func readVector(ctx context.Context, path string, options table.Options, array string) ([]float64, error) {
	// The flags that describe the matrix's layout say nothing of the target's.
	options.Header, options.HeaderRows, options.Names, options.Skip, options.Sheet = table.DetectHeader, 0, nil, 0, ""
	o := datasets.MatrixOptions{Options: options, Array: array}
	v, _, err := datasets.ReadMatrix(ctx, path, o)
	if err != nil && path != "-" {
		// A lone line such as 0,1,2 could be a header, but here it can only be the numbers.
		o.Header = table.NoHeader
		if bare, _, bareErr := datasets.ReadMatrix(ctx, path, o); bareErr == nil && bare.RawMatrix().Rows == 1 {
			v, err = bare, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if rows, cols := v.Dims(); rows > 1 && cols > 1 {
		return nil, errors.New("it must hold one row or one column, not a matrix")
	}
	return v.RawMatrix().Data, nil
}

func printSolution(w io.Writer, s *subset.SolveReport) {
	fmt.Fprintf(w, "%s: %d rows, total weight %.6g, relative error %.6g (%s, %.3f s)\n",
		s.Method, s.Size, s.TotalWeight, s.RelativeError, s.Status, s.Seconds)
	printGroups(w, s.Groups)
}
