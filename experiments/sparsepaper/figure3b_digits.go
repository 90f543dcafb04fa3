package sparsepaper

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/prototype"
	"github.com/pith/pith/datasets"
	"github.com/pith/pith/experiments/internal/inputs"
	"github.com/pith/pith/experiments/internal/param"
	"github.com/pith/pith/harness"
)

type datasetCompressionParams struct {
	prototypeProtocol
	TestShare        float64 `toml:"test_share"`
	GammaTimesMedian float64 `toml:"gamma_times_median"`
}

// Figure3bDigits runs the protocol of the sparse paper's figure 3b on the
// bundled digits, with a fresh split in each trial.
func Figure3bDigits() harness.Registered {
	return harness.Register(harness.Experiment[datasetCompressionParams]{
		Name:     "dataset-compression",
		Summary:  "MMD prototypes of the bundled digits, judged by nearest-neighbour error (sparse paper, figure 3b)",
		Portable: true,
		Validate: datasetCompressionParams.validate,
		Data:     func(datasetCompressionParams) ([]harness.Dataset, error) { return inputs.Describe("digits") },
		Run:      runDatasetCompression,
		Figure:   digitsFigure,
		Claims:   digitsClaims,
		Targets:  digitsTargets,
	})
}

func (p datasetCompressionParams) testImages() int {
	return int(math.Round(p.TestShare * inputs.DigitsImages))
}

func (p datasetCompressionParams) validate() error {
	if !(p.TestShare > 0 && p.TestShare < 1) || p.testImages() < 1 || p.testImages() > inputs.DigitsImages-2 {
		return fmt.Errorf("test_share is %g, but must leave some of the %d images both to train and to test", p.TestShare, inputs.DigitsImages)
	}
	return cmp.Or(param.Positive("gamma_times_median", p.GammaTimesMedian), p.validateFor(inputs.DigitsImages-p.testImages()))
}

func runDatasetCompression(ctx context.Context, t *harness.Trial, p datasetCompressionParams) error {
	digits, err := datasets.Digits()
	if err != nil {
		return err
	}
	split, err := randomImageSplit(ctx, t, digits, p.testImages())
	if err != nil {
		return err
	}
	median, err := prototype.MedianSquaredDistance(split.train.Pixels)
	if err != nil {
		return err
	}
	study, err := p.newStudy(ctx, t, split, p.GammaTimesMedian/median)
	if err != nil {
		return err
	}
	globalGreedy, err := study.globalGreedy(ctx, slices.Max(p.Sizes))
	if err != nil {
		return err
	}
	supervised, err := study.supervised(ctx)
	if err != nil {
		return err
	}
	_, err = study.compare(ctx, p.Sizes,
		ihtAfterGreedyPrototypes, localGreedyPrototypes, globalGreedy,
		ihtPrototypes, noRetryAfterGreedyPrototypes, noRetryPrototypes, randomPrototypes,
		exchangePrototypes, supervised)
	if err != nil {
		return err
	}
	return study.recordSetCover(ctx, median)
}
