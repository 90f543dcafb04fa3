package exchange_test

import (
	"fmt"
	"testing"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/solver"
)

func BenchmarkSolve(b *testing.B) {
	for _, n := range []int{50_000, 500_000} {
		p := solver.Problem{Vectors: logLikelihoods(1, n, 300, 30), Constraint: must(constraint.Uniform(n, 100))}
		for _, method := range []string{"exchange", "omp"} {
			b.Run(fmt.Sprint(method, "/", n), func(b *testing.B) {
				var result solver.Result
				for b.Loop() {
					result = must(must(algorithms.Find(method)).Solve(b.Context(), p, solver.Settings{}))
				}
				b.ReportMetric(result.RelativeError, "error")
			})
		}
	}
}
