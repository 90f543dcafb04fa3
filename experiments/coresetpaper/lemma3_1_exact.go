package coresetpaper

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/pith/pith/algorithms/nnls"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/experiments/internal/numeric"
	"github.com/pith/pith/internal/indices"
	"github.com/pith/pith/internal/portable"
)

// supportFit is the best fit with non-negative weights on one support.
type supportFit struct {
	support []int
	weights sparse.Weights
	misfit  float64
}

// fitEverySupport solves NNLS on every set of at most k points, the empty one first.
func fitEverySupport(ctx context.Context, x *mat.Dense, y []float64, k int) ([]supportFit, error) {
	n, cols := x.Dims()
	fits := []supportFit{{misfit: portable.Norm(y)}}
	for size := 1; size <= k; size++ {
		rows := mat.NewDense(size, cols, nil)
		for _, support := range combin.Combinations(n, size) {
			for i, point := range support {
				rows.SetRow(i, x.RawRowView(point))
			}
			values, err := nnls.Solve(ctx, rows, y)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			w := sparse.Weights{Points: support, Values: values}.Compact()
			fits = append(fits, supportFit{support, w, numeric.Misfit(x, w, y)})
		}
	}
	return fits, nil
}

func allowedFits(fits []supportFit, allows func([]int) bool) []supportFit {
	return slices.DeleteFunc(slices.Clone(fits), func(fit supportFit) bool { return !allows(fit.support) })
}

// closestFit returns the first fit of least error.
func closestFit(fits []supportFit) supportFit {
	return slices.MinFunc(fits, func(a, b supportFit) int { return cmp.Compare(a.misfit, b.misfit) })
}

// nearestByEnumeration returns the distance from v to the non-negative vectors on any of the supports.
func nearestByEnumeration(v []float64, allowed []supportFit) float64 {
	maxKept := 0.0
	for _, fit := range allowed {
		kept := 0.0
		for _, point := range fit.support {
			kept += float64(max(v[point], 0) * v[point])
		}
		maxKept = max(maxKept, kept)
	}
	return math.Sqrt(max(portable.Dot(v, v)-maxKept, 0))
}

// greedyProjection visits the entries by falling rank, keeps each that leaves the
// set allowed, and then clears the negative ones.
func greedyProjection(v []float64, rank func(float64) float64, allows func([]int) bool) sparse.Weights {
	order := indices.Ordered(len(v), func(a, b int) int { return cmp.Compare(rank(v[b]), rank(v[a])) })
	var kept []int
	w := make([]float64, len(v))
	for _, point := range order {
		if grown := append(slices.Clone(kept), point); allows(grown) {
			kept, w[point] = grown, max(v[point], 0)
		}
	}
	return sparse.FromDense(w)
}

func rankByValue(v float64) float64  { return v }
func rankBySquare(v float64) float64 { return v * v }
