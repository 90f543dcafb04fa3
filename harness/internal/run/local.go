package run

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// backlog is how many outcomes may wait while results are drawn and written.
const backlog = 64

// Local performs all of a plan's tasks on jobs goroutines.
func Local(ctx context.Context, plan Plan, jobs int) iter.Seq[Outcome] {
	return Pool(ctx, jobs, plan.Tasks(), plan.Perform)
}

// Pool shares tasks among jobs goroutines, and yields the outcomes as they come.
// It ends early if ctx is cancelled.
func Pool(ctx context.Context, jobs int, tasks iter.Seq[Task], perform func(context.Context, Task) Outcome) iter.Seq[Outcome] {
	return func(yield func(Outcome) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		outcomes := make(chan Outcome, backlog)
		go func() {
			defer close(outcomes)
			// Trials keep little and allocate much, so the collector would run all the time. It
			// counts this block as live, and so waits longer; untouched, the block takes no memory.
			defer runtime.KeepAlive(make([]byte, 128<<20))
			ForEach(ctx, jobs, tasks, func(task Task) { outcomes <- perform(ctx, task) })
		}()
		for outcome := range outcomes {
			// A trial that was cancelled may have recorded half-finished values.
			if ctx.Err() == nil && !yield(outcome) {
				cancel()
			}
		}
	}
}

// ForEach calls do for each task, on up to jobs goroutines. It starts no task once
// ctx is cancelled, and returns when those that it started have ended.
func ForEach[T any](ctx context.Context, jobs int, tasks iter.Seq[T], do func(T)) {
	queue := make(chan T)
	var workers sync.WaitGroup
	for task := range tasks {
		if ctx.Err() != nil {
			break
		}
		if jobs > 0 {
			jobs--
			workers.Go(func() {
				for task := range queue {
					if ctx.Err() == nil {
						do(task)
					}
				}
			})
		}
		queue <- task
	}
	close(queue)
	workers.Wait()
}
