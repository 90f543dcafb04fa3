package frame

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/portable"
)

func check(p solver.Problem, s solver.Settings) error {
	if p.Vectors == nil || p.Vectors.IsEmpty() {
		return errors.New("the vectors have no rows")
	}
	n, cols := p.Vectors.Dims()
	switch {
	case p.Constraint == nil:
		return errors.New("the problem has no constraint")
	case p.Constraint.Len() != n:
		return fmt.Errorf("the constraint is on %d points, but there are %d rows", p.Constraint.Len(), n)
	case p.Target != nil && len(p.Target) != cols:
		return fmt.Errorf("the target has %d entries, but the rows have %d", len(p.Target), cols)
	case p.Groups != nil && len(p.Groups) != n:
		return fmt.Errorf("there are %d group labels for %d rows", len(p.Groups), n)
	case p.Groups != nil && (slices.Min(p.Groups) < 0 || slices.Max(p.Groups) >= max(n, 1<<16)):
		return fmt.Errorf("the group labels run from %d to %d, but must count up from 0", slices.Min(p.Groups), slices.Max(p.Groups))
	}
	if j := slices.IndexFunc(p.Target, notFinite); j >= 0 {
		return fmt.Errorf("the target has %g in column %d (counting from 1)", p.Target[j], j+1)
	}
	return CheckSettings(s)
}

// CheckSettings refuses a negative limit or tolerance.
func CheckSettings(s solver.Settings) error {
	if s.Iterations < 0 {
		return fmt.Errorf("the number of iterations is %d, but cannot be negative", s.Iterations)
	}
	if !(s.Tolerance >= 0) {
		return fmt.Errorf("the tolerance is %g, but must be zero or more", s.Tolerance)
	}
	return nil
}

func notFinite(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }

// Within these ranges no product that a method forms can overflow or vanish.
const (
	largestRow   = 0x1p40
	largestRatio = 1e50
)

// measure finds the rows' lengths and the default target, and works on a copy
// scaled by a power of two if the entries are extreme.
func (f *Frame) measure() error {
	f.Scale = 1
	longest := f.sweep()
	if !(longest >= 1/largestRow && longest <= largestRow) {
		var err error
		if f.Scale, err = f.rescale(); err != nil {
			return err
		}
		longest = f.sweep()
	}
	length := portable.Norm(f.Target)
	if longest > 0 && length != 0 && !(length <= longest*largestRatio && length >= longest/largestRatio) {
		return fmt.Errorf("the target and the rows differ in length by a factor above %g; rescale one of them", largestRatio)
	}
	rule := f.Constraint.Rule()
	if largest := slices.Max(append([]float64{rule.Floor}, rule.Totals...)); largest > largestRatio {
		return fmt.Errorf("a total or floor of %g is too large; the limit is %g", largest, largestRatio)
	}
	f.unit = length
	if length == 0 {
		f.unit = f.Scale
	}
	return nil
}

// sweep reads X once, and returns the length of the longest row.
func (f *Frame) sweep() float64 {
	x := f.X
	block := max(256, simd.BlockRows(x.Cols))
	f.Norms = make([]float64, x.Rows)
	sums := simd.NewMatrix((x.Rows+block-1)/block, x.Cols)
	simd.Parallel(x.Rows, block, func(low, high int) {
		ones := [4]float64{1, 1, 1, 1}
		for i := low; i < high; i += len(ones) {
			four := x.Slice(i, min(i+len(ones), high))
			four.AddAll(sums.Row(low/block), ones[:])
			for j := range four.Rows {
				f.Norms[i+j] = simd.Norm(four.Row(j))
			}
		}
	})
	if f.TargetIsSum {
		f.Target = make([]float64, x.Cols)
		sums.AddAll(f.Target, slices.Repeat([]float64{1}, sums.Rows))
	}
	f.Passes++
	return slices.Max(f.Norms)
}

func (f *Frame) rescale() (float64, error) {
	largest := 0.0
	for i := range f.X.Rows {
		row := f.X.Row(i)
		if j := slices.IndexFunc(row, notFinite); j >= 0 {
			return 0, fmt.Errorf("the vectors have %g in row %d, column %d (counting from 1)", row[j], i+1, j+1)
		}
		largest = max(largest, floats.Norm(row, math.Inf(1)))
	}
	if largest == 0 && !f.TargetIsSum {
		largest = floats.Norm(f.Target, math.Inf(1))
	}
	_, exponent := math.Frexp(largest)
	scale := math.Ldexp(1, -max(exponent, -1000))
	scaled := simd.NewMatrix(f.X.Rows, f.X.Cols)
	for i := range f.X.Rows {
		floats.ScaleTo(scaled.Row(i), scale, f.X.Row(i))
	}
	f.X = scaled
	if !f.TargetIsSum {
		f.Target = floats.ScaleTo(make([]float64, len(f.Target)), scale, f.Target)
	}
	return scale, nil
}
