package formula

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pith/pith/algorithms/design"
)

// Higher orders are numerically useless.
const mostDegree, mostBasisColumns = 20, 100

// variable returns the columns of a predictor: several for a basis, and otherwise one.
func (f *Frame) variable(e *Expr) (columns []design.Column, err error) {
	switch {
	case e.is(callExpr, "poly"):
		columns, err = f.poly(e)
	case e.is(callExpr, "ns", "bs"):
		columns, err = f.spline(e)
	default:
		c, err := f.Value(e)
		return []design.Column{c}, err
	}
	for i := range columns {
		columns[i].Name = fmt.Sprint(e.Label(), i+1)
	}
	return columns, err
}

// poly gives powers, or by default polynomials that are orthonormal over the sample.
func (f *Frame) poly(e *Expr) (columns []design.Column, err error) {
	args, err := match(e, "x", "degree", "raw")
	if err != nil {
		return nil, err
	}
	x, sample, errX := f.withSample(args[0])
	degree, errDegree := wholeNumber(args[1], 1, 1, mostDegree)
	raw, errRaw := wholeNumber(args[2], 0, 0, 1)
	if err := cmp.Or(errX, errDegree, errRaw); err != nil {
		return nil, err
	}
	if raw == 1 {
		for power := 1; power <= degree; power++ {
			columns = append(columns, x.Map(func(v float64) float64 { return math.Pow(v, float64(power)) }))
		}
		return columns, nil
	}
	distinct := map[float64]bool{}
	for _, value := range sample.All {
		if distinct[value] = true; len(distinct) > degree {
			return orthonormalPolynomials(x, sample, degree), nil
		}
	}
	return nil, e.errorf("the degree must be less than the number of distinct values, which is %d", len(distinct))
}

// orthonormalPolynomials uses the recurrence p[j+1] = (x − centre[j])·p[j] − squares[j]/squares[j−1]·p[j−1].
func orthonormalPolynomials(x, sample design.Column, degree int) (columns []design.Column) {
	mean, deviation := sample.Moments(nil)
	standardise := func(v float64) float64 { return (v - mean) / deviation }
	x, sample = x.Map(standardise), sample.Map(standardise)
	centres, squares := make([]float64, degree+1), make([]float64, degree+1)
	monic := func(order int, v float64) float64 {
		previous, current := 0.0, 1.0
		for j := range order {
			previous, current = current, (v-centres[j])*current-squares[j]/squares[max(j-1, 0)]*previous
		}
		return current
	}
	for order := range degree + 1 {
		for _, v := range sample.All {
			p := monic(order, v)
			squares[order] += p * p
			centres[order] += v * p * p
		}
		centres[order] /= squares[order]
		columns = append(columns, x.Map(func(v float64) float64 { return monic(order, v) / math.Sqrt(squares[order]) }))
	}
	return columns[1:]
}
