//go:build unix

package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// fakeSbatch runs the array's tasks before it returns.
const fakeSbatch = `printf '%s\n' "$*" >>sbatch.calls
for arg; do case $arg in --array=*) array=${arg#*=};; esac; done
for range in $(echo "${array%\%*}" | tr , ' '); do
	for task in $(seq "${range%-*}" "${range#*-}"); do
		SLURM_ARRAY_TASK_ID=$task sh "$arg"
	done
done
echo 'Welcome to the cluster'; echo '41;main'`

const awkward = `a b 'c' "d" $(touch e) %a \ ;`

// fake enters a new folder, and returns a job whose tasks run a shell script.
func fake(t *testing.T, sbatch, squeue, script string) Job {
	t.Helper()
	bin, work := t.TempDir(), filepath.Join(t.TempDir(), awkward)
	for name, body := range map[string]string{"sbatch": sbatch, "squeue": squeue, "scancel": `echo "$@" >>scancel.calls`} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.MkdirAll(filepath.Join(work, "job"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Chdir(work)
	return Job{
		Name: "test", Dir: "job", Tasks: 4, Command: []string{"sh", "-c", script, "sh", "out-" + TaskNumber, awkward},
		Done: func(task int) bool { return read(fmt.Sprint("out-", task)) != "" },
	}
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func TestOnlyLostTasksAreSubmittedAgain(t *testing.T) {
	job := fake(t, fakeSbatch, `[ -e asked ] && echo 'Invalid job id specified' >&2 || echo 'timed out' >&2; touch asked; exit 1`,
		`[ "$1" = out-3 ] && mkdir lost && exit 1; printf %s "$2" >"$1"`)
	done := 0
	job.Progress = func(n int) { done = n }
	o := Options{Partition: "p", Time: "5", Memory: "1G", Extra: []string{"--qos=q"}, Retries: 1, Tasks: 2}
	if err := Run(t.Context(), job, o); err != nil || done != 4 {
		t.Fatalf("%d done: %v", done, err)
	}
	if got := read("out-3"); got != awkward {
		t.Errorf("the argument arrived as %q", got)
	}
	calls := strings.Split(read("sbatch.calls"), "\n")
	if len(calls) != 3 || !strings.Contains(calls[0], "--partition=p --time=5 --mem=1G --qos=q --parsable --array=1-4%2 ") ||
		!strings.Contains(calls[1], "--array=3%2 ") {
		t.Errorf("submitted %q", calls)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for want, sbatch := range map[string]string{
		"4 of 4 Slurm tasks did not finish (tasks: 1-4; attempts: 2); job/task-1.log ends:\n  no luck\n  no luck": fakeSbatch,
		"do the nodes share this folder?": "echo 41",
		"invalid partition":               "echo invalid partition >&2; exit 1",
		"no job id":                       "echo hello",
	} {
		_, _, err := runFast(t, fake(t, sbatch, "", "echo no luck"), Options{Retries: 1, Tasks: 1})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// runFast runs a job on a clock that skips every pause, and returns its log and the time that it took.
func runFast(t *testing.T, job Job, o Options) (log string, took time.Duration, err error) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var text strings.Builder
		job.Log = &text
		start := time.Now()
		err = Run(t.Context(), job, o)
		log, took = text.String(), time.Since(start)
	})
	return log, took, err
}

const succeed = `echo done >"$1"`

// hideFor hides a job's results for some time after they are first sought.
func hideFor(job Job, lag time.Duration) Job {
	var first time.Time
	done := job.Done
	job.Done = func(task int) bool {
		if first.IsZero() {
			first = time.Now()
		}
		return time.Since(first) >= lag && done(task)
	}
	return job
}

func TestAJobOnAnotherClusterIsFollowedThere(t *testing.T) {
	// Only that cluster knows the job, which ends at the fourth poll.
	job := fake(t, `echo >>sbatch.calls; echo '41;far'`, `[ "$1" = --clusters=far ] || exit 0
echo 'CLUSTER: far'; echo >>polls
if [ "$(wc -l <polls)" -lt 4 ]; then echo '41_1|RUNNING|None'; else for i in 1 2 3 4; do echo done >out-$i; done; fi`, "")
	log, _, err := runFast(t, job, Defaults())
	if err != nil || read("sbatch.calls") != "\n" || log != "Submitted Slurm job 41 on far (tasks 1-4).\n" {
		t.Errorf("got %v after:\n%s", err, log)
	}
}

func TestALaggingFolderIsWaitedFor(t *testing.T) {
	log, _, err := runFast(t, hideFor(fake(t, fakeSbatch, "", succeed), time.Minute), Defaults())
	if err != nil || strings.Count(read("sbatch.calls"), "\n") != 1 || !strings.Contains(log, "shared folder") {
		t.Errorf("got %v after:\n%s", err, log)
	}
}

func TestATaskThatFailedIsNotWaitedFor(t *testing.T) {
	if _, took, err := runFast(t, fake(t, fakeSbatch, "", "exit 3"), Defaults()); err == nil || took > time.Second {
		t.Errorf("got %v after %v", err, took)
	}
}

func TestAnOutageOfTheController(t *testing.T) {
	const down = `echo >>polls; echo 'Unable to contact slurm controller' >&2; exit 1`
	log, _, err := runFast(t, hideFor(fake(t, fakeSbatch, down, succeed), 20*time.Minute), Defaults())
	if polls := len(read("polls")); err != nil || polls > 40 || read("scancel.calls") != "" || strings.Count(log, "Unable to contact") != 1 {
		t.Errorf("with tasks that finish: got %v after %d polls and:\n%s", err, polls, log)
	}
	_, took, err := runFast(t, fake(t, "echo 41", down, ""), Defaults())
	if err == nil || !strings.Contains(err.Error(), "Unable to contact") || took < time.Hour || read("scancel.calls") != "41\n" {
		t.Errorf("with none: got %v after %v", err, took)
	}
}

func TestAPendingJobShowsItsReasonOnce(t *testing.T) {
	job := fake(t, fakeSbatch, `echo >>polls; [ "$(wc -l <polls)" -gt 3 ] || echo '41_[1-4%16]|PENDING|PartitionTimeLimit'`, succeed)
	if log, _, err := runFast(t, job, Defaults()); err != nil || strings.Count(log, "is PENDING; the reason is PartitionTimeLimit") != 1 {
		t.Errorf("got %v after:\n%s", err, log)
	}
}

func TestSbatchMustGiveTheID(t *testing.T) {
	t.Setenv("SBATCH_WAIT", "1")
	if _, _, err := runFast(t, fake(t, `[ -z "$SBATCH_WAIT" ] || exit 1; `+fakeSbatch, "", succeed), Defaults()); err != nil {
		t.Error(err)
	}
	for option, refused := range map[string]bool{
		"--quiet": true, "--qui": true, "-Q": true, "--wait": true, "-vW": true, "--test-only": true,
		"--qos=Q": false, "--wait-all-nodes=1": false, "-JQW": false, "--tmp=1G": false,
	} {
		if err := (Options{Tasks: 1, Extra: []string{option}}).Validate(); (err != nil) != refused {
			t.Errorf("%s: got %v", option, err)
		}
	}
}

func TestInterruptionCancelsTheJobOnItsCluster(t *testing.T) {
	job := fake(t, "echo '41;far'", "echo '41_1|RUNNING|None'", "")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	job.Progress = func(int) {
		if _, err := os.Stat("polled"); err == nil {
			stop()
		}
		_ = os.Mkdir("polled", 0o755)
	}
	if err := Run(ctx, job, Options{Tasks: 1}); !errors.Is(err, context.Canceled) || read("scancel.calls") != "--clusters=far 41\n" {
		t.Errorf("got %v, and cancelled %q", err, read("scancel.calls"))
	}
}

func TestBadOptions(t *testing.T) {
	for _, o := range []Options{{}, {Tasks: MaxTasks + 1}, {Tasks: 1, Retries: -1}, {Tasks: 1, Extra: []string{"lab"}}} {
		if o.Validate() == nil {
			t.Errorf("accepted %+v", o)
		}
	}
}

func TestRanges(t *testing.T) {
	if got := ranges([]int{1, 2, 3, 5, 7, 8}); got != "1-3,5,7-8" {
		t.Error(got)
	}
}
