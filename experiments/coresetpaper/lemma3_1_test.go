package coresetpaper

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
)

func TestFamilyRulesAgreeWithTheLibrary(t *testing.T) {
	const n = 12
	rng := rand.New(rand.NewPCG(1, 2))
	for _, family := range constraintFamilies {
		for k := 2; k <= n/3; k++ {
			c, rule, err := family.draw(rng, n, k)
			if err != nil || c.Rank() != k {
				t.Fatalf("%s has no constraint of rank %d: %v", family.name, k, err)
			}
			refused := 0
			for size := 1; size <= k; size++ {
				for _, set := range combin.Combinations(n, size) {
					if rule(set) != c.Allows(set) {
						t.Fatalf("%s at k = %d: the definition says %t of %v, and the library does not", family.name, k, rule(set), set)
					}
					if !rule(set) {
						refused++
					}
				}
			}
			if (refused == 0) != (family.name == "uniform") {
				t.Errorf("%s at k = %d refuses %d sets", family.name, k, refused)
			}
		}
	}
}

func TestRankingBySquaresMissesTheProjection(t *testing.T) {
	v, one := []float64{-3, 1}, func(set []int) bool { return len(set) <= 1 }
	if got := greedyProjection(v, rankByValue, one).Dense(2); !slices.Equal(got, []float64{0, 1}) {
		t.Errorf("ranking by value gives %v", got)
	}
	if got := greedyProjection(v, rankBySquare, one).Dense(2); !slices.Equal(got, []float64{0, 0}) {
		t.Errorf("ranking by square gives %v", got)
	}
}

// With orthonormal points the optimum is the target's projection, here (0, 3, 3, 0).
func TestEnumerationBeatsGreedyUnderCrossingPartitions(t *testing.T) {
	v, ones := []float64{4, 3, 3, -5}, []int{1, 1}
	allows := func(set []int) bool {
		return withinCaps(set, []int{0, 0, 1, 1}, ones) && withinCaps(set, []int{0, 1, 0, 1}, ones)
	}
	fits, err := fitEverySupport(t.Context(), mat.DenseCopyOf(mat.NewDiagDense(4, []float64{1, 1, 1, 1})), v, 2)
	if err != nil {
		t.Fatal(err)
	}
	allowed := allowedFits(fits, allows)
	wantKnownValue(t, "the least error", closestFit(allowed).misfit, math.Sqrt(41))
	wantKnownValue(t, "the least distance", nearestByEnumeration(v, allowed), math.Sqrt(41))
	if got := greedyProjection(v, rankByValue, allows).Dense(4); !slices.Equal(got, []float64{4, 0, 0, 0}) {
		t.Errorf("greedy gives %v", got)
	}
}

func TestMatroidConstraintsNamesBadKeys(t *testing.T) {
	for want, p := range map[string]matroidParams{
		"size is 1":    {Points: 12, Features: 5, Size: 1, Iterations: 1, Projections: 1},
		"size is 5":    {Points: 12, Features: 5, Size: 5, Iterations: 1, Projections: 1},
		"points is 40": {Points: 40, Features: 5, Size: 4, Iterations: 1, Projections: 1},
	} {
		if err := p.validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
