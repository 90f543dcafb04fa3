// Package slurm runs a command as the tasks of a Slurm job array, until each has
// left its result in a shared folder.
package slurm

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/shell"
)

// TaskNumber stands, anywhere in an argument of [Job.Command], for the task's
// number. No real argument can hold it.
const TaskNumber = "\x00"

// Job is work in tasks that are numbered from 1.
type Job struct {
	Name string
	// Dir is an existing shared folder for the script and the logs.
	Dir   string
	Tasks int
	// Command runs in the caller's working folder and environment.
	Command []string
	// Done reports whether a task's result is complete. It alone decides.
	Done func(task int) bool
	// Progress, if set, is told the number of finished tasks after each poll.
	Progress func(done int)
	// Log, if set, is told of each submission, and of what holds the job up.
	Log io.Writer
}

// Run submits the tasks that are not done, and waits until they leave the queue.
// Those still not done are submitted again, up to o.Retries times. If ctx ends,
// Run cancels what it submitted.
func Run(ctx context.Context, job Job, o Options) error {
	if err := o.Validate(); err != nil {
		return err
	}
	if job.Tasks > MaxTasks {
		return fmt.Errorf("a job array holds at most %d tasks, not %d", MaxTasks, job.Tasks)
	}
	if job.Log == nil {
		job.Log = io.Discard
	}
	if err := job.writeScript(); err != nil {
		return err
	}
	a := &array{Job: job}
	for task := range job.Tasks {
		a.waiting = append(a.waiting, task+1)
	}
	a.update()
	for attempt := 0; len(a.waiting) > 0; attempt++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if attempt > o.Retries {
			return a.failure(attempt)
		}
		for _, task := range a.waiting {
			_ = os.Remove(failureMark(job.Dir, fmt.Sprint(task))) // Most tasks have none.
		}
		id, err := submit(ctx, job, a.waiting, o)
		if err != nil {
			return err
		}
		if attempt == 0 {
			fmt.Fprintf(job.Log, "Submitted Slurm job %s (tasks %s).\n", id, ranges(a.waiting))
		} else {
			fmt.Fprintf(job.Log, "Submitted the lost tasks (%s) again as Slurm job %s: retry %d of %d.\n", ranges(a.waiting), id, attempt, o.Retries)
		}
		if err := a.wait(ctx, id); err != nil {
			if cancelErr := cancel(ctx, id); cancelErr != nil {
				fmt.Fprintf(job.Log, "Slurm job %s may still be running: %v\n", id, cancelErr)
			} else {
				fmt.Fprintf(job.Log, "Cancelled Slurm job %s.\n", id)
			}
			return err
		}
	}
	return nil
}

func (j Job) writeScript() error {
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	words := make([]string, len(j.Command))
	for i, arg := range j.Command {
		words[i] = quote(arg)
	}
	// The trap makes the shell wait for a command that is told to end.
	script := fmt.Sprintf("#!/bin/sh\ncd %s || exit\ntrap : TERM\n%s >>%s 2>&1 && exit\nstatus=$?\n: >%s\nexit $status\n",
		quote(folder), strings.Join(words, " "), quote(logFile(j.Dir, TaskNumber)), quote(failureMark(j.Dir, TaskNumber)))
	return atomicfile.WriteBytes(filepath.Join(j.Dir, scriptFile), []byte(script))
}

// quote makes one shell word of any text, in which only [TaskNumber] is expanded.
func quote(text string) string {
	return strings.ReplaceAll(shell.Quote(text), TaskNumber, `'"$SLURM_ARRAY_TASK_ID"'`)
}

// array is a job and its tasks that are not yet done.
type array struct {
	Job
	waiting []int
}

func (a *array) update() {
	a.waiting = slices.DeleteFunc(a.waiting, a.Done)
	if a.Progress != nil {
		a.Progress(a.Tasks - len(a.waiting))
	}
}

func (a *array) failure(attempts int) error {
	log := logFile(a.Dir, fmt.Sprint(a.waiting[0]))
	return fmt.Errorf("%d of %d Slurm tasks did not finish (tasks: %s; attempts: %d); %s",
		len(a.waiting), a.Tasks, ranges(a.waiting), attempts, tail(log))
}

func tail(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return fmt.Sprintf("there is no log %s: do the nodes share this folder?", path)
	}
	if end := shell.Tail(content); end != "" {
		return path + " ends:" + end
	}
	return path + " is empty"
}

// ranges writes ascending numbers as sbatch reads them: 1-3,7.
func ranges(numbers []int) string {
	var parts []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := fmt.Sprint(numbers[first])
		if last > first {
			part += fmt.Sprint("-", numbers[last])
		}
		parts, first = append(parts, part), last+1
	}
	return strings.Join(parts, ",")
}
