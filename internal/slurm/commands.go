package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	scriptFile = "job.sh"
	patience   = 2 * time.Minute
)

var (
	// submitted matches the line of sbatch --parsable, among any that a site adds.
	submitted = regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`)
	// queueLine matches a line of queueFormat, and not the "CLUSTER: name" that may come first.
	queueLine = regexp.MustCompile(`(?m)^\d\S*\|(\w+)\|(.*)$`)
)

// queueFormat asks squeue for the id, the state and the reason.
const queueFormat = "--format=%i|%T|%r"

// jobID names a job. Its number is unique only within its cluster, which is empty for the local one.
type jobID struct{ number, cluster string }

func (id jobID) String() string {
	if id.cluster == "" {
		return id.number
	}
	return id.number + " on " + id.cluster
}

// route sends a command with these arguments to the job's cluster.
func (id jobID) route(args ...string) []string {
	if id.cluster == "" {
		return args
	}
	return append([]string{"--clusters=" + id.cluster}, args...)
}

// submit outlasts ctx, since a job whose id was never read could not be cancelled.
func submit(ctx context.Context, job Job, tasks []int, o Options) (id jobID, err error) {
	dir, err := filepath.Abs(job.Dir)
	if err != nil {
		return id, err
	}
	args := append([]string{"--job-name=" + job.Name, "--export=ALL"}, o.arguments()...)
	args = append(args, "--parsable", fmt.Sprintf("--array=%s%%%d", ranges(tasks), o.Tasks),
		"--output="+logPattern(dir), "--open-mode=append", filepath.Join(dir, scriptFile))
	out, err := call(context.WithoutCancel(ctx), "sbatch", args...)
	if err != nil {
		return id, err
	}
	match := submitted.FindStringSubmatch(out)
	if match == nil {
		return id, fmt.Errorf("sbatch gave no job id: %q", out)
	}
	return jobID{number: match[1], cluster: match[2]}, nil
}

func logFile(dir, task string) string { return filepath.Join(dir, "task-"+task+".log") }

// failureMark is the file that a task leaves if its command fails.
func failureMark(dir, task string) string { return filepath.Join(dir, "task-"+task+".failed") }

// logPattern sends Slurm's own messages, such as a time limit, to each task's log.
// Slurm reads the whole path as a pattern, in which a backslash cannot be written.
func logPattern(dir string) string {
	if strings.Contains(dir, `\`) {
		return os.DevNull
	}
	return logFile(strings.ReplaceAll(dir, "%", "%%"), "%a")
}

// state is a line of the queue: one task, or several that wait together.
type state struct{ name, reason string }

// queued returns the states of a job's tasks that are still in the queue.
func queued(ctx context.Context, id jobID) ([]state, error) {
	out, err := call(ctx, "squeue", id.route("--noheader", queueFormat, "--jobs="+id.number)...)
	if err != nil && strings.Contains(err.Error(), "Invalid job id") {
		return nil, nil // it ended long enough ago to be forgotten
	}
	var states []state
	for _, match := range queueLine.FindAllStringSubmatch(out, -1) {
		states = append(states, state{name: match[1], reason: match[2]})
	}
	return states, err
}

func cancel(ctx context.Context, id jobID) error {
	_, err := call(context.WithoutCancel(ctx), "scancel", id.route(id.number)...)
	return err
}

func call(ctx context.Context, name string, args ...string) (string, error) {
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	cmd := exec.CommandContext(ctx, name, args...)
	// A user's default filters could hide the job, and an sbatch that waits would not give its id.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "SQUEUE_") || strings.HasPrefix(entry, "SCANCEL_") || strings.HasPrefix(entry, "SBATCH_WAIT=")
	})
	var stderr strings.Builder
	cmd.Stderr, cmd.SysProcAttr = &stderr, ownGroup()
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on the PATH: --slurm needs a machine that can submit Slurm jobs", name)
	case err != nil:
		return "", fmt.Errorf("%s: %w: %s", name, err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
