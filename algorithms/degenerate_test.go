package algorithms_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/solver"
)

var degenerateSeeds = flag.Uint64("degenerate", 700, "how many degenerate problems to try")

// degenerateRows mixes ties, zero rows, repeated and nearly repeated rows, and wild lengths.
func degenerateRows(rng *rand.Rand, n, cols int) [][]float64 {
	rows, wild, whole := normalRows(rng.Uint64(), n, cols, 1), rng.IntN(3) == 0, rng.IntN(3) == 0
	for i, row := range rows {
		for j := 0; whole && j < cols; j++ {
			row[j] = math.Round(row[j] - 1)
		}
		switch rng.IntN(6) {
		case 0:
			clear(row)
		case 1:
			copy(row, rows[rng.IntN(i+1)])
			row[0] += float64(rng.IntN(2)) * math.Pow(10, -float64(rng.IntN(17)))
		}
		if wild {
			floats.Scale(math.Pow(10, float64(rng.IntN(13)-9)), row)
		}
	}
	return rows
}

func TestDegenerateProblemsGiveFeasibleWeights(t *testing.T) {
	const n = 16
	constraints := everyConstraint(t, n)
	kinds := slices.Sorted(maps.Keys(constraints))
	for seed := range *degenerateSeeds {
		rng := rand.New(rand.NewPCG(seed, 9))
		rows, kind := degenerateRows(rng, n, 1+rng.IntN(6)), kinds[rng.IntN(len(kinds))]
		for _, name := range algorithms.Names() {
			t.Run(fmt.Sprint(seed, " ", name), func(t *testing.T) {
				run := must(algorithms.Find(name)).Solve
				s := subject{t, name, run}
				p := s.problem(rows, nil, 1+int(seed%9))
				if seed%3 > 0 {
					p.Constraint = constraints[kind]
				}
				if seed%4 == 0 {
					p.Target = normalRows(seed, 1, len(rows[0]), 3)[0]
				}
				result, err := run(t.Context(), p, solver.Settings{Iterations: 25, Seed: seed})
				if err == nil {
					s.checkFeasible(p, result)
				} else if !strings.Contains(err.Error(), "cannot honour") {
					t.Errorf("%s: %v", kind, err)
				}
			})
		}
	}
}
