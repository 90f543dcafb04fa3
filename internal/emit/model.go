package emit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/internal/portable"
)

// The families that the code here names.
const (
	Gaussian = "gaussian"
	Linear   = "linear"
	Logistic = "logistic"
	Poisson  = "poisson"
)

// Model is a coreset and the model that it was chosen for. Every prior is
// normal with mean zero.
type Model struct {
	Family string
	// Precision, if set, is that of the joint prior of the coefficients and then any cut
	// points. PriorScale is the standard deviation of every other parameter's.
	Precision  *mat.Dense
	PriorScale float64
	// Change, if set, says that X is a basis of the coded columns, and takes its
	// coefficients and cut points, which the prior is for, to theirs.
	Change *mat.Dense
	// NoiseScales holds one σ for Linear, one for each column for Gaussian, and none otherwise.
	NoiseScales []float64
	// FitsNoise makes that σ a parameter, but for base R, which keeps it as known.
	FitsNoise bool
	// DegreesOfFreedom serves Student's t.
	DegreesOfFreedom float64
	// Coefficients describes each column of X, the intercept included.
	Coefficients []Coding
	// Response describes Y. For Logistic, its Level is the value that is coded as 1.
	Response Coding
	// X holds the coreset's rows of the design matrix, or for Gaussian of the coded data.
	X *mat.Dense
	// Y is the coded response of each row; Gaussian has none.
	Y []float64
	// Classes, if set, labels the values of Y from 0. Trials serves a binomial model.
	Classes []string
	Trials  []float64
	Varying []Grouping
	// Offset, if set, is added to each row's linear predictor.
	Offset []float64
	// Weights multiplies each row's log-likelihood.
	Weights []float64
}

// Grouping is a column whose levels each have an intercept.
type Grouping struct {
	Column string
	Labels []string
	// Levels has each row's, numbered from 0.
	Levels []float64
}

// Coding says how numbers were made from a column of the user's table.
type Coding struct {
	// Name labels a coefficient in output.
	Name string
	// Column is the table's column. It is empty for the intercept.
	Column string
	// Level, if set, is the value of Column that is coded as 1; any other is 0.
	Level string
	// Centre and Scale give (value − Centre)/Scale. A Scale of zero means 1.
	Centre, Scale float64
}

func (m Model) validate() error {
	if m.X == nil || m.X.IsEmpty() {
		return errors.New("the model has no rows")
	}
	rows, columns := m.X.Dims()
	responses, offsets, scales := rows, 0, 0
	if len(m.Offset) > 0 {
		offsets = rows
	}
	switch m.Family {
	case Gaussian:
		responses, offsets, scales = 0, 0, columns
	case Linear:
		scales = 1
	}
	if len(m.Coefficients) != columns {
		return fmt.Errorf("%d coefficients are named for %d columns", len(m.Coefficients), columns)
	}
	for _, part := range []struct {
		name   string
		values []float64
		count  int
		rule   string
		obeys  func(float64) bool
	}{
		{"prior scale", []float64{m.PriorScale}, 1, "positive and finite", positive},
		{"noise scale", m.NoiseScales, scales, "positive and finite", positive},
		{"weight", m.Weights, rows, "finite and not negative", func(w float64) bool { return w == 0 || positive(w) }},
		{"response", m.Y, responses, "finite", portable.Finite},
		{"offset", m.Offset, offsets, "finite", portable.Finite},
		{"design value", mat.DenseCopyOf(m.X).RawMatrix().Data, rows * columns, "finite", portable.Finite},
	} {
		if len(part.values) != part.count {
			return fmt.Errorf("this %s model needs %d %ss, not %d", m.Family, part.count, part.name, len(part.values))
		}
		if i := slices.IndexFunc(part.values, func(v float64) bool { return !part.obeys(v) }); i >= 0 {
			return fmt.Errorf("a %s must be %s, not %g", part.name, part.rule, part.values[i])
		}
	}
	return m.validateResponse()
}

func (m Model) validateResponse() error {
	for _, y := range slices.Concat(m.Y, m.Trials) {
		if m.Family == Logistic && y != 0 && y != 1 {
			return fmt.Errorf("a logistic response must be 0 or 1, not %g", y)
		}
		// Stan's integers have 32 bits.
		if families[m.Family].StanY == counts && (y < 0 || y > math.MaxInt32 || y != math.Trunc(y)) {
			return fmt.Errorf("a count must be a whole number from 0 to %d, not %g", math.MaxInt32, y)
		}
	}
	return nil
}

func positive(v float64) bool { return v > 0 && portable.Finite(v) }
