package slurm

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/pith/pith/internal/atomicfile"
)

// OutcomeFlag tells a program that [Repeat] has started it, and where to leave its outcome.
const OutcomeFlag = "slurm-outcome"

// Outcome is what a task would have told its user.
type Outcome struct {
	Stdout, Stderr []byte
	Error          string
}

// Leave writes the outcome where [Repeat] waits for it.
func (o Outcome) Leave(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(o) })
}

// Repeat runs this program with some arguments on a node, as a job of one task.
func Repeat(ctx context.Context, name string, args []string, log io.Writer, options Options) (o Outcome, err error) {
	program, err := os.Executable()
	if err != nil {
		return o, err
	}
	// The nodes share the working folder, but not the temporary one.
	here, err := os.Getwd()
	if err != nil {
		return o, err
	}
	dir, err := os.MkdirTemp(here, "."+name+"-")
	if err != nil {
		return o, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // nothing more can be done

	path := filepath.Join(dir, "outcome.json")
	done := func(int) bool {
		text, err := os.ReadFile(path)
		return err == nil && json.Unmarshal(text, &o) == nil
	}
	command := slices.Concat([]string{program, "--" + OutcomeFlag + "=" + path}, args)
	err = Run(ctx, Job{Name: name, Dir: dir, Tasks: 1, Command: command, Done: done, Log: log}, options)
	return o, err
}
