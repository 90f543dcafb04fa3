package amp_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/amp"
	"github.com/pith/pith/algorithms/constraint"
)

// A histogram of 1,000 bins is measured 100 times, and kept in three bins.
func ExampleEstimate() {
	const bins, measurements, size = 1000, 100, 3
	histogram := mat.NewVecDense(bins, nil)
	histogram.SetVec(7, 0.5)
	histogram.SetVec(300, 0.3)
	histogram.SetVec(851, 0.2)

	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(bins, measurements, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	var y mat.VecDense
	y.MulVec(x.T(), histogram)

	estimate, err := amp.Estimate(context.Background(), x, y.RawVector().Data)
	if err != nil {
		log.Fatal(err)
	}
	sparsity, err := constraint.Uniform(bins, size)
	if err != nil {
		log.Fatal(err)
	}
	simplex, err := sparsity.With(constraint.WeightRule{Totals: []float64{1}})
	if err != nil {
		log.Fatal(err)
	}
	kept, err := simplex.Project(estimate)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %.1f\n", kept.Points, kept.Values)
	// Output: [7 300 851] [0.5 0.3 0.2]
}
