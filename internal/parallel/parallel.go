// Package parallel shares numbered jobs among goroutines.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Do starts the jobs 0 … jobs−1 in order, on workers of which the caller is number 0. It starts
// no more after an error or the end of the context, and returns the context's error or else the
// earliest job's. A panic in a job resurfaces in the caller, with the job's stack.
func Do(ctx context.Context, workers, jobs int, do func(worker, job int) error) error {
	p := &pool{jobs: jobs, do: do}
	for worker := 1; worker < min(workers, jobs); worker++ {
		p.helpers.Go(func() { p.work(ctx, worker) })
	}
	p.work(ctx, 0)
	p.helpers.Wait()
	if report := p.crash.Load(); report != nil {
		panic(*report)
	}
	return cmp.Or(ctx.Err(), p.err)
}

type pool struct {
	jobs    int
	do      func(worker, job int) error
	next    atomic.Int64
	helpers sync.WaitGroup
	crash   atomic.Pointer[string]

	mutex  sync.Mutex
	failed int // the job that gave err
	err    error
}

func (p *pool) work(ctx context.Context, worker int) {
	defer func() {
		if cause := recover(); cause != nil {
			p.crash.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
		}
	}()
	for ctx.Err() == nil {
		job := int(p.next.Add(1)) - 1
		if job >= p.jobs {
			return
		}
		if err := p.do(worker, job); err != nil {
			p.fail(job, err)
		}
	}
}

func (p *pool) fail(job int, err error) {
	p.next.Store(int64(p.jobs)) // No job is left to start.
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.err == nil || job < p.failed {
		p.failed, p.err = job, err
	}
}
