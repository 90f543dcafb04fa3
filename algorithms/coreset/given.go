package coreset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/exp/stats"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
)

const (
	// minDraws leaves the held-out quarter of given draws enough for a variance.
	minDraws = 20
	// minDistinct leaves it two.
	minDistinct = 8
	// The effective number of draws is the median over this many random combinations of the rows.
	projections = 15
)

// givenDraws is a table of log-likelihoods, with a row for each draw, which stands in for a model.
type givenDraws struct {
	values *mat.Dense
	// distinct lists the draws that repeat no earlier one. A repeat among the
	// held-out draws would only be asked what the fit was told.
	distinct []int
}

func newGivenDraws(values *mat.Dense) (*givenDraws, error) {
	count, _ := values.Dims()
	if count < minDraws {
		return nil, fmt.Errorf("there are %d draws of the log-likelihood, but at least %d are needed", count, minDraws)
	}
	g, bySum := &givenDraws{values: values}, map[float64][]int{}
	for d := range count {
		draw := values.RawRowView(d)
		if row := slices.IndexFunc(draw, func(v float64) bool { return !(math.Abs(v) < 1e100) }); row >= 0 {
			return nil, fmt.Errorf("the log-likelihood of row %d at draw %d (counting from 1) is %g", row+1, d+1, draw[row])
		}
		sum := simd.Dot(draw, draw)
		if !slices.ContainsFunc(bySum[sum], func(other int) bool { return slices.Equal(draw, values.RawRowView(other)) }) {
			bySum[sum] = append(bySum[sum], d)
			g.distinct = append(g.distinct, d)
		}
	}
	if len(g.distinct) < minDistinct {
		return nil, fmt.Errorf("only %d of the %d draws of the log-likelihood differ, which is too few to fit or to judge a coreset", len(g.distinct), count)
	}
	return g, nil
}

func (g *givenDraws) rows() int { return g.values.RawMatrix().Cols }

// space returns that of at most count draws, evenly spaced among the fitted or the held-out ones.
func (g *givenDraws) space(count int, heldOut bool) drawSpace {
	split := len(g.distinct) - len(g.distinct)/4
	draws := g.distinct[:split]
	if heldOut {
		draws = g.distinct[split:]
	}
	count = min(count, len(draws))
	return drawSpace{count, func(dst *mat.Dense, rows []int) {
		out := dst.RawMatrix()
		for d := range count {
			values := g.values.RawRowView(draws[d*len(draws)/count])
			for i, row := range rows {
				out.Data[i*out.Stride+d] = values[row]
			}
		}
	}}
}

// effective estimates how many independent draws the distinct ones are worth.
func (g *givenDraws) effective(rng *rand.Rand) float64 {
	signs, series, sizes := make([]float64, g.rows()), make([]float64, len(g.distinct)), make([]float64, projections)
	for i := range sizes {
		for row := range signs {
			signs[row] = float64(2*rng.IntN(2) - 1)
		}
		simd.View(g.values).DotsOf(series, g.distinct, signs)
		sizes[i] = effectiveSize(series)
	}
	return stats.Median(sizes)
}

// totalVariance returns the variance of the weighted total of the log-likelihoods, and the most that is
// plausible for the posterior's own draws. At those it is about p/2 for p parameters, and draws that
// lie δ standard deviations away add δ². Two things estimate p, and the larger is taken: the sum of
// the rows' variances, as in WAIC, and the effective rank tr(C)²/tr(C²) of the rows' covariance C.
func (g *givenDraws) totalVariance(weights []float64, effectiveDraws float64) (variance, plausible float64) {
	values, count := simd.View(g.values), len(g.distinct)
	means := make([]float64, len(weights))
	values.AddRows(means, g.distinct, slices.Repeat([]float64{1 / float64(count)}, count))
	own, scaled, other := make([]float64, len(weights)), make([]float64, len(weights)), make([]float64, len(weights))
	var trace, traceOfSquare float64
	for s, d := range g.distinct {
		floats.MulTo(scaled, floats.SubTo(own, values.Row(d), means), weights)
		// For two independent draws x and y, the mean of (x·y)² is tr(C²).
		floats.SubTo(other, values.Row(g.distinct[(s+count/3)%count]), means)
		total, product := floats.Sum(scaled), simd.Dot(scaled, other)
		variance += total * total / float64(count-1)
		trace += simd.Dot(scaled, own) / float64(count-1)
		traceOfSquare += product * product / float64(count)
	}
	parameters := max(trace, trace*trace/max(traceOfSquare, math.SmallestNonzeroFloat64))
	// The allowances are for a prior's pull, and for the noise in a variance.
	return variance, (parameters + 1) * (1 + 4/math.Sqrt(effectiveDraws))
}

// effectiveSize is a series' length over its autocorrelation time, which sums
// pairs of autocorrelations for as long as they are positive (Geyer's rule).
func effectiveSize(series []float64) float64 {
	n := len(series)
	floats.AddConst(-floats.Sum(series)/float64(n), series)
	variance := simd.Dot(series, series)
	correlation := func(lag int) float64 { return simd.Dot(series[:n-lag], series[lag:]) / variance }
	time := -1.0
	for lag := 0; lag+1 < n; lag += 2 {
		pair := correlation(lag) + correlation(lag+1)
		if !(pair > 0) {
			break
		}
		time += 2 * pair
	}
	return float64(n) / max(time, 1)
}
