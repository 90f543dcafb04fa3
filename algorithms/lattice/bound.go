package lattice

import (
	"math"

	"github.com/pith/pith/internal/portable"
)

const (
	// maxSubsetCoordinates keeps a table of subset sums within 128 MiB.
	maxSubsetCoordinates = 24
	// boundSlack, a share of the terms' size, keeps a bound valid under rounding.
	boundSlack = 1e-12
)

// lowerBound returns a lower bound on a support's score, or nil if the search has
// none or the tables would cost more than scoring that many supports.
func lowerBound(s search, n int, supports float64) func(support []int) float64 {
	if n > maxSubsetCoordinates || math.Ldexp(1, n) > 1024*supports {
		return nil
	}
	switch s := s.(type) {
	case *l2Search:
		// Without p ≥ 0 the optimum is z + (1 − M)/C, for M = Σz and C cells. That is
		// the true optimum when z is a distribution.
		masses := s.subsetSums(func(z float64) float64 { return z })
		squares := s.subsetSums(func(z float64) float64 { return z * z })
		return func(support []int) float64 {
			mass, _ := masses(support)
			square, slack := squares(support)
			shift := (1 - mass) * (1 - mass) / s.f.lattice.count(support)
			return float64(shift*(1-boundSlack)) - square - slack
		}
	case *klSearch:
		masses := s.subsetSums(func(q float64) float64 { return q })
		return func(support []int) float64 {
			mass, slack := masses(support)
			return -portable.Log(mass + slack)
		}
	}
	return nil
}

// subsetSums tabulates Σ term(f(x)) over X_S for every S, in n·2ⁿ steps. The table
// holds what the listed cells add to the constants, which are counted on demand.
func (s *sweep) subsetSums(term func(float64) float64) func(support []int) (sum, slack float64) {
	levels := s.f.lattice.levels
	constants := make([]float64, len(s.span))
	for r, count := range s.f.unlisted() {
		if count > 0 {
			constants[r] = term(s.f.constant(r))
		}
	}
	table, size := make([]float64, 1<<len(levels)), 0.0
	for _, cell := range s.cells {
		mask := 0
		for at := range cell.key.nonZeros() {
			mask |= 1 << cell.key.coordinate(at)
		}
		table[mask] += term(cell.value) - constants[cell.region]
		size += math.Abs(term(cell.value)) + math.Abs(constants[cell.region])
	}
	for bit := 1; bit < len(table); bit <<= 1 {
		for mask := bit; mask < len(table); mask = (mask + 1) | bit {
			table[mask] += table[mask^bit]
		}
	}
	return func(support []int) (sum, slack float64) {
		mask := 0
		for _, i := range support {
			mask |= 1 << i
		}
		sum, slack = table[mask], size
		inner := 0.0
		for r, constant := range constants {
			outer := 1.0
			for _, i := range support {
				if s.firstRegion[i] <= r {
					outer *= float64(levels[i])
				}
			}
			sum += float64((outer - inner) * constant)
			slack += float64((outer - inner) * math.Abs(constant))
			inner = outer
		}
		return sum, boundSlack * slack
	}
}
