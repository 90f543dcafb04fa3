// Package progress carries word of long work from the methods to whoever waits
// for them, through the context that they already take.
package progress

import (
	"context"
	"sync/atomic"
)

// Listener hears that a share of a stage of some work is done. It may be called
// from several goroutines at once.
type Listener func(stage string, done float64)

type key struct{}

// With returns a context whose work reports to a listener, which may be nil.
func With(ctx context.Context, l Listener) context.Context { return context.WithValue(ctx, key{}, l) }

// Report tells the context's listener, if it has one, how much of a stage is done.
func Report(ctx context.Context, stage string, done float64) {
	if l, _ := ctx.Value(key{}).(Listener); l != nil {
		l(stage, min(done, 1))
	}
}

// Counter returns a function that adds to a stage's count, from any goroutine.
func Counter(ctx context.Context, stage string, total int) (add func(n int)) {
	var count atomic.Int64
	return func(n int) { Report(ctx, stage, float64(count.Add(int64(n)))/float64(total)) }
}

// Within returns a context whose stages are reported as parts of a larger task.
func Within(ctx context.Context, task string) context.Context {
	return With(ctx, func(stage string, done float64) { Report(ctx, task+": "+stage, done) })
}
