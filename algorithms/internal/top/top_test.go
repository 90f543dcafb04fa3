package top

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTiesGoToTheLowerIndex(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		// Four values among up to 60 scores make many ties; those of 0 do not pass the bar.
		scores := make([]float64, rng.IntN(60))
		var ranked []int
		for i := range scores {
			scores[i] = float64(rng.IntN(4))
			if scores[i] > 0 {
				ranked = append(ranked, i)
			}
		}
		slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		k := 1 + rng.IntN(20)
		best := ranked[:min(k, len(ranked))]
		for name, pair := range map[string][2][]int{
			"Above":            {Above(scores, k, 0), slices.Sorted(slices.Values(best))},
			"Descending":       {Descending(scores, 0), ranked},
			"AppendDescending": {AppendDescending(nil, scores, k, 0), best},
		} {
			if !slices.Equal(pair[0], pair[1]) {
				t.Fatalf("%s of %v with k = %d is %v, want %v", name, scores, k, pair[0], pair[1])
			}
		}
	}
}
