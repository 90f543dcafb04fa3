package prototype

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

func TestGradualThresholdingBeatsGreedy(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	x, labels := randomRows(rand.New(rand.NewPCG(1, 2)), 150, 4, 3)
	settings := KernelSettings{Gamma: 0.3, Labels: labels}
	in := newInstance(t, x, settings)
	sizes := []int{40, 15, 150}
	results := must(GradualThresholding(t.Context(), in.kernel, sizes, 3))
	runtime.GOMAXPROCS(1)
	for i, size := range sizes[:2] {
		got := results[i]
		near(t, "MMD²", got.MMD2, in.mmd2(got.Weights), 1e-9)
		order, _, err := Greedy(t.Context(), in.kernel, size)
		if greedy := in.mmd2(Even(order)); err != nil || got.MMD2 >= greedy || len(got.Weights.Points) > size {
			t.Errorf("size %d: %d prototypes with MMD² %g, and Greedy has %g (%v)", size, len(got.Weights.Points), got.MMD2, greedy, err)
		}
		// One size alone takes other arithmetic, here also on one thread.
		alone := must(GradualThresholding(t.Context(), in.kernel, []int{size}, 3))[0]
		if !slices.Equal(alone.Weights.Points, got.Weights.Points) {
			t.Errorf("size %d: got %v alone, but %v among others", size, alone.Weights.Points, got.Weights.Points)
		}
	}
	near(t, "MMD² of all rows", results[2].MMD2, 0, 1e-9)
}

func TestGradualThresholdingRefuses(t *testing.T) {
	x, _ := randomRows(rand.New(rand.NewPCG(1, 2)), 10, 2, 1)
	k := must(NewKernel(t.Context(), x, KernelSettings{Gamma: 1}))
	for _, sizes := range [][]int{nil, {0}, {2, 11}} {
		if _, err := GradualThresholding(t.Context(), k, sizes, 0); err == nil {
			t.Errorf("sizes %v were accepted", sizes)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := GradualThresholding(ctx, k, []int{2}, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
