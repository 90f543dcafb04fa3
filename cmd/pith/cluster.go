package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/internal/slurm"
	"github.com/pith/pith/internal/terminal"
	"github.com/pith/pith/subset"
)

// clusterFlags send a command to a compute node, as a job of one task.
type clusterFlags struct {
	slurm.Options
	// args are the program's own, which the task repeats.
	args        []string
	outcomePath string
}

func (c *clusterFlags) register(flags *pflag.FlagSet) {
	c.Register(flags)
	flags.StringVar(&c.outcomePath, slurm.OutcomeFlag, "", "")
	flags.Lookup(slurm.OutcomeFlag).Hidden = true
}

func (c *clusterFlags) check(flags *pflag.FlagSet, paths []string) error {
	if c.Enabled && slices.Contains(paths, "-") {
		return errors.New("--slurm cannot pass standard input to a node; save the table as a file")
	}
	return cmp.Or(c.Validate(), c.Stray(flags))
}

func (c *clusterFlags) submits() bool { return c.Enabled && c.outcomePath == "" }

// submit runs the command on a node, and repeats what it said.
func (c *clusterFlags) submit(cmd *cobra.Command) error {
	o, err := slurm.Repeat(cmd.Context(), "pith-"+cmd.Name(), c.args, cmd.ErrOrStderr(), c.Options)
	if err != nil {
		return fault.Failure(fmt.Errorf("--slurm: %w", err))
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s", o.Stderr)
	if o.Error != "" {
		return errors.New(o.Error)
	}
	_, err = terminal.Raw(cmd.OutOrStdout()).Write(o.Stdout) // It may be data, and the task has made its words plain.
	return fault.Failure(err)
}

// report makes a task leave its outcome in a file. Bad input is an outcome too,
// but a run that failed or was interrupted leaves none, and so is submitted again.
func (c *clusterFlags) report(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if c.outcomePath == "" {
			return run(cmd, args)
		}
		var stdout, stderr bytes.Buffer
		cmd.SetOut(terminal.Plain(&stdout))
		cmd.SetErr(&stderr)
		err := run(cmd, args)
		if errors.Is(err, subset.ErrFailed) || cmd.Context().Err() != nil {
			return err
		}
		o := slurm.Outcome{Stdout: stdout.Bytes(), Stderr: stderr.Bytes()}
		if err != nil {
			o.Error = err.Error()
		}
		return fault.Failure(o.Leave(c.outcomePath))
	}
}
