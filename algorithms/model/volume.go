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

// informed is a likelihood whose curvature in the linear predictor depends on the response.
// As in lme4, the volume takes its expectation, the Fisher information.
type informed interface {
	information(eta, logExtra float64) float64
}

// informations replaces the curvatures in a strip's linear predictor by the Fisher information.
func (r *Regression) informations(s *strip) []float64 {
	values := s.curvature[0][0]
	if l, differs := r.likelihood.(informed); differs {
		for i := range values {
			values[i] = l.information(s.eta[0][i], s.eta[1][i])
		}
	}
	return values
}

// interceptsOf lists the varying intercepts of a batch's row, counting from the first of all.
func (r *Regression) interceptsOf(dst []int, w *workspace, i int) []int {
	for g, levels := range w.levels {
		dst = append(dst, r.firstLevel(g)-r.firstLevel(0)+int(levels[i]))
	}
	return dst
}

// interceptPrecision returns the Cholesky factor of D.
func (r *Regression) interceptPrecision(ctx context.Context, weights sparse.Weights, theta []float64) (*mat.Cholesky, error) {
	fixed := r.firstLevel(0)
	count := len(theta) - fixed
	precision := mat.NewSymDense(count, r.sumStrips(ctx, theta, weights, count*count, func(sum []float64, w *workspace, first int, weights []float64) {
		var own []int
		for i, information := range r.informations(&w.strip) {
			own = r.interceptsOf(own[:0], w, first+i)
			for _, a := range own {
				for _, b := range own {
					sum[a*count+b] += weights[i] * information
				}
			}
		}
	}))
	for g, d := range r.deviations {
		normalPrior(math.Pow(d.Mode, -2)).add(make([]float64, count), precision, theta[fixed:], r.firstLevel(g)-fixed, r.firstLevel(g+1)-fixed)
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(precision) {
		return nil, fault.Failure(errors.New("the precision of the varying intercepts is singular"))
	}
	return &cholesky, ctx.Err()
}

// expandVolume takes a point at which the intercepts are at their mode.
func (r *Regression) expandVolume(ctx context.Context, weights sparse.Weights, theta []float64) (logVolume, error) {
	fixed, p := r.firstLevel(0), len(theta)
	intercepts, err := r.interceptPrecision(ctx, weights, theta)
	if err != nil {
		return logVolume{}, err
	}
	var covariance mat.SymDense
	_ = intercepts.InverseTo(&covariance) // Its error only warns of a large condition number.
	gradient := r.volumeGradient(ctx, weights, theta, &covariance)

	curvature := evaluate(ctx, r, theta, weights).curvature
	own, err := factorise(curvature.SliceSym(fixed, p).(*mat.SymDense))
	if err != nil {
		return logVolume{}, err
	}
	v := logVolume{centre: theta, slope: gradient[:fixed]}
	var follow []float64
	for j := range fixed {
		// When parameter j rises by 1, the intercepts' mode falls by this.
		follow = own.solve(mat.Row(nil, j, curvature)[fixed:])
		v.slope[j] -= floats.Dot(follow, gradient[fixed:])
	}
	if r.extrasEach != 1 {
		return v, ctx.Err()
	}
	difference := -2 * intercepts.LogDet()
	for _, step := range []float64{-differenceStep, differenceStep} {
		moved := slices.Clone(theta)
		moved[fixed-1] += step
		floats.AddScaled(moved[fixed:], -step, follow)
		if intercepts, err = r.interceptPrecision(ctx, weights, moved); err != nil {
			return logVolume{}, err
		}
		difference += intercepts.LogDet()
	}
	// A negative curvature would leave the expansion without a peak.
	v.curvature = max(difference/2/(differenceStep*differenceStep), 0)
	return v, ctx.Err()
}

// volumeGradient returns ½·Σ w·v·∂h/∂θ, where v is the variance of the sum of a row's
// intercepts, and h its information, whose derivatives are central differences.
func (r *Regression) volumeGradient(ctx context.Context, weights sparse.Weights, theta []float64, covariance *mat.SymDense) []float64 {
	const step = 1e-5
	return r.sumStrips(ctx, theta, weights, len(theta), func(sum []float64, w *workspace, first int, weights []float64) {
		s := &w.strip
		derivatives := make([][]float64, len(s.eta))
		for a, eta := range s.eta {
			derivatives[a] = make([]float64, len(eta))
			for _, side := range []float64{-1, 1} {
				floats.AddConst(side*step, eta)
				r.likelihood.expand(s)
				floats.AddScaled(derivatives[a], side/(2*step), r.informations(s))
				floats.AddConst(-side*step, eta)
			}
		}
		var own []int
		for i := range weights {
			variance := 0.0
			own = r.interceptsOf(own[:0], w, first+i)
			for _, a := range own {
				for _, b := range own {
					variance += covariance.At(a, b)
				}
			}
			for a := range derivatives {
				s.slope[a][i] = variance * derivatives[a][i] / 2
			}
		}
		r.addGradient(sum, w, first, weights)
	})
}
