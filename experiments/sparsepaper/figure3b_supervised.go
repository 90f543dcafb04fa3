package sparsepaper

import (
	"context"
	"slices"

	"github.com/pith/pith/algorithms/prototype"
	"github.com/pith/pith/algorithms/sparse"
)

// With shifts, a search visits about sweepVisits prototypes in all, within these
// numbers of sweeps: large sets cost more to sweep, and have less to gain.
const (
	sweepVisits = 1000
	minSweeps   = 2
	maxSweeps   = 6
)

// shiftedSupervision holds the parameters of supervised prototypes with image shifts.
type shiftedSupervision struct {
	// StartGamma is the γ of the gradual thresholding that gives the start.
	StartGamma    float64 `toml:"supervised_start_gamma"`
	RivalFactor   float64 `toml:"supervised_rival_factor"`
	SwapThreshold float64 `toml:"supervised_threshold"`
}

// supervised is the generic method, which knows nothing of images. It starts from
// Local Greedy, and has the library's default settings.
func (s *prototypeStudy) supervised(ctx context.Context) (prototypeMethod, error) {
	training, err := prototype.NewTrainingSet(ctx, s.split.train.Pixels, s.split.train.Labels, prototype.TrainingSettings{})
	if err != nil {
		return prototypeMethod{}, err
	}
	return supervisedMethod(training, func(size int) prototype.SupervisedSettings {
		return prototype.SupervisedSettings{Start: s.localOrder[:size]}
	}), nil
}

// supervisedWithShifts also trains on USPS images moved by a pixel, and starts
// from gradual thresholding. It serves the protocol's sizes only.
func (s *prototypeStudy) supervisedWithShifts(ctx context.Context, p shiftedSupervision) (prototypeMethod, error) {
	train, sizes := s.split.train, s.protocol.Sizes
	kernel, err := prototype.NewKernel(ctx, train.Pixels, prototype.KernelSettings{Gamma: p.StartGamma, Labels: train.Labels})
	if err != nil {
		return prototypeMethod{}, err
	}
	starts, err := prototype.GradualThresholding(ctx, kernel, sizes, s.trial.Rand("gradual thresholding").Uint64())
	if err != nil {
		return prototypeMethod{}, err
	}
	shifted, sources := onePixelShifts(train.Pixels, uspsSide, uspsBackground, s.trial.Rand("shifts"))
	training, err := prototype.NewTrainingSet(ctx, train.Pixels, train.Labels, prototype.TrainingSettings{Variants: shifted, Sources: sources})
	if err != nil {
		return prototypeMethod{}, err
	}
	return supervisedMethod(training, func(size int) prototype.SupervisedSettings {
		return prototype.SupervisedSettings{
			Start:       starts[slices.Index(sizes, size)].Weights.Points,
			RivalFactor: p.RivalFactor,
			Threshold:   p.SwapThreshold,
			Sweeps:      min(max(sweepVisits/size, minSweeps), maxSweeps),
		}
	}), nil
}

func supervisedMethod(training *prototype.TrainingSet, settingsAt func(size int) prototype.SupervisedSettings) prototypeMethod {
	choose := func(ctx context.Context, s *prototypeStudy, size int) (sparse.Weights, error) {
		settings := settingsAt(size)
		settings.Seed = s.trial.Rand(supervisedName).Uint64()
		result, err := prototype.Supervised(ctx, training, size, settings)
		return prototype.Even(result.Points), err
	}
	return prototypeMethod{supervisedName, choose}
}
