package simd

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Parallel calls work(low, high) on all cores for consecutive blocks of 0 … n−1.
// The blocks depend on n and block alone, never on the number of threads. A
// panic in work resurfaces in the caller.
func Parallel(n, block int, work func(low, high int)) {
	blocks := (n + block - 1) / block
	if blocks <= 1 {
		if n > 0 {
			work(0, n)
		}
		return
	}
	var (
		next    atomic.Int64
		helpers sync.WaitGroup
		fault   atomic.Pointer[func()]
	)
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				fault.Store(new(func() { panic(cause) }))
			}
		}()
		for b := int(next.Add(1)) - 1; b < blocks; b = int(next.Add(1)) - 1 {
			work(b*block, min(n, (b+1)*block))
		}
	}
	for range min(runtime.GOMAXPROCS(0), blocks) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
	if repanic := fault.Load(); repanic != nil {
		(*repanic)()
	}
}

// BlockRows returns how many rows of the given length are worth a thread's waking.
func BlockRows(cols int) int {
	const entries = 1 << 18
	return max(4, entries/max(cols, 1)) &^ 3
}
