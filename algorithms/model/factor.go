package model

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/internal/fault"
)

// resolution is the least share of a diagonal entry that a pivot must keep to be
// more than rounding.
const resolution = 1e-15

// factor is a positive definite matrix with its Cholesky factor: matrix = UᵀU.
type factor struct {
	matrix *mat.SymDense
	upper  blas64.Triangular
	// damping is the share by which the diagonal had to be raised.
	damping float64
}

// factorise raises the diagonal of a until it is positive definite beyond rounding.
func factorise(a *mat.SymDense) (factor, error) {
	p := a.SymmetricDim()
	damped := mat.NewSymDense(p, nil)
	damped.CopySym(a)
	for damping := 0.0; damping < 1e30; damping = max(4*damping, resolution) {
		for j := range p {
			size := math.Abs(a.At(j, j))
			if size == 0 {
				size = 1
			}
			damped.SetSym(j, j, a.At(j, j)+damping*size)
		}
		var cholesky mat.Cholesky
		if !cholesky.Factorize(damped) {
			continue
		}
		var upper mat.TriDense
		cholesky.UTo(&upper)
		resolved := true
		for j := range p {
			resolved = resolved && upper.At(j, j)*upper.At(j, j) > resolution*damped.At(j, j)
		}
		if resolved {
			return factor{damped, upper.RawTriangular(), damping}, nil
		}
	}
	return factor{}, fault.Failure(errors.New("the curvature of the log-posterior overflows; rescale the data"))
}

func vector(v []float64) blas64.Vector { return blas64.Vector{N: len(v), Inc: 1, Data: v} }

// solve returns matrix⁻¹·b.
func (f factor) solve(b []float64) []float64 {
	x := slices.Clone(b)
	blas64.Trsv(blas.Trans, f.upper, vector(x))
	blas64.Trsv(blas.NoTrans, f.upper, vector(x))
	return x
}

// square returns vᵀ·matrix·v as a sum of squares.
func (f factor) square(v []float64) float64 {
	x := vector(slices.Clone(v))
	blas64.Trmv(blas.NoTrans, f.upper, x)
	return blas64.Dot(x, x)
}

// change returns the norm of U⁻ᵀ(other − matrix)V⁻¹, where V is the upper factor of right.
func (f factor) change(other *mat.SymDense, right factor) float64 {
	var gap mat.Dense
	gap.Sub(other, f.matrix)
	blas64.Trsm(blas.Left, blas.Trans, 1, f.upper, gap.RawMatrix())
	blas64.Trsm(blas.Right, blas.NoTrans, 1, right.upper, gap.RawMatrix())
	return gap.Norm(2)
}
