package run

import (
	"context"
	"errors"
	"iter"
	"maps"

	"github.com/pith/pith/harness/internal/arithmetic"
	"github.com/pith/pith/harness/internal/record"
)

// Plan lists the experiments to run.
type Plan []*Experiment

// Task is one trial of one case. Experiment is an index into the plan.
type Task struct {
	Experiment int
	Case       string
	Trial      int
}

// Outcome is what a task recorded, or why it failed.
type Outcome struct {
	Task
	Values map[record.Key]float64
	Err    error
	// Reused is set if an earlier run had finished the task.
	Reused bool
}

// Trials returns the number of trials of a case.
func (e *Experiment) Trials(inCase string) int {
	if limit, limited := e.MaxTrials[inCase]; limited {
		return min(limit, e.Settings.Trials)
	}
	return e.Settings.Trials
}

// fewerTrials returns the cases that have fewer trials than the settings say.
func (e *Experiment) fewerTrials() map[string]int {
	fewer := maps.Clone(e.MaxTrials)
	maps.DeleteFunc(fewer, func(_ string, limit int) bool { return limit >= e.Settings.Trials })
	return fewer
}

func (e *Experiment) tasks() int {
	n := 0
	for _, name := range e.Cases {
		n += e.Trials(name)
	}
	return n
}

// Len returns the number of tasks.
func (p Plan) Len() int {
	n := 0
	for _, e := range p {
		n += e.tasks()
	}
	return n
}

// Task returns the task at a place from 0, by experiment, case and trial.
func (p Plan) Task(place int) Task {
	i := 0
	for ; place >= p[i].tasks(); i++ {
		place -= p[i].tasks()
	}
	cases := p[i].Cases
	for ; place >= p[i].Trials(cases[0]); cases = cases[1:] {
		place -= p[i].Trials(cases[0])
	}
	return Task{i, cases[0], place}
}

// Tasks yields every task in order.
func (p Plan) Tasks() iter.Seq[Task] { return p.Shard(1, 1) }

// Shard yields every nth task from the ith, counting from 1. Dealing them in
// turn gives each shard its part of the slow experiments.
func (p Plan) Shard(i, n int) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for place, end := i-1, p.Len(); place < end; place += min(n, end) {
			if !yield(p.Task(place)) {
				return
			}
		}
	}
}

// Perform runs one task here. Its outcome depends on no other task.
func (p Plan) Perform(ctx context.Context, task Task) Outcome {
	e, outcome := p[task.Experiment], Outcome{Task: task}
	outcome.Err = guard(func() (err error) {
		outcome.Values, err = e.Run(ctx, record.ID{Seed: e.Settings.Seed, Experiment: e.Name, Case: task.Case, Index: task.Trial})
		if err == nil && len(outcome.Values) == 0 && len(e.Settings.Scope.Methods) == 0 {
			return errors.New("recorded nothing")
		}
		return err
	})
	return outcome
}

// Arithmetic returns the fingerprint that a machine needs to work on the plan.
func (p Plan) Arithmetic() string {
	for _, e := range p {
		if !e.Portable {
			return e.Arithmetic()
		}
	}
	return arithmetic.Portable
}
