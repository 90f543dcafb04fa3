package coreset

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
)

// ridgePenalty weighs the ridge penalty: it is the loss, in symmetric KL, of weights whose
// coefficient of variation within strata is 1, which would halve the effective size.
const ridgePenalty = 1e-3

// state is a coreset that keeps every promise, with its loss.
type state struct {
	// entries holds the row in each slot. The slots of a stratum are consecutive.
	entries []entry
	// spare is each stratum's total, less the floors of its rows.
	spare []float64
	// residual is target − Σ wφ, and misfit its squared length.
	residual []float64
	misfit   float64
	// variation is the squared coefficient of variation of the weights within strata.
	variation float64
}

func (s *state) loss() float64 { return s.misfit + ridgePenalty*s.variation }

func (s *state) weights() sparse.Weights {
	rows, weights := make([]int, len(s.entries)), make([]float64, len(s.entries))
	for i, e := range s.entries {
		rows[i], weights[i] = e.row, e.weight
	}
	return sparse.FromPairs(rows, weights)
}

// evaluate makes the entries' floors and totals exact, and measures the loss afresh.
// It scales what lies above the floors, so a small weight moves little.
func (s *search) evaluate(entries []entry) *state {
	at := &state{entries: entries, spare: make([]float64, len(s.strata))}
	weights := make([]float64, 0, len(entries))
	for g, stratum := range s.strata {
		own := entries[len(weights) : len(weights)+stratum.slots]
		floors, excess := make([]float64, len(own)), make([]float64, len(own))
		for i, e := range own {
			floors[i], excess[i] = e.floor, max(e.weight-e.floor, 0)
		}
		at.spare[g] = stratum.total - floats.SumCompensated(floors)
		sum := floats.SumCompensated(excess)
		if !(sum > 0) || math.IsInf(sum, 0) {
			excess, sum = floors, floats.Sum(floors)
		}
		for i := range own {
			own[i].weight = floors[i] + max(at.spare[g], 0)*(excess[i]/sum)
			weights = append(weights, own[i].weight)
			gap := own[i].weight - stratum.even()
			at.variation += s.ridge / ridgePenalty * gap * gap / stratum.even()
		}
	}
	at.residual = simd.Reduce(len(entries), blockRows, len(s.target), func(sum []float64, low, high int) {
		s.space.add(sum, s.codesOf(entries[low:high]), weights[low:high])
	})
	floats.SubTo(at.residual, s.target, at.residual)
	at.misfit = simd.Dot(at.residual, at.residual)
	return at
}

// codesOf copies the entries' codes into one matrix.
func (s *search) codesOf(entries []entry) matrix {
	width, _ := s.space.shape()
	codes := newMatrix(len(entries), width)
	for i, e := range entries {
		copy(codes.Row(i), e.code)
	}
	return codes
}
