package sparsepaper

import (
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/prototype"
	"github.com/pith/pith/datasets"
	"github.com/pith/pith/harness"
)

func TestLocalGreedyMatchesPublishedUSPS(t *testing.T) {
	p := uspsParams{Gamma: 0.026, SmoothingSigma: 0.75, SmoothingRadius: 3}
	train, test, err := p.images()
	if errors.Is(err, datasets.ErrMissing) && os.Getenv("PITH_REQUIRE_DATA") != "1" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	local, err := prototype.NewKernel(t.Context(), train.Pixels, prototype.KernelSettings{Gamma: p.Gamma, Labels: train.Labels})
	if err != nil {
		t.Fatal(err)
	}
	curve := published("3b", "local-greedy")
	order, _, err := prototype.Greedy(t.Context(), local, int(curve[len(curve)-1].X))
	if err != nil {
		t.Fatal(err)
	}
	scorer, err := prototype.NewScorer(t.Context(), train.Pixels, test.Pixels, test.Labels)
	if err != nil {
		t.Fatal(err)
	}
	labels := pickImages(train, order).Labels
	for _, want := range curve {
		size := int(want.X)
		got, err := scorer.ErrorRate(t.Context(), order[:size], labels[:size])
		if err != nil {
			t.Fatal(err)
		}
		if math.Abs(got-want.Y) > 0.5/float64(len(test.Labels)) {
			t.Errorf("with %d prototypes the test error is %.4f, but %.4f is published", size, got, want.Y)
		}
	}
}

func TestDatasetCompressionNamesBadKeys(t *testing.T) {
	good := datasetCompressionParams{
		prototypeProtocol: prototypeProtocol{Sizes: []int{20, 40}, Radii: []float64{0.5}, Iterations: 1, RetryBelow: 0.1, StuckBelow: 0.1, MaxDoublings: 1, ExchangeRounds: 3},
		TestShare:         0.25, GammaTimesMedian: 3,
	}
	if err := good.validate(); err != nil {
		t.Fatal(err)
	}
	for key, spoil := range map[string]func(*datasetCompressionParams){
		"sizes":              func(p *datasetCompressionParams) { p.Sizes = []int{1500} },
		"ps_radii":           func(p *datasetCompressionParams) { p.Radii = []float64{0.5, 0.5} },
		"iterations":         func(p *datasetCompressionParams) { p.Iterations = 0 },
		"stuck_below_share":  func(p *datasetCompressionParams) { p.StuckBelow = math.NaN() },
		"retry_below_share":  func(p *datasetCompressionParams) { p.RetryBelow = 2 },
		"max_doublings":      func(p *datasetCompressionParams) { p.MaxDoublings = 0 },
		"test_share":         func(p *datasetCompressionParams) { p.TestShare = 1 },
		"gamma_times_median": func(p *datasetCompressionParams) { p.GammaTimesMedian = -1 },
	} {
		p := good
		spoil(&p)
		if err := p.validate(); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("a bad %s gave the error %v", key, err)
		}
	}
}

func TestErrorsAtSizes(t *testing.T) {
	// 100 is halfway from 10 to 1000 on a log axis. Two radii may give one size.
	curve := []harness.Point{{X: 10, Y: 0.5}, {X: 1000, Y: 0.1}, {X: 1000, Y: 0.1}}
	got := errorsAtSizes(curve, []int{5, 10, 100, 1000, 2000})
	if want := []float64{0.5, 0.5, 0.3, 0.1, 0.1}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("the errors are %v, want %v", got, want)
	}
}
