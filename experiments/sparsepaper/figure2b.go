package sparsepaper

import (
	"errors"
	"fmt"

	"github.com/pith/pith/algorithms/lattice"
	"github.com/pith/pith/harness"
	"github.com/pith/pith/internal/portable"
)

// Figure2b finds the sparse distribution nearest to a random target in KL divergence.
// It shares all but its loss with figure 2a: see figure2.go.
func Figure2b() harness.Registered {
	return sparseExperiment[sparseKLParams]("sparse-kl", "Sparse distribution nearest to a target in KL (sparse paper, figure 2b)")
}

type sparseKLParams struct {
	sparseParams
	GradientFloor float64 `toml:"gradient_floor"`
}

func (p sparseKLParams) study() sparseStudy {
	return sparseStudy{p.sparseParams, sparseKLLoss(p.GradientFloor)}
}

func sparseKLLoss(gradientFloor float64) sparseLoss {
	return sparseLoss{
		name:       "KL divergence",
		figure:     "2b",
		functional: func(q lattice.Function) lattice.Functional { return lattice.KLWithFloor(q, gradientFloor) },
		term:       func(p, q float64) float64 { return p * portable.Log(p/q) },
	}
}

func (p sparseKLParams) validate() error {
	if p.UniformShare == 0 {
		return errors.New("uniform_share must be positive, since the loss needs a target that is nowhere zero")
	}
	if !(p.GradientFloor > 0 && p.GradientFloor < 1) {
		return fmt.Errorf("gradient_floor is %g, but must be above 0 and below 1", p.GradientFloor)
	}
	return p.sparseParams.validate()
}
