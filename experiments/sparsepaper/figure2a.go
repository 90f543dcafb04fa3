package sparsepaper

import (
	"github.com/pith/pith/algorithms/lattice"
	"github.com/pith/pith/harness"
)

// Figure2a finds the sparse distribution nearest to a random target in squared l2 distance.
// It shares all but its loss with figure 2b: see figure2.go.
func Figure2a() harness.Registered {
	return sparseExperiment[sparseParams]("sparse-l2", "Sparse distribution nearest to a target in l2 (sparse paper, figure 2a)")
}

func (p sparseParams) study() sparseStudy { return sparseStudy{p, sparseL2Loss()} }

func sparseL2Loss() sparseLoss {
	return sparseLoss{
		name:       "squared l2 distance",
		figure:     "2a",
		functional: lattice.L2,
		term:       func(p, q float64) float64 { return p * (p - 2*q) },
	}
}
