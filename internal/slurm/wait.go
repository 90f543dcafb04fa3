package slurm

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"
)

const (
	// Polls slow down, so that a long job does not burden the controller, and
	// further while it does not answer.
	firstPoll, slowestPoll, slowestRetry = 100 * time.Millisecond, 10 * time.Second, time.Minute
	// longestOutage is how long squeue may fail, with no task finishing, before the job is given up.
	longestOutage = time.Hour
	// folderLag is how long a finished task's files may stay hidden: NFS remembers
	// "not found" for up to 60 seconds.
	folderLag = 70 * time.Second
	// worthMention is the wait for those files after which the user is told of it.
	worthMention = 3 * time.Second
)

// wait returns once the job has left the queue and what it wrote can be seen.
func (a *array) wait(ctx context.Context, id jobID) error {
	said := map[string]bool{}
	sayOnce := func(format string, args ...any) {
		if line := fmt.Sprintf(format, args...); !said[line] {
			said[line] = true
			fmt.Fprintln(a.Log, line)
		}
	}
	lastNews, answered := time.Now(), true
	for pause := firstPoll; ; {
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		states, err := queued(ctx, id)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		waited := len(a.waiting)
		a.update()
		if err == nil || len(a.waiting) < waited {
			lastNews = time.Now()
		}
		switch {
		case err == nil && len(states) == 0:
			return a.awaitFiles(ctx, sayOnce)
		case err == nil:
			if s, held := holdUp(states); held {
				sayOnce("Slurm job %s is %s; the reason is %s.", id, s.name, s.reason)
			}
			pause = min(pause+pause/8, slowestPoll)
		case len(a.waiting) == 0:
			return nil // The results are all here, whatever ails the controller.
		case time.Since(lastNews) >= longestOutage:
			return fmt.Errorf("for %v Slurm has not answered, and no task has finished: %w", longestOutage, err)
		default:
			if answered {
				fmt.Fprintf(a.Log, "Slurm does not answer; still watching for the results (%v).\n", err)
			}
			pause = min(2*pause, slowestRetry)
		}
		answered = err == nil
	}
}

// holdUp returns why no task is running, if that is so and Slurm gives a reason.
func holdUp(states []state) (s state, held bool) {
	if slices.ContainsFunc(states, func(s state) bool { return s.name == "RUNNING" || s.name == "COMPLETING" }) {
		return state{}, false
	}
	return states[0], states[0].reason != "None"
}

// awaitFiles gives the shared folder time to show how each task ended.
func (a *array) awaitFiles(ctx context.Context, say func(format string, args ...any)) error {
	unexplained := func(task int) bool {
		_, err := os.Stat(failureMark(a.Dir, fmt.Sprint(task)))
		return err != nil
	}
	start := time.Now()
	for pause := firstPoll; slices.ContainsFunc(a.waiting, unexplained) && time.Since(start) < folderLag; pause = min(2*pause, worthMention) {
		if time.Since(start) >= worthMention {
			say("The job has ended; waiting up to %v for the shared folder to show its results.", folderLag)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		a.update()
	}
	return nil
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
