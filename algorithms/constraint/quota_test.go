package constraint_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/algorithms/constraint"
)

func TestKnownQuotas(t *testing.T) {
	for _, c := range []struct {
		share      func([]int, int, int) ([]int, error)
		sizes      []int
		k, minimum int
		want       []int
	}{
		{constraint.Proportional, []int{995, 5}, 50, 0, []int{50, 0}},
		{constraint.Proportional, []int{995, 5}, 50, 1, []int{49, 1}},
		{constraint.Proportional, []int{6, 6, 2}, 10, 0, []int{4, 4, 2}},
		{constraint.Proportional, []int{6, 6, 2}, 11, 0, []int{5, 5, 1}},
		{constraint.Proportional, []int{98, 1, 1}, 10, 1, []int{8, 1, 1}},
		{constraint.Proportional, []int{90, 2, 8}, 20, 5, []int{13, 2, 5}},
		{constraint.Equal, []int{100, 2, 50}, 11, 0, []int{5, 2, 4}},
	} {
		if got, err := c.share(c.sizes, c.k, c.minimum); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("sizes %v, k %d, minimum %d: got %v, %v; want %v", c.sizes, c.k, c.minimum, got, err, c.want)
		}
	}
}

func TestQuotasMeetTheirSizeOrNameTheNearest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := ints(t, "sizes", rapid.IntRange(1, 6).Draw(t, "groups"), 0, 30)
		k, minimum := rapid.IntRange(0, 90).Draw(t, "k"), rapid.IntRange(0, 5).Draw(t, "minimum")
		for i, share := range []func([]int, int, int) ([]int, error){constraint.Proportional, constraint.Equal} {
			quotas, err := share(sizes, k, minimum)
			want := k
			if refusal, ok := errors.AsType[*constraint.SizeError](err); ok {
				want = refusal.Nearest
				quotas, err = share(sizes, want, minimum)
			}
			if err != nil {
				t.Fatal(err)
			}
			for g, quota := range quotas {
				want -= quota
				if quota > sizes[g] || quota < min(minimum, sizes[g]) || i == 1 && quota < min(sizes[g], slices.Max(quotas)-1) {
					t.Fatalf("rule %d gives %v", i, quotas)
				}
			}
			if want != 0 || i == 0 && minimum == 0 && !constraint.Balanced(quotas, sizes) {
				t.Fatalf("rule %d gives %v, which is unbalanced or misses the size by %d", i, quotas, want)
			}
		}
	})
}

func TestAHeavyGroupLeavesTheOthersTheirMinimum(t *testing.T) {
	got, err := constraint.ProportionalTo([]float64{1000, 1, 1, 1}, []int{5, 9, 9, 9}, 6, 1)
	if want := []int{3, 1, 1, 1}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestRandomQuotasAreValidOrRefusedWithReason(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 20000 {
		minimum, decades := rng.IntN(6), []float64{1, 8, 600}[rng.IntN(3)]
		var sizes []int
		var weights []float64
		least, most := 0, 0
		for range 1 + rng.IntN(25) {
			size := rng.IntN(1 << rng.IntN(10))
			sizes = append(sizes, size)
			weights = append(weights, math.Pow(10, decades*(rng.Float64()-0.5)))
			least += min(size, minimum)
			most += size
		}
		k := max(0, least-2+rng.IntN(1<<rng.IntN(10)))
		weighted := func(sizes []int, k, minimum int) ([]int, error) {
			return constraint.ProportionalTo(weights, sizes, k, minimum)
		}
		for rule, share := range []func([]int, int, int) ([]int, error){constraint.Proportional, constraint.Equal, weighted} {
			quotas, err := share(sizes, k, minimum)
			if refusal, ok := errors.AsType[*constraint.SizeError](err); ok && (k < least || k > most) && refusal.Nearest == min(max(k, least), most) {
				continue
			}
			total, valid := 0, err == nil
			for g, quota := range quotas {
				total += quota
				valid = valid && quota <= sizes[g] && quota >= min(sizes[g], minimum)
			}
			if !valid || total != k {
				t.Fatalf("rule %d, sizes %v, weights %v, k %d, minimum %d: got %v, %v", rule, sizes, weights, k, minimum, quotas, err)
			}
		}
	}
}

func TestBalancedComputesInIntegers(t *testing.T) {
	sizes := []int{930, 70}
	if !constraint.Balanced([]int{93, 7}, sizes) || constraint.Balanced([]int{92, 8}, sizes) || constraint.Balanced([]int{100, 0}, sizes) {
		t.Error("only 93 and 7 are balanced")
	}
}
