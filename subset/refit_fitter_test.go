package subset_test

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// textbook is a family as the books give it. It shares no code with package model.
type textbook struct {
	// start has the first value of each extra parameter.
	sets  int
	start []float64
	// logLikelihood takes the linear predictors, and then the extra parameters.
	logLikelihood func(v []float64, y float64) float64
}

const binomialTrials = 6

func expit(t float64) float64 { return 1 / (1 + math.Exp(-t)) }

func logExpit(t float64) float64 { return min(t, 0) - math.Log1p(math.Exp(-math.Abs(t))) }

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

var textbooks = map[string]textbook{
	"linear": {1, []float64{1}, func(v []float64, y float64) float64 {
		return distuv.Normal{Mu: v[0], Sigma: math.Exp(v[1])}.LogProb(y)
	}},
	"student": {1, []float64{1}, func(v []float64, y float64) float64 {
		return -v[1] - 2.5*math.Log1p(math.Pow((y-v[0])/math.Exp(v[1]), 2)/4)
	}},
	"gamma": {1, []float64{0}, func(v []float64, y float64) float64 {
		return distuv.Gamma{Alpha: math.Exp(v[1]), Beta: math.Exp(v[1] - v[0])}.LogProb(y)
	}},
	"logistic": {1, nil, func(v []float64, y float64) float64 { return logExpit((2*y - 1) * v[0]) }},
	"binomial": {1, nil, func(v []float64, y float64) float64 { return y*logExpit(v[0]) + (binomialTrials-y)*logExpit(-v[0]) }},
	"poisson":  {1, nil, func(v []float64, y float64) float64 { return y*v[0] - math.Exp(v[0]) }},
	"negative-binomial": {1, []float64{0}, func(v []float64, y float64) float64 {
		shape := math.Exp(v[1])
		return logGamma(y+shape) - logGamma(shape) + y*logExpit(v[0]-v[1]) + shape*logExpit(v[1]-v[0])
	}},
	"ordinal": {1, []float64{-1, 1}, func(v []float64, y float64) float64 {
		if y == 1 {
			return math.Log(expit(v[2]-v[0]) - expit(v[1]-v[0]))
		}
		return logExpit((y - 1) * (v[0] - v[1+int(y)/2]))
	}},
	"multinomial": {2, nil, func(v []float64, y float64) float64 {
		etas := []float64{0, v[0], v[1]}
		return etas[int(y)] - floats.LogSumExp(etas)
	}},
}

// refitter fits a weighted regression by Newton's method on finite differences, with x = Q·R in the basis Q.
type refitter struct {
	textbook
	y []float64
	q *mat.Dense
	// toOwn takes parameters in that basis to those of x.
	toOwn *mat.Dense
}

func newRefitter(family string, x *mat.Dense, y []float64) refitter {
	f := refitter{textbook: textbooks[family], y: y, q: new(mat.Dense)}
	n, p := x.Dims()
	var qr mat.QR
	var r, inverse mat.Dense
	qr.Factorize(x)
	qr.RTo(&r)
	_ = inverse.Inverse(r.Slice(0, p, 0, p))
	inverse.Scale(math.Sqrt(float64(n)), &inverse)
	f.q.Mul(x, &inverse)
	all := f.sets*p + len(f.start)
	f.toOwn = mat.NewDense(all, all, nil)
	for j := range all {
		f.toOwn.Set(j, j, 1)
	}
	for a := range f.sets {
		f.toOwn.Slice(a*p, (a+1)*p, a*p, (a+1)*p).(*mat.Dense).Copy(&inverse)
	}
	return f
}

// predictors returns the matrix that takes the parameters to a row's predictors.
func (f refitter) predictors(row int) *mat.Dense {
	_, p := f.q.Dims()
	a := mat.NewDense(f.sets+len(f.start), f.sets*p+len(f.start), nil)
	for set := range f.sets {
		copy(a.RawRowView(set)[set*p:], f.q.RawRowView(row))
	}
	for j := range f.start {
		a.Set(f.sets+j, f.sets*p+j, 1)
	}
	return a
}

func times(a mat.Matrix, v []float64) []float64 {
	var product mat.VecDense
	product.MulVec(a, mat.NewVecDense(len(v), v))
	return product.RawVector().Data
}

// fit returns the mode and the covariance, for x's own columns. The coefficients have independent priors of one scale.
func (f refitter) fit(rows []int, weights []float64, priorScale float64) (mode []float64, covariance *mat.Dense) {
	all, _ := f.toOwn.Dims()
	coefficients := f.toOwn.Slice(0, all-len(f.start), 0, all)
	var prior mat.SymDense
	prior.SymOuterK(1/(priorScale*priorScale), coefficients.T())
	predictors := make([]*mat.Dense, len(rows))
	for i, row := range rows {
		predictors[i] = f.predictors(row)
	}
	value := func(theta []float64) float64 {
		total := -floats.Dot(theta, times(&prior, theta)) / 2
		for i, row := range rows {
			total += weights[i] * f.logLikelihood(times(predictors[i], theta), f.y[row])
		}
		return total
	}
	theta := append(make([]float64, all-len(f.start)), f.start...)
	var precision *mat.Dense
	for range 200 {
		gradient := floats.ScaleTo(make([]float64, all), -1, times(&prior, theta))
		precision = mat.DenseCopyOf(&prior)
		for i, row := range rows {
			f.addDerivatives(gradient, precision, predictors[i], theta, weights[i], f.y[row])
		}
		next, now := theta, value(theta)
		for damping := 1e-9; damping < 1e9; damping *= 4 {
			damped := mat.NewSymDense(all, slices.Clone(precision.RawMatrix().Data))
			for j := range all {
				damped.SetSym(j, j, damped.At(j, j)+damping)
			}
			var cholesky mat.Cholesky
			var step mat.VecDense
			if cholesky.Factorize(damped) {
				_ = cholesky.SolveVecTo(&step, mat.NewVecDense(all, gradient))
				if next = floats.AddTo(make([]float64, all), theta, step.RawVector().Data); value(next) >= now {
					break
				}
			}
		}
		if theta = next; value(theta)-now < 1e-6 {
			break
		}
	}
	var inverse mat.Dense
	_ = inverse.Inverse(precision)
	covariance = new(mat.Dense)
	covariance.Product(f.toOwn, &inverse, f.toOwn.T())
	return times(f.toOwn, theta), covariance
}

func (f refitter) addDerivatives(gradient []float64, precision, predictors *mat.Dense, theta []float64, weight, y float64) {
	v := times(predictors, theta)
	own := func(v []float64) float64 { return weight * f.logLikelihood(v, y) }
	settings := &fd.Settings{Formula: fd.Central, Step: 1e-3}
	floats.Add(gradient, times(predictors.T(), fd.Gradient(nil, own, v, settings)))
	var hessian mat.SymDense
	fd.Hessian(&hessian, own, v, settings)
	for a := range v {
		for b := range v {
			for j, entry := range predictors.RawRowView(a) {
				floats.AddScaled(precision.RawRowView(j), -entry*hessian.At(a, b), predictors.RawRowView(b))
			}
		}
	}
}
