package model

import (
	"cmp"
	"math"
)

// UsualDegreesOfFreedom is the common choice for a robust regression.
const UsualDegreesOfFreedom = 4

var studentFamily = Family{
	Name: "student", Response: Continuous, Link: Identity, Extra: Parameter{Name: "sigma", Link: Log, IsScale: true},
	HasDegreesOfFreedom: true, build: newStudent,
	Code: Code{
		Stan: "student_t_lpdf(y[n] | nu, eta[n], sigma)",
		PyMC: `pm.StudentT.dist(nu=data["nu"], mu=eta, sigma=sigma)`, Brms: "student()",
	},
}

func newStudent(d Data, o Options) (Model, error) {
	scale, err := startingScale(d, o)
	if err != nil {
		return nil, err
	}
	return newRegression(student(cmp.Or(o.DegreesOfFreedom, UsualDegreesOfFreedom)), d, o).withExtra(math.Log(scale)), nil
}

// student is the degrees of freedom ν, and has the predictors μ and log σ. With
// z = (y − μ)/σ, the log-likelihood is −log σ − ½(ν + 1)·log(1 + z²/ν).
type student float64

func (f student) logLikelihood(z, logScale float64) float64 {
	return -logScale - (float64(f)+1)/2*math.Log1p(z*z/float64(f))
}

func (f student) atDraws(extras [][]float64, _ int) rowLikelihood {
	inverseScales := exps(-1, extras[0])
	return func(eta [][]float64, y, _ float64) {
		for s, mean := range eta[0] {
			eta[0][s] = f.logLikelihood((y-mean)*inverseScales[s], extras[0][s])
		}
	}
}

func (f student) expand(s *strip) {
	nu, logScale := float64(f), s.eta[1][0]
	scale := math.Exp(logScale)
	for i, mean := range s.eta[0] {
		z := (s.y[i] - mean) / scale
		// Both fall to zero for an outlier.
		weight, nearness := (nu+1)/(nu+z*z), nu/(nu+z*z)
		s.value[i] = f.logLikelihood(z, logScale)
		s.slope[0][i], s.slope[1][i] = weight*z/scale, weight*z*z-1
		s.curvature[0][0][i] = weight * (2*nearness - 1) / (scale * scale)
		s.curvature[1][0][i] = 2 * weight * nearness * z / scale
		s.curvature[1][1][i] = 2 * weight * nearness * z * z
	}
}

func (f student) information(_, logScale float64) float64 {
	return float64(f+1) / float64(f+3) * math.Exp(-2*logScale)
}
