package ours

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/experiments/internal/param"
	"github.com/pith/pith/harness"
)

type robustnessParams struct {
	TrainShare      float64   `toml:"train_share"`
	ValidationShare float64   `toml:"validation_share"`
	Size            int       `toml:"size"`
	FirstScales     []float64 `toml:"first_scales"`
	Upweights       []float64 `toml:"upweights"`
}

// An experiment's x says what the groups are.
const (
	byFeature            = 0
	byFeatureAndResponse = 1
)

// groupRobustness is the comparison that the coreset paper's conclusion proposes.
func groupRobustness(s study) harness.Registered {
	return harness.Register(harness.Experiment[robustnessParams]{
		Name:     s.name("group-robustness"),
		Summary:  "ours: worst-group loss and accuracy of coresets and of other remedies, for " + s.subject,
		Validate: robustnessParams.validate,
		Data:     func(robustnessParams) ([]harness.Dataset, error) { return s.data() },
		Run: func(ctx context.Context, t *harness.Trial, p robustnessParams) error {
			data, err := s.load()
			if err != nil {
				return err
			}
			parts, err := data.split(t.Rand("split"), p.TrainShare, p.ValidationShare)
			if err != nil {
				return err
			}
			return compareRemedies(ctx, t, p, parts)
		},
		Figure: func(p robustnessParams) harness.Figure { return robustnessFigure(s, p) },
		Claims: func(robustnessParams) []harness.Claim { return robustnessClaims() },
	})
}

func (p robustnessParams) validate() error {
	if sum := p.TrainShare + p.ValidationShare; sum >= 1 {
		return fmt.Errorf("train_share and validation_share sum to %v, which leaves nothing to test on", sum)
	}
	return cmp.Or(param.Positive("train_share", p.TrainShare), param.Positive("validation_share", p.ValidationShare),
		param.Count("size", p.Size), param.Ascending("first_scales", p.FirstScales), param.Ascending("upweights", p.Upweights))
}

// remedy is a method's coefficients.
type remedy struct {
	name         string
	coefficients []float64
}

func compareRemedies(ctx context.Context, t *harness.Trial, p robustnessParams, parts splitRegression) error {
	all := model.AllRows(len(parts.train.y))
	full, fullErr := parts.train.mode(ctx, all)
	blind, blindErr := parts.train.withoutGroup().mode(ctx, all)
	plain, plainErr := parts.train.coresetMode(ctx, coreset.Problem{Size: p.Size}, t.Rand("coreset").Uint64())
	if err := cmp.Or(fullErr, blindErr, plainErr); err != nil {
		return err
	}
	blind = append(blind, make([]float64, len(full)-len(blind))...)
	retrained, err := parts.train.trainTwice(ctx, p.FirstScales, p.Upweights)
	if err != nil {
		return err
	}
	for x, parts := range []splitRegression{byFeature: parts, byFeatureAndResponse: parts.crossed()} {
		remedies, err := parts.train.groupRemedies(ctx, p.Size, t.Rand(fmt.Sprint("grouped coresets ", x)).Uint64())
		if err != nil {
			return err
		}
		best := parts.validation.maxRobust(retrained)
		t.Record("jtt", "first-scale", float64(x), p.FirstScales[best/len(p.Upweights)])
		t.Record("jtt", "upweight", float64(x), p.Upweights[best%len(p.Upweights)])
		for _, r := range append(remedies, remedy{"full", full}, remedy{"no-feature", blind}, remedy{"jtt", retrained[best]}, remedy{"coreset", plain}) {
			s := parts.test.score(r.coefficients)
			t.Record(r.name, "loss", float64(x), s.loss)
			t.Record(r.name, "worst-loss", float64(x), s.worstLoss)
			t.Record(r.name, "accuracy", float64(x), s.accuracy)
			t.Record(r.name, "worst-accuracy", float64(x), s.worstAccuracy)
		}
	}
	return nil
}

// groupRemedies fits the methods that know the training rows' groups.
func (r regression) groupRemedies(ctx context.Context, k int, seed uint64) ([]remedy, error) {
	quotas, err := constraint.Equal(r.groupSizes(), k, 1)
	if err != nil {
		return nil, fmt.Errorf("size: %w", err)
	}
	weights := r.equalisingWeights()
	reweighted, reweightedErr := r.mode(ctx, sparse.FromDense(weights))
	proportional, proportionalErr := r.coresetMode(ctx, coreset.Problem{Size: k, Margins: []coreset.Margin{{Groups: r.groups}}}, seed)
	equal, equalErr := r.coresetMode(ctx, coreset.Problem{Size: k, Weights: weights, Margins: []coreset.Margin{{Groups: r.groups, Quotas: quotas}}}, seed)
	return []remedy{{"reweighted", reweighted}, {"coreset-proportional", proportional}, {"coreset-equal", equal}},
		cmp.Or(reweightedErr, proportionalErr, equalErr)
}

// equalisingWeights gives a row of group g the weight n/(G·n_g).
func (r regression) equalisingWeights() []float64 {
	sizes := r.groupSizes()
	weights := make([]float64, len(r.y))
	for i, g := range r.groups {
		weights[i] = float64(len(r.y)) / float64(len(sizes)*sizes[g])
	}
	return weights
}

// mode returns the most probable coefficients under the weights.
func (r regression) mode(ctx context.Context, w sparse.Weights) ([]float64, error) {
	return r.modeUnder(ctx, model.Options{}, w)
}

func (r regression) modeUnder(ctx context.Context, o model.Options, w sparse.Weights) ([]float64, error) {
	m, err := r.modelWith(o)
	if err != nil {
		return nil, err
	}
	fit, err := model.Fit(ctx, m, w)
	if err != nil {
		return nil, err
	}
	return fit.Mode(), nil
}

// coresetMode returns the mode on our coreset for p, whose model it supplies.
func (r regression) coresetMode(ctx context.Context, p coreset.Problem, seed uint64) (_ []float64, err error) {
	if p.Model, err = r.model(); err != nil {
		return nil, err
	}
	result, err := coreset.Build(ctx, p, coreset.Settings{Seed: seed})
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return r.mode(ctx, result.Weights)
}

// trainTwice is Just Train Twice (Liu et al., 2021). For each prior scale of a first
// fit, and then each upweight, it returns a second fit in which the rows that the
// first misclassifies have that weight. A narrow prior stands in for stopping early.
func (r regression) trainTwice(ctx context.Context, firstScales, upweights []float64) ([][]float64, error) {
	var fits [][]float64
	for _, scale := range firstScales {
		w := model.AllRows(len(r.y))
		first, err := r.modeUnder(ctx, model.Options{PriorScale: scale}, w)
		if err != nil {
			return nil, err
		}
		for _, upweight := range upweights {
			for i := range r.y {
				if _, right := r.predict(i, first); !right {
					w.Values[i] = upweight
				}
			}
			second, err := r.mode(ctx, w)
			if err != nil {
				return nil, err
			}
			fits = append(fits, second)
		}
	}
	return fits, nil
}

// maxRobust returns the first of the fits with the highest worst-group accuracy.
func (r regression) maxRobust(fits [][]float64) int {
	best, highest := 0, math.Inf(-1)
	for j, fit := range fits {
		if accuracy := r.score(fit).worstAccuracy; accuracy > highest {
			best, highest = j, accuracy
		}
	}
	return best
}
