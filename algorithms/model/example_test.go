package model_test

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
)

// Two weighted rows can stand for six: the counts 1 and 5, at weights 4.5 and
// 1.5, have the same number and total.
func Example() {
	ctx := context.Background()
	intercept := mat.NewDense(6, 1, []float64{1, 1, 1, 1, 1, 1})
	poisson, err := model.LookupFamily("poisson")
	if err != nil {
		panic(err)
	}
	m, err := poisson.New(model.InMemory(intercept, []float64{1, 0, 2, 5, 3, 1}), model.Options{PriorScale: 10})
	if err != nil {
		panic(err)
	}
	full, err := model.Fit(ctx, m, model.AllRows(6))
	if err != nil {
		panic(err)
	}
	small, err := model.Fit(ctx, m, sparse.Weights{Points: []int{0, 3}, Values: []float64{4.5, 1.5}})
	if err != nil {
		panic(err)
	}
	kl, err := model.SymmetricKL(full, small)
	if err != nil {
		panic(err)
	}
	fmt.Printf("log-rate %.2f ± %.2f, symmetric KL %.9f\n", full.Mode()[0], full.StdDevs()[0], kl)
	// Output: log-rate 0.69 ± 0.29, symmetric KL 0.000000000
}
