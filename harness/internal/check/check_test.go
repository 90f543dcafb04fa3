package check

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/internal/arithmetic"
	"github.com/pith/pith/harness/internal/claim"
	"github.com/pith/pith/harness/internal/result"
)

func TestIndependentDrawsAreConsistent(t *testing.T) {
	const rows = 3000
	rng := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"normal":     rng.NormFloat64,
		"log-normal": func() float64 { return math.Exp(2 * rng.NormFloat64()) },
		"counts":     func() float64 { return float64(rng.IntN(4)) },
		"rare":       func() float64 { return math.Floor(rng.Float64() + 0.1) },
	} {
		for _, n := range []int{10, 20} {
			stored, rerun := make([]float64, n), make([]float64, n)
			for range rows {
				for i := range n {
					stored[i], rerun[i] = draw(), draw()
				}
				if !consistent(stored, rerun, 1, rows) {
					t.Errorf("%s: refused %v and %v", name, stored, rerun)
				}
			}
		}
	}
}

func TestConsistent(t *testing.T) {
	type row = []float64
	spread := row{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	for name, test := range map[string]struct {
		stored, rerun row
		want          bool
	}{
		"one trial, near":     {row{0.1}, row{0.102}, true},
		"one trial, far":      {row{0.2}, row{0.21}, false},
		"a quota":             {row{0.8, 0.8}, row{0.79, 0.79}, false},
		"rounding error":      {row{1e-17, 1e-17}, row{3e-16, 3e-16}, true},
		"every trial shifted": {spread, row{2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, false},
		"divergence":          {spread, row{1e2, 1e9, 1e3, 1e4, 1e5, 1e3, 1e2, 1e6, 1e4, 1e3}, false},
	} {
		if got := consistent(test.stored, test.rerun, 1, 3000); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestChangedVerdicts(t *testing.T) {
	left, right := harness.Series{Method: "left", Metric: "m"}, harness.Series{Method: "right", Metric: "m"}
	claims := []harness.Claim{{Name: "c", Left: left, Right: right}}
	// Right is the same throughout, and large enough to hide Left's moves from its own row.
	run := func(arithmetic string, differences ...float64) result.Result {
		table := result.NewTable(len(differences))
		for trial, d := range differences {
			table.Set(result.Key(left, 0), trial, 1000+d)
			table.Set(result.Key(right, 0), trial, 1000)
		}
		findings, err := claim.Test(claims, table)
		if err != nil {
			t.Fatal(err)
		}
		return result.Result{Manifest: result.Manifest{Arithmetic: arithmetic}, Table: table, Findings: findings}
	}
	holds := run("a", -1, -2, -1, -2, -1, -2)
	for name, test := range map[string]struct {
		rerun                result.Result
		passed, withinChance bool
	}{
		"in doubt by chance":     {run("b", -1, -2, -1, -2, 2, -2), true, true},
		"in doubt, effect moved": {run("b", 0.5, -0.5, 0.5, -0.5, 0.5, -0.5), false, false},
		"reversed":               {run("b", 2, 1, 2, 1, 3, 1), false, false},
		"same arithmetic":        {run("a", -1, -2, -1, -2, 2, -2), false, false},
	} {
		if r := Compare(holds, test.rerun, claims); r.Passed() != test.passed || len(r.Verdicts) != 1 || r.Verdicts[0].WithinChance != test.withinChance {
			t.Errorf("%s: got %+v", name, r)
		}
	}
	for fingerprint, passed := range map[string]bool{"a": true, arithmetic.Portable: false} {
		if Compare(run(fingerprint, -1, -2), run(fingerprint, -1, -2.000001), claims).Passed() != passed {
			t.Errorf("under %s arithmetic, a move in the last digit should pass: %v", fingerprint, passed)
		}
	}
}
