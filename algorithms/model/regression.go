package model

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
)

// Regression is a generalised linear [Model] on a design matrix x. It adds no
// intercept and rescales nothing. It keeps the data that it is given, which must
// not change afterwards.
//
// Its parameters are a coefficient for each column of x, which a multinomial model
// has for each class but the first. Then come the link of the family's [Family.Extra]
// or an ordinal model's cut points, and then the varying intercepts.
type Regression struct {
	data          Data
	rows, columns int
	likelihood    likelihood
	// joint, if set, is the prior's precision in the first parameters. The other
	// coefficients and extra parameters each have the independent prior.
	joint *mat.SymDense
	prior normalPrior

	// sets counts the sets of coefficients, and so the linear predictors.
	sets int
	// extras holds the extra parameters' values at the start of a fit.
	extras []float64
	// A row's likelihood takes extrasEach of them, from firstExtra(y) on, or from 0 if that is nil.
	extrasEach int
	firstExtra func(y float64) int
	// pinned hides the extra parameters' derivatives, so that a fit leaves them alone.
	pinned bool
	// deviations has one for each grouping with varying intercepts.
	deviations []Deviation
	// volume stands for integrating those intercepts out, and is zero without them.
	volume logVolume
}

func newRegression(l likelihood, d Data, o Options) *Regression {
	rows, columns := d.X.Dims()
	deviations := slices.Repeat([]Deviation{{Mode: 1}}, len(d.Varying))
	return &Regression{data: d, rows: rows, columns: columns, likelihood: l, prior: o.prior(), sets: 1, deviations: deviations}
}

// withExtra gives the likelihood a second predictor, which is one more parameter.
func (r *Regression) withExtra(start float64) *Regression {
	r.extras, r.extrasEach = []float64{start}, 1
	return r
}

// regressionWithExtra builds the models of a family whose extra parameter starts where its link is zero.
func regressionWithExtra(l likelihood) func(Data, Options) (Model, error) {
	return func(d Data, o Options) (Model, error) { return newRegression(l, d, o).withExtra(0), nil }
}

// regressionOf builds the models of a family that has nothing but its likelihood.
func regressionOf(l likelihood) func(Data, Options) (Model, error) {
	return func(d Data, o Options) (Model, error) { return newRegression(l, d, o), nil }
}

// Dims implements [Model].
func (r *Regression) Dims() (rows, parameters int) { return r.rows, r.firstLevel(len(r.data.Varying)) }

// coefficients counts the parameters that come before the extra ones.
func (r *Regression) coefficients() int { return r.sets * r.columns }

// firstLevel returns the first parameter of a grouping's intercepts.
func (r *Regression) firstLevel(grouping int) int {
	first := r.coefficients() + len(r.extras)
	for _, g := range r.data.Varying[:grouping] {
		first += g.Levels
	}
	return first
}

// addend is a parameter that is added, as it is, to one of a row's predictors.
type addend struct{ parameter, predictor int }

// workspace holds the buffers of one call.
type workspace struct {
	batch
	strip   strip
	draws   simd.Packed
	gram    simd.Gram
	addends []addend
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// addendsOf lists the extra parameters and the varying intercepts of a batch's
// row, in ascending order, in storage that the next call reuses.
func (r *Regression) addendsOf(w *workspace, i int) []addend {
	w.addends = w.addends[:0]
	first := r.coefficients()
	if r.firstExtra != nil {
		first += r.firstExtra(w.y[i])
	}
	for j := range r.extrasEach {
		w.addends = append(w.addends, addend{first + j, r.sets + j})
	}
	for g, levels := range w.levels {
		w.addends = append(w.addends, addend{r.firstLevel(g) + int(levels[i]), 0})
	}
	return w.addends
}

// hasAddends reports whether there are any parameters but coefficients.
func (r *Regression) hasAddends() bool { return r.extrasEach+len(r.data.Varying) > 0 }

// sharesAddend reports whether all rows have the same one addend, such as log σ, which a strip takes at once.
func (r *Regression) sharesAddend() bool { return r.extrasEach == 1 && len(r.data.Varying) == 0 }

// expandStrip evaluates the likelihood and its derivatives for the rows first … last−1 of a batch.
func (r *Regression) expandStrip(w *workspace, first, last int, theta []float64) *strip {
	s := &w.strip
	s.reshape(r.sets+r.extrasEach, last-first)
	s.y, s.trials = w.y[first:last], w.trials[first:last]
	for a, eta := range s.eta {
		if a >= r.sets {
			clear(eta)
			continue
		}
		w.x.Slice(first, last).Dots(eta, theta[a*r.columns:(a+1)*r.columns])
		if r.data.Offset != nil {
			floats.Add(eta, w.offset[first:last])
		}
	}
	if r.sharesAddend() {
		floats.AddConst(theta[r.columns], s.eta[1])
	}
	for i := first; r.hasAddends() && !r.sharesAddend() && i < last; i++ {
		for _, e := range r.addendsOf(w, i) {
			s.eta[e.predictor][i-first] += theta[e.parameter]
		}
	}
	r.likelihood.expand(s)
	return s
}

// LogLikelihoods implements [Model].
func (r *Regression) LogLikelihoods(dst *mat.Dense, rows []int, draws *mat.Dense) {
	// So few rows of the product are still in the cache when they are transformed.
	const height = 24
	if len(rows) == 0 {
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.read(r.data, rows)
	out, theta := simd.View(dst), simd.View(draws)
	byParameter := simd.NewMatrix(theta.Cols-r.coefficients(), theta.Rows)
	simd.Transpose(byParameter, theta.Columns(r.coefficients(), theta.Cols))
	extras := make([][]float64, len(r.extras))
	for j := range extras {
		extras[j] = byParameter.Row(j)
	}
	logLikelihoods := r.likelihood.atDraws(extras, theta.Rows)

	// The first linear predictor is made in place, and any others beforehand.
	predictors, eta := []simd.Matrix{out}, make([][]float64, r.sets)
	for a := 1; a < r.sets; a++ {
		predictors = append(predictors, simd.NewMatrix(len(rows), theta.Rows))
		w.draws.PackTransposed(theta.Columns(a*r.columns, (a+1)*r.columns))
		w.draws.Multiply(predictors[a], w.x, false)
	}
	w.draws.PackTransposed(theta.Columns(0, r.columns))
	for low := 0; low < len(rows); low += height {
		high := min(low+height, len(rows))
		w.draws.Multiply(out.Slice(low, high), w.x.Slice(low, high), false)
		for i := low; i < high; i++ {
			for a := range eta {
				eta[a] = predictors[a].Row(i)
				if r.data.Offset != nil {
					floats.AddConst(w.offset[i], eta[a])
				}
			}
			for g, levels := range w.levels {
				floats.Add(eta[0], byParameter.Row(r.firstLevel(g)-r.coefficients()+int(levels[i])))
			}
			logLikelihoods(eta, w.y[i], w.trials[i])
		}
	}
}
