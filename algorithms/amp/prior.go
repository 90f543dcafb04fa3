package amp

import (
	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/internal/portable"
)

const (
	// The prior has an atom at zero, and positiveAtoms spaced geometrically over a
	// factor of atomRange. Bins below that range are usually lost in the noise.
	positiveAtoms = 29
	atomRange     = 300
	// maxPositiveMass leaves the atom at zero some of the prior when there are few bins.
	maxPositiveMass = 0.9
)

// prior is a discrete distribution of a bin's probability.
type prior struct {
	atoms, masses []float64
}

// newPrior gives the positive atoms masses in proportion to 1/atom, scaled so
// that the bins' probabilities are expected to sum to one.
func newPrior(bins int, largest float64) prior {
	p := prior{
		atoms:  make([]float64, 1+positiveAtoms),
		masses: make([]float64, 1+positiveAtoms),
	}
	atoms, masses := p.atoms[1:], p.masses[1:]
	for j := range atoms {
		atoms[j] = largest * portable.Pow(atomRange, float64(j)/(positiveAtoms-1)-1)
		masses[j] = 1 / (float64(bins) * positiveAtoms * atoms[j])
	}
	if total := portable.Sum(masses); total > maxPositiveMass {
		floats.Scale(maxPositiveMass/total, masses)
	}
	p.masses[0] = 1 - portable.Sum(masses)
	return p
}

// denoise sets means to the posterior means given noisy[i] ~ N(atom, variance).
// It returns the sum of the posterior variances.
func (p prior) denoise(means, noisy []float64, variance float64) float64 {
	totalVariance := 0.0
	posterior := make([]float64, len(p.atoms))
	for i, value := range noisy {
		p.condition(posterior, value, variance)
		means[i] = portable.Dot(posterior, p.atoms)
		for j, atom := range p.atoms {
			deviation := atom - means[i]
			totalVariance += float64(posterior[j] * deviation * deviation)
		}
	}
	return totalVariance
}

// condition sets posterior to the atoms' probabilities given one noisy value.
func (p prior) condition(posterior []float64, value, variance float64) {
	scale := -1 / (2 * variance)
	for j, atom := range p.atoms {
		posterior[j] = scale * (value - atom) * (value - atom)
	}
	// With the largest log-likelihood at zero, they cannot all underflow.
	floats.AddConst(-floats.Max(posterior), posterior)
	simd.Exp(posterior)
	floats.Mul(posterior, p.masses)
	floats.Scale(1/portable.Sum(posterior), posterior)
}
