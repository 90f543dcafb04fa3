package ours

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/experiments/internal/numeric"
)

// splitRegression is a regression with a binary response, in three parts that share no unit.
type splitRegression struct{ train, validation, test regression }

// split deals out the units at random, and deals again until each part has both
// responses in every group.
func (r regression) split(rng *rand.Rand, trainShare, validationShare float64) (splitRegression, error) {
	const deals = 100
	units := slices.Max(r.units) + 1
	cells := r.crossed()
	for range deals {
		places := rng.Perm(units)
		var rows [3][]int
		seen := make([]bool, len(rows)*len(cells.groupNames))
		for i, unit := range r.units {
			at := float64(places[unit]) / float64(units)
			part := int(numeric.Indicator(at >= trainShare) + numeric.Indicator(at >= trainShare+validationShare))
			rows[part] = append(rows[part], i)
			seen[part*len(cells.groupNames)+cells.groups[i]] = true
		}
		if !slices.Contains(seen, false) {
			return splitRegression{r.take(rows[0]), r.take(rows[1]), r.take(rows[2])}, nil
		}
	}
	return splitRegression{}, errors.New("train_share and validation_share leave a part too small to hold both responses of every group")
}

// crossed divides each group by the response. The predictors stay as they are.
func (r regression) crossed() regression {
	groups, names := make([]int, len(r.y)), []string(nil)
	for i, g := range r.groups {
		groups[i] = 2*g + int(r.y[i])
	}
	for _, name := range r.groupNames {
		names = append(names, name+", no", name+", yes")
	}
	r.groups, r.groupNames = groups, names
	return r
}

func (s splitRegression) crossed() splitRegression {
	return splitRegression{s.train.crossed(), s.validation.crossed(), s.test.crossed()}
}

// predict returns a row's logistic loss, and whether the likelier response is its own.
func (r regression) predict(row int, coefficients []float64) (loss float64, right bool) {
	margin := (2*r.y[row] - 1) * floats.Dot(r.x.RawRowView(row), coefficients)
	return max(-margin, 0) + math.Log1p(math.Exp(-math.Abs(margin))), margin > 0
}

// heldOutScore has means over all rows, and the worst of the groups' means.
type heldOutScore struct{ loss, worstLoss, accuracy, worstAccuracy float64 }

func (r regression) score(coefficients []float64) heldOutScore {
	losses, hits := make([]float64, len(r.groupNames)), make([]float64, len(r.groupNames))
	for i, g := range r.groups {
		loss, right := r.predict(i, coefficients)
		losses[g] += loss
		hits[g] += numeric.Indicator(right)
	}
	n := float64(len(r.y))
	s := heldOutScore{loss: floats.Sum(losses) / n, accuracy: floats.Sum(hits) / n, worstAccuracy: 1}
	for g, size := range r.groupSizes() {
		s.worstLoss = max(s.worstLoss, losses[g]/float64(size))
		s.worstAccuracy = min(s.worstAccuracy, hits[g]/float64(size))
	}
	return s
}
