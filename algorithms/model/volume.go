package model

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/fault"
)

// logVolume is ½·log det D, where D is the precision of the varying intercepts. Laplace's
// method integrates them out by subtracting it from the log-posterior. It is held as a
// Taylor expansion in the other parameters, with the intercepts following their mode.
type logVolume struct {
	centre, slope []float64
	// curvature is in the last of those parameters, if that is a log scale or shape.
	curvature float64
}

func (v logVolume) at(theta []float64) (value float64) {
	gap := 0.0
	for j, slope := range v.slope {
		gap = theta[j] - v.centre[j]
		value += slope * gap
	}
	return value + v.curvature*gap*gap/2
}

// subtract takes the expansion from a log-posterior's derivatives, and returns the change in its value.
func (v logVolume) subtract(gradient []float64, curvature *mat.SymDense, theta []float64) float64 {
	if last := len(v.slope) - 1; last >= 0 {
		floats.Sub(gradient[:last+1], v.slope)
		gradient[last] -= v.curvature * (theta[last] - v.centre[last])
		curvature.SetSym(last, last, curvature.At(last, last)+v.curvature)
	}
	return -v.at(theta)
}

func (r *Regression) factoriseIntercepts(precision *mat.SymDense) (*mat.Cholesky, error) {
	var intercepts mat.Cholesky
	if !intercepts.Factorize(precision.SliceSym(r.firstLevel(0), precision.SymmetricDim())) {
		return nil, fault.Failure(errors.New("the precision of the varying intercepts is singular"))
	}
	return &intercepts, nil
}

// expandVolume takes a point at which the intercepts are at their mode.
func (r *Regression) expandVolume(ctx context.Context, weights sparse.Weights, theta []float64) (logVolume, error) {
	fixed, p := r.firstLevel(0), len(theta)
	precision := evaluate(ctx, r, theta, weights).curvature
	if err := ctx.Err(); err != nil {
		return logVolume{}, err
	}
	intercepts, err := r.factoriseIntercepts(precision)
	if err != nil {
		return logVolume{}, err
	}
	var covariance mat.SymDense
	_ = intercepts.InverseTo(&covariance) // Its error only warns of a large condition number.

	// When parameter j rises by 1, the intercepts' mode falls by row j of this.
	var follow mat.Dense
	follow.Mul(mat.DenseCopyOf(precision).Slice(0, fixed, fixed, p), &covariance)
	gradient := r.volumeGradient(ctx, weights, theta, &covariance)
	v := logVolume{centre: theta, slope: gradient[:fixed]}
	for j := range fixed {
		v.slope[j] -= floats.Dot(follow.RawRowView(j), gradient[fixed:])
	}
	if r.extrasEach != 1 {
		return v, ctx.Err()
	}
	difference := -2 * intercepts.LogDet()
	for _, step := range []float64{-differenceStep, differenceStep} {
		moved := slices.Clone(theta)
		moved[fixed-1] += step
		floats.AddScaled(moved[fixed:], -step, follow.RawRowView(fixed-1))
		if intercepts, err = r.factoriseIntercepts(evaluate(ctx, r, moved, weights).curvature); err != nil {
			return logVolume{}, err
		}
		difference += intercepts.LogDet()
	}
	// A negative curvature would leave the expansion without a peak.
	v.curvature = max(difference/2/(differenceStep*differenceStep), 0)
	return v, ctx.Err()
}

// volumeGradient returns ½·Σ w·v·∂h/∂θ, where v is the variance of the sum of a row's
// intercepts, and h = −∂²ℓ/∂η². Derivatives commute, so that is a second difference of
// the gradient, under the weights w·v, as all of the first grouping's intercepts move together.
func (r *Regression) volumeGradient(ctx context.Context, weights sparse.Weights, theta []float64, covariance *mat.SymDense) []float64 {
	fixed, rows := r.firstLevel(0), weights.Points
	levels := make([][]float64, len(r.data.Varying))
	for g, grouping := range r.data.Varying {
		levels[g] = readColumn(nil, grouping.Read, rows)
		floats.AddConst(float64(r.firstLevel(g)-fixed), levels[g])
	}
	scaled := sparse.Weights{Points: rows, Values: make([]float64, len(rows))}
	for i, weight := range weights.Values {
		for _, a := range levels {
			for _, b := range levels {
				scaled.Values[i] += weight * covariance.At(int(a[i]), int(b[i]))
			}
		}
	}
	// The step is a hundredth of the intercepts' typical deviation.
	step := math.Sqrt(floats.Sum(scaled.Values)/floats.Sum(weights.Values)) / 100
	total := make([]float64, len(theta))
	for i, coefficient := range []float64{1, -2, 1} {
		moved := slices.Clone(theta)
		floats.AddConst(float64(i-1)*step, moved[fixed:r.firstLevel(1)])
		gradient := r.sumStrips(ctx, moved, scaled, len(theta), r.addGradient)
		floats.AddScaled(total, -coefficient/(2*step*step), gradient)
	}
	return total
}
