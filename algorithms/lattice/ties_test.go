package lattice

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGreedyBreaksTiesByCoordinateOrByOnePermutation(t *testing.T) {
	l, err := New(2, 2, 2, 2, 2, 2)
	if err != nil {
		t.Fatal(err)
	}
	// Every support is as near as any other to a uniform distribution.
	uniform, err := l.Uniform(0, 1, 2, 3, 4, 5)
	if err != nil {
		t.Fatal(err)
	}
	stream := func() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }
	for ties, want := range map[*rand.Rand][]int{nil: {0, 1, 2}, stream(): slices.Sorted(slices.Values(stream().Perm(6)[:3]))} {
		if got, err := ProjectGreedy(uniform.Function, 3, ties); err != nil || !slices.Equal(got.support, want) {
			t.Errorf("the support is %v, want %v: %v", got.support, want, err)
		}
	}
}
