// Package amp recovers a histogram from fewer random measurements than it has bins.
//
// It uses approximate message passing (AMP) with a heavy-tailed prior on the bins'
// probabilities, whose scale it takes from the measurements. Fitting the measurements
// as closely as possible overfits a histogram with many small bins. AMP instead
// treats the bins that it cannot resolve as noise.
package amp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/internal/portable"
)

const (
	// The noise level settles within burnIn iterations. The iterates then still
	// wander, so their average over the remaining ones is nearer the truth than the last.
	burnIn     = 10
	iterations = 30
	// headroom puts the prior's largest atom above the first, noisy estimate of the largest bin.
	headroom = 1.5
	// minVariance keeps the likelihood finite when the measurements are fitted exactly.
	minVariance = 1e-30
	// standardErrors is how far a moment of the matrix may be from that of a standard
	// normal. Chance alone goes so far less than once in a million.
	standardErrors = 8
	// scaleSlack also admits a mean square that is slightly off, as after rounding.
	scaleSlack = 0.05
)

// Estimate returns the posterior mean of a distribution p on n bins, given the m
// measurements y = Xᵀp. X has a row for each bin, and its entries must be
// independent with mean 0 and variance 1, as standard normal draws are. A matrix
// whose mean or mean square is far from that is refused; independence is not checked.
//
// The estimate is non-negative and dense, and sums only roughly to one. To keep k
// bins, project it onto the k-sparse simplex, as the example does. The prior's
// atoms are 23% apart, so even plentiful measurements leave a bin off by up to
// about a tenth of its value.
//
// With A = Xᵀ, from p = 1/n and z = 0, each iteration is
//
//	z ← y − Ap + bz
//	r ← p + Aᵀz/m, which is the truth plus normal noise of variance σ² = ‖z‖²/m²
//	p ← E[p | r] under the prior
//	b ← Σ Var[p | r] / (mσ²), the Onsager correction
//
// The result is the average of the later iterates.
func Estimate(ctx context.Context, x *mat.Dense, y []float64) ([]float64, error) {
	if err := check(x, y); err != nil {
		return nil, err
	}
	matrix := simd.View(x)
	bins, measurements := matrix.Rows, float64(matrix.Cols)

	noisy := make([]float64, bins)
	matrix.Pass(noisy, y)
	largest := headroom * slices.Max(noisy) / measurements
	if !(largest > 0) {
		return nil, errors.New("no bin's row is positively correlated with the measurements, so they are not those of a distribution")
	}
	prior := newPrior(bins, min(largest, 1))

	estimate := slices.Repeat([]float64{1 / float64(bins)}, bins)
	fit, residual := make([]float64, len(y)), make([]float64, len(y))
	average := make([]float64, bins)
	onsager := 0.0
	for iteration := range iterations {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(fit)
		matrix.AddAll(fit, estimate)
		for j := range residual {
			residual[j] = y[j] - fit[j] + float64(onsager*residual[j])
		}
		variance := max(portable.Dot(residual, residual)/(measurements*measurements), minVariance)

		matrix.Pass(noisy, residual)
		portable.AddScaledTo(noisy, estimate, 1/measurements, noisy)
		posteriorVariance := prior.denoise(estimate, noisy, variance)
		onsager = posteriorVariance / (measurements * variance)
		if iteration >= burnIn {
			portable.AddScaled(average, 1.0/(iterations-burnIn), estimate)
		}
	}
	return average, nil
}

func check(x *mat.Dense, y []float64) error {
	// The frame refuses shapes that do not match, and numbers that are not finite.
	checked, err := frame.Unconstrained(x, y)
	if err != nil {
		return err
	}
	rows, cols := x.Dims()
	count := float64(rows) * float64(cols)
	mean := mat.Sum(x) / count
	norm := portable.Norm(checked.Norms) / checked.Scale
	meanSquare := norm * norm / count
	// A standard normal has variance 1, and its square has variance 2.
	centred := math.Abs(mean) <= standardErrors*math.Sqrt(1/count)
	scaled := math.Abs(meanSquare-1) <= scaleSlack+float64(standardErrors*math.Sqrt(2/count))
	if !centred || !scaled {
		return fmt.Errorf("the matrix has mean %.3g and mean square %.3g, but AMP needs independent entries of mean 0 and variance 1", mean, meanSquare)
	}
	return nil
}
