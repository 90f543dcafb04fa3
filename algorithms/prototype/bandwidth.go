package prototype

import (
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
)

// medianRows gives about a million pairs, which fix a median well and sort quickly.
const medianRows = 1500

// MedianSquaredDistance returns the median of ‖x − x′‖² over the pairs of rows
// that differ. A small multiple of its reciprocal is the usual γ. Beyond 1,500
// rows it is taken over a fixed pseudo-random sample of that many.
func MedianSquaredDistance(x *mat.Dense) (float64, error) {
	n, err := checkRows("the data", x)
	if err != nil {
		return 0, err
	}
	rows := rand.New(rand.NewPCG(0, 0)).Perm(n)[:min(n, medianRows)]
	distances := make([]float64, 0, len(rows)*(len(rows)-1)/2)
	difference := make([]float64, x.RawMatrix().Cols)
	for i, a := range rows {
		for _, b := range rows[:i] {
			floats.SubTo(difference, x.RawRowView(a), x.RawRowView(b))
			if d := kernel.Dot(difference, difference); d > 0 {
				distances = append(distances, d)
			}
		}
	}
	if len(distances) == 0 {
		return 0, errors.New("no two of the rows compared differ, so they give no bandwidth")
	}
	slices.Sort(distances)
	return (distances[(len(distances)-1)/2] + distances[len(distances)/2]) / 2, nil
}
