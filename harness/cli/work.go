package cli

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/harness/internal/run"
	"github.com/pith/pith/internal/plural"
)

func (p *program) workCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "work PLAN",
		Short:   "Do the missing trials of one shard of a plan",
		Example: p.examples("work PLAN --shard 3/8"),
		Args:    cobra.ExactArgs(1),
	}
	shard := cmd.Flags().String("shard", "1/1", "do part `I/N` of the trials, with I from 1 to N")
	jobs := cmd.Flags().IntP("jobs", "j", runtime.GOMAXPROCS(0), "run `N` trials at once; the results do not depend on it")
	configPath := cmd.Flags().String("config", "", "take the plan's commands, and nothing else, from the TOML `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		i, n, err := parseShard(*shard)
		if err != nil {
			return Usage(err)
		}
		c := run.NewConfig(p.definitions)
		if *configPath != "" {
			if err := addConfig(c, *configPath); err != nil {
				return Usage(err)
			}
		}
		b, trials, err := p.readPlan(args[0], *jobs, c.Commands)
		if err != nil {
			return Usage(err)
		}
		if err := b.confirmInputs(); err != nil {
			return Usage(err)
		}
		ctx, abort := context.WithCancelCause(cmd.Context())
		defer abort(nil)
		stderr, ended, reused, failed := cmd.ErrOrStderr(), 0, 0, 0
		for o := range trials.Resume(ctx, *jobs, b.plan.Shard(i, n), abort) {
			if ended++; o.Reused {
				reused++
			}
			if o.Err != nil {
				if failed++; failed <= problemsShown {
					fmt.Fprintf(stderr, "%s: case %s, trial %d: %v\n", b.label(b.plan[o.Experiment]), o.Case, o.Trial, o.Err)
				}
			}
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if failed > 0 {
			return fmt.Errorf("shard %d/%d: %d of %s failed", i, n, failed, plural.Count(ended, "trial"))
		}
		fmt.Fprintf(stderr, "Shard %d/%d is complete: %s, %d reused.\n", i, n, plural.Count(ended, "trial"), reused)
		return nil
	}
	return cmd
}

func parseShard(text string) (i, n int, err error) {
	first, second, _ := strings.Cut(text, "/")
	i, errI := strconv.Atoi(first)
	n, errN := strconv.Atoi(second)
	if errI != nil || errN != nil || i < 1 || i > n {
		return 0, 0, fmt.Errorf("--shard must be I/N with I from 1 to N, not %q", text)
	}
	return i, n, nil
}

// confirmInputs requires that this machine has the data and the commands that the batch was planned with.
func (b *batch) confirmInputs() error {
	for _, e := range b.plan {
		for _, c := range e.Settings.Scope.Commands {
			if !c.Runnable() {
				return fmt.Errorf("the method %s is a command: --config must name its file, and that and its script must be as they were planned", c.Name)
			}
		}
		planned := e.Datasets
		if err := e.FindData(); err != nil {
			return fmt.Errorf("%s: %w", b.label(e), err)
		}
		if !slices.Equal(planned, e.Datasets) {
			return fmt.Errorf("%s: the data here is not the data that was planned with", b.label(e))
		}
	}
	return nil
}
