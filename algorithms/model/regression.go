package model

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/progress"
)

// likelihood is the distribution of a response y given its linear predictor η.
type likelihood interface {
	// sign is the factor by which logLikelihoods wants η multiplied.
	sign(y float64) float64
	// logLikelihoods replaces each signed η by the log-likelihood of y. It may
	// overwrite scratch, which is as long.
	logLikelihoods(eta, scratch []float64, y float64)
	// expand replaces each row's η by its log-likelihood, and sets the first
	// derivative in η and minus the second.
	expand(eta, slope, curvature, y []float64)
}

// Regression is a generalised linear [Model], with a coefficient for each column
// of a design matrix x. It adds no intercept and rescales nothing. It keeps the
// data that it is given, which must not change afterwards.
type Regression struct {
	data          Data
	rows, columns int
	likelihood    likelihood
	prior         normalPrior
	noise         float64
}

func newRegression(l likelihood, d Data, o Options) *Regression {
	rows, columns := d.X.Dims()
	return &Regression{data: d, rows: rows, columns: columns, likelihood: l, prior: o.prior()}
}

// regressionOf builds the models of a family that has nothing but its likelihood.
func regressionOf(l likelihood) func(Data, Options) (Model, error) {
	return func(d Data, o Options) (Model, error) { return newRegression(l, d, o), nil }
}

// NoiseScale returns the σ of a linear model, and zero for any other.
func (r *Regression) NoiseScale() float64 { return r.noise }

// Dims implements [Model].
func (r *Regression) Dims() (rows, parameters int) { return r.rows, r.columns }

// workspace holds the buffers of one call.
type workspace struct {
	batch
	draws   kernel.Packed[float64]
	gram    kernel.Gram
	scratch []float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// LogLikelihoods implements [Model].
func (r *Regression) LogLikelihoods(dst *mat.Dense, rows []int, draws *mat.Dense) {
	// So few rows of the product are still in the cache when they are transformed.
	const strip = 24
	if len(rows) == 0 {
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	out := kernel.View(dst)
	w.read(r.data, rows)
	w.draws.PackTransposed(kernel.View(draws))
	w.scratch = resize(w.scratch, out.Cols)
	for low := 0; low < len(rows); low += strip {
		high := min(low+strip, len(rows))
		for i := low; i < high; i++ {
			floats.Scale(r.likelihood.sign(w.y[i]), w.x.Row(i))
		}
		w.draws.Multiply(out.Slice(low, high), w.x.Slice(low, high), false)
		for i := low; i < high; i++ {
			if r.data.Offset != nil {
				floats.AddConst(r.likelihood.sign(w.y[i])*w.offset[i], out.Row(i))
			}
			r.likelihood.logLikelihoods(out.Row(i), w.scratch, w.y[i])
		}
	}
}

// The log-posterior is summed over strips of rows that fit the first-level
// cache, and the data are read several strips at a time.
const (
	stripRows = 120
	readRows  = 8 * stripRows
)

// LogPosterior implements [Model].
func (r *Regression) LogPosterior(gradient []float64, curvature *mat.SymDense, theta []float64, weights sparse.Weights) float64 {
	return r.logPosterior(context.Background(), gradient, curvature, theta, weights)
}

// logPosterior stops early if the context ends, and its results then mean nothing.
func (r *Regression) logPosterior(ctx context.Context, gradient []float64, curvature *mat.SymDense, theta []float64, weights sparse.Weights) float64 {
	p, count := r.columns, progress.Counter(ctx, "fitting the model", len(weights.Points))
	// A sum holds the value, the gradient and the curvature, in that order.
	total := kernel.Reduce(len(weights.Points), readRows, 1+p+p*p, func(sum []float64, low, high int) {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		for ; low < high && ctx.Err() == nil; low += readRows {
			end := min(low+readRows, high)
			count(end - low)
			w.read(r.data, weights.Points[low:end])
			for first := 0; first < end-low; first += stripRows {
				r.addStrip(sum, w, first, theta, weights.Values[low+first:min(low+first+stripRows, end)])
			}
		}
	})
	copy(gradient, total[1:1+p])
	curvature.CopySym(mat.NewSymDense(p, total[1+p:]))
	return total[0] + r.prior.add(gradient, curvature, theta)
}

// addStrip adds the rows of a batch from first on, one for each weight, to a sum.
func (r *Regression) addStrip(sum []float64, w *workspace, first int, theta, weights []float64) {
	n, p := len(weights), r.columns
	w.scratch = resize(w.scratch, 3*n)
	eta, slope, curvature := w.scratch[:n], w.scratch[n:2*n], w.scratch[2*n:]
	x := w.x.Slice(first, first+n)
	x.Dots(eta, theta)
	if r.data.Offset != nil {
		floats.Add(eta, w.offset[first:first+n])
	}
	r.likelihood.expand(eta, slope, curvature, w.y[first:first+n])
	floats.Mul(slope, weights)
	floats.Mul(curvature, weights)
	sum[0] += kernel.Dot(weights, eta)
	x.AddAll(sum[1:1+p], slope)
	w.gram.Add(sum[1+p:], x, curvature)
}
