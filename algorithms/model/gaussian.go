package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
)

var gaussianFamily = Family{Name: "gaussian", Response: NoResponse, noisy: true, build: newGaussian}

// Gaussian is the [Model] in which each row is a mean θ plus normal noise that
// is independent between columns. It keeps the data that it is given, which must
// not change afterwards.
type Gaussian struct {
	data  Data
	noise []float64
	prior normalPrior
}

// GaussianMean returns the model x[i][j] ~ Normal(θ[j], σ[j]). Each σ[j] is
// [Options.NoiseScale], or if that is zero the standard deviation of its column.
func GaussianMean(x *mat.Dense, o Options) (*Gaussian, error) {
	return fromDense[*Gaussian](gaussianFamily, x, nil, o)
}

func newGaussian(d Data, o Options) (Model, error) {
	n, p := d.X.Dims()
	g := &Gaussian{d, slices.Repeat([]float64{o.NoiseScale}, p), o.prior()}
	if o.NoiseScale != 0 {
		return g, nil
	}
	w := o.noiseRows(n)
	if len(w.Points) < 2 {
		return nil, errors.New("estimating the noise takes at least two rows; give a noise scale")
	}
	var start batch
	start.read(d, w.Points[:1])
	mean, total, count := start.x.Row(0), floats.Sum(w.Values), float64(len(w.Points))
	first, _ := g.moments(mean, w)
	floats.AddScaled(mean, 1/total, first)
	_, second := g.moments(mean, w)
	for j, squares := range second {
		if g.noise[j] = math.Sqrt(squares / total * count / (count - 1)); g.noise[j] == 0 {
			return nil, fmt.Errorf("column %d is constant, so its noise cannot be estimated; give a noise scale", j+1)
		}
		if err := checkScale("noise", g.noise[j]); err != nil {
			return nil, fmt.Errorf("column %d: %w", j+1, err)
		}
	}
	return g, nil
}

// moments returns the weighted sums of x − θ and of its square, by column.
func (g *Gaussian) moments(theta []float64, w sparse.Weights) (first, second []float64) {
	const chunk = 1024
	p := len(theta)
	total := simd.Reduce(len(w.Points), chunk, 2*p, func(sum []float64, low, high int) {
		var b batch
		for ; low < high; low += chunk {
			b.read(g.data, w.Points[low:min(low+chunk, high)])
			for i := range b.x.Rows {
				for j, value := range b.x.Row(i) {
					gap := value - theta[j]
					sum[j] += w.Values[low+i] * gap
					sum[p+j] += w.Values[low+i] * gap * gap
				}
			}
		}
	})
	return total[:p], total[p:]
}

// NoiseScales returns each column's σ.
func (g *Gaussian) NoiseScales() []float64 { return slices.Clone(g.noise) }

// Dims implements [Model].
func (g *Gaussian) Dims() (rows, parameters int) { return g.data.X.Dims() }

// LogLikelihoods implements [Model].
func (g *Gaussian) LogLikelihoods(dst *mat.Dense, rows []int, draws *mat.Dense) {
	// With u and v a row and a draw in units of σ, the log-likelihood is u·v − ½‖v‖²
	// − ½‖u‖². Both are measured from the first draw, so that little cancels.
	if len(rows) == 0 {
		return
	}
	var b batch
	b.read(g.data, rows)
	theta, p := simd.View(draws), b.x.Cols
	standardise := func(dst, point []float64) (halfSquare float64) {
		floats.Div(floats.SubTo(dst, point, theta.Row(0)), g.noise)
		return simd.Dot(dst, dst) / 2
	}
	u, v := simd.NewMatrix(len(rows), p+2), simd.NewMatrix(theta.Rows, p+2)
	for i := range rows {
		to := u.Row(i)
		to[p], to[p+1] = 1, -standardise(to[:p], b.x.Row(i))
	}
	for s := range theta.Rows {
		to := v.Row(s)
		to[p], to[p+1] = -standardise(to[:p], theta.Row(s)), 1
	}
	var packed simd.Packed
	packed.PackTransposed(v)
	packed.Multiply(simd.View(dst), u, false)
}

// LogPosterior implements [Model].
func (g *Gaussian) LogPosterior(gradient []float64, curvature *mat.SymDense, theta []float64, weights sparse.Weights) (value float64) {
	first, second := g.moments(theta, weights)
	total := floats.Sum(weights.Values)
	curvature.Zero()
	for j, scale := range g.noise {
		variance := scale * scale
		value -= second[j] / variance / 2
		gradient[j] = first[j] / variance
		curvature.SetSym(j, j, total/variance)
	}
	return value + g.prior.add(gradient, curvature, theta, 0, len(theta))
}
