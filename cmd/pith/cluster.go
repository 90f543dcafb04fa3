package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/internal/slurm"
	"github.com/pith/pith/subset"
)

// taskFlag tells the command that it is on the cluster, and where to leave its outcome.
const taskFlag = "slurm-outcome"

// clusterFlags send a command to a compute node, as a job of one task.
type clusterFlags struct {
	slurm.Options
	// args are the program's own, which the task repeats.
	args        []string
	outcomePath string
}

// outcome is what a task would have told its user.
type outcome struct {
	Stdout, Stderr []byte
	Error          string
}

func (c *clusterFlags) register(flags *pflag.FlagSet) {
	c.Register(flags)
	flags.StringVar(&c.outcomePath, taskFlag, "", "")
	flags.Lookup(taskFlag).Hidden = true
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
	o, err := c.runTask(cmd)
	if err != nil {
		return fault.Failure(fmt.Errorf("--slurm: %w", err))
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s", o.Stderr)
	if o.Error != "" {
		return errors.New(o.Error)
	}
	_, err = cmd.OutOrStdout().Write(o.Stdout)
	return fault.Failure(err)
}

func (c *clusterFlags) runTask(cmd *cobra.Command) (o outcome, err error) {
	program, err := os.Executable()
	if err != nil {
		return o, err
	}
	// The nodes share the working folder, but not the temporary one.
	here, err := os.Getwd()
	if err != nil {
		return o, err
	}
	dir, err := os.MkdirTemp(here, ".pith-"+cmd.Name()+"-")
	if err != nil {
		return o, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // nothing more can be done
	path := filepath.Join(dir, "outcome.json")
	done := func(int) bool {
		text, err := os.ReadFile(path)
		return err == nil && json.Unmarshal(text, &o) == nil
	}
	command := slices.Concat([]string{program, "--" + taskFlag + "=" + path}, c.args)
	err = slurm.Run(cmd.Context(), slurm.Job{Name: "pith-" + cmd.Name(), Dir: dir, Tasks: 1, Command: command, Done: done, Log: cmd.ErrOrStderr()}, c.Options)
	return o, err
}

// report makes a task leave its outcome in a file. Bad input is an outcome too,
// but a run that failed or was interrupted leaves none, and so is submitted again.
func (c *clusterFlags) report(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if c.outcomePath == "" {
			return run(cmd, args)
		}
		var stdout, stderr bytes.Buffer
		cmd.SetOut(&stdout)
		cmd.SetErr(&stderr)
		err := run(cmd, args)
		if errors.Is(err, subset.ErrFailed) || cmd.Context().Err() != nil {
			return err
		}
		o := outcome{Stdout: stdout.Bytes(), Stderr: stderr.Bytes()}
		if err != nil {
			o.Error = err.Error()
		}
		return fault.Failure(atomicfile.Write(c.outcomePath, func(w io.Writer) error { return json.NewEncoder(w).Encode(o) }))
	}
}
