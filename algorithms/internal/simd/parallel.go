package simd

import (
	"context"
	"runtime"

	"github.com/pith/pith/internal/parallel"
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
	// Nothing here can fail.
	_ = parallel.Do(context.Background(), runtime.GOMAXPROCS(0), blocks, func(_, b int) error {
		work(b*block, min(n, (b+1)*block))
		return nil
	})
}

// BlockRows returns how many rows of the given length are worth a thread's waking.
func BlockRows(cols int) int {
	const entries = 1 << 18
	return max(4, entries/max(cols, 1)) &^ 3
}
