package prototype_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/prototype"
)

// The start spends every prototype on one of three classes, and the swaps spread them out.
func ExampleSupervised() {
	ctx := context.Background()
	x := mat.NewDense(15, 1, []float64{0, 1, 2, 3, 4, 20, 21, 22, 23, 24, 40, 41, 42, 43, 44})
	labels := []int{0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2}
	set, err := prototype.NewTrainingSet(ctx, x, labels, prototype.TrainingSettings{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := prototype.Supervised(ctx, set, 3, prototype.SupervisedSettings{Start: []int{0, 1, 2}})
	if err != nil {
		log.Fatal(err)
	}
	for _, point := range result.Points {
		fmt.Println("class", labels[point])
	}
	// Output:
	// class 0
	// class 1
	// class 2
}
