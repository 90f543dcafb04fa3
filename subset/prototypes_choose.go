package subset

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/exp/stats"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/prototype"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/progress"
)

const (
	// Every pair of rows within a class is visited once; this many take about ten minutes on two cores.
	mostPairs = 2e11
	// The search holds a few matrices of this many prototypes squared.
	mostPrototypes = 5000
	randomSamples  = 5
)

func (s PrototypeSpec) choose(ctx context.Context, log *recorder, p *points) (sparse.Weights, *PrototypeReport, error) {
	n, _ := p.x.Dims()
	limit, err := s.constrain(log, n, p.groupings)
	if err != nil {
		return sparse.Weights{}, nil, err
	}
	s.noteShortage(log, n)
	progress.Report(ctx, "comparing rows", 0)
	kernel, bandwidth, err := p.kernel(ctx, s.Bandwidth, limit.Rank())
	if err != nil {
		return sparse.Weights{}, nil, err
	}
	progress.Report(ctx, "choosing rows", 0)
	result, err := s.search(ctx, kernel, limit)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return sparse.Weights{}, nil, err
	}
	report := &PrototypeReport{Method: s.Method, Rows: n, Size: len(result.Weights.Points), Bandwidth: bandwidth, Status: result.Status}
	return result.Weights, report, p.score(ctx, kernel, result.Weights, s.Seed, report)
}

// kernel chooses the bandwidth if it is zero.
func (p *points) kernel(ctx context.Context, bandwidth float64, size int) (*prototype.Kernel, float64, error) {
	n, _ := p.x.Dims()
	classes := cmp.Or(p.classes, &grouping{sizes: []int{n}})
	pairs := 0.0
	for _, rows := range classes.sizes {
		pairs += float64(rows) * float64(rows) / 2
	}
	if pairs > mostPairs {
		return nil, 0, fmt.Errorf("%d rows make %.2g pairs to compare, and the limit is %.2g; take a sample of the rows first", n, pairs, mostPairs)
	}
	if size > mostPrototypes && size < n {
		return nil, 0, fmt.Errorf("[Size] is %d, and the limit is %d", size, mostPrototypes)
	}
	if bandwidth == 0 {
		median, err := prototype.MedianSquaredDistance(p.x)
		if err != nil {
			return nil, 0, fmt.Errorf("%w; give [Bandwidth]", err)
		}
		// γ = 3/median, as in the experiments.
		bandwidth = math.Sqrt(median / 6)
	}
	k, err := prototype.NewKernel(ctx, p.x, prototype.KernelSettings{Gamma: 1 / (2 * bandwidth * bandwidth), Labels: classes.of, Memory: -1})
	return k, bandwidth, err
}

func (s PrototypeSpec) search(ctx context.Context, k *prototype.Kernel, limit *constraint.Constraint) (prototype.Result, error) {
	switch {
	case limit.Rank() == k.Len():
		return prototype.Result{Weights: sparse.FromDense(slices.Repeat([]float64{1 / float64(k.Len())}, k.Len())), Status: solver.AllPoints}, nil
	case s.Method == "greedy":
		order, status, err := prototype.Greedy(ctx, k, limit.Rank())
		return prototype.Result{Weights: prototype.Even(order), Status: status}, err
	case s.Method == "iht":
		return prototype.IHT(ctx, k, limit.Rank(), prototype.IHTSettings{Seed: s.Seed})
	}
	settings := prototype.ExchangeSettings{Seed: s.Seed}
	if limit.Kind() == "uniform" {
		if result, err := prototype.Exchange(ctx, k, limit, settings); err != nil || len(result.Weights.Points) == limit.Rank() {
			return result, err
		}
	}
	// With the floor, each prototype stands at least for itself, and the counts are exact.
	exact, err := limit.With(constraint.WeightRule{Floor: 1 / float64(k.Len()), Totals: []float64{1}})
	if err != nil {
		return prototype.Result{}, err
	}
	return prototype.Exchange(ctx, k, exact, settings)
}

// score judges the prototypes beside the median of a few uniform samples.
func (p *points) score(ctx context.Context, k *prototype.Kernel, chosen sparse.Weights, seed uint64, r *PrototypeReport) (err error) {
	sets := []sparse.Weights{chosen}
	rng := rand.New(rand.NewPCG(seed, 1))
	for range randomSamples {
		sets = append(sets, prototype.Even(rng.Perm(k.Len())[:len(chosen.Points)]))
	}
	scores := make([]float64, len(sets))
	for i, w := range sets {
		if scores[i], err = k.MMD2(w); err != nil {
			return err
		}
	}
	r.MMD2, r.RandomMMD2 = scores[0], stats.Median(scores[1:])
	r.TestError, r.RandomTestError = unmeasured, unmeasured
	if p.test == nil {
		return nil
	}
	scorer, err := prototype.NewScorer(ctx, p.x, p.test, p.truth)
	if err != nil {
		return err
	}
	for i, w := range sets {
		classes := make([]int, len(w.Points))
		for j, point := range w.Points {
			classes[j] = p.classes.of[point]
		}
		if scores[i], err = scorer.ErrorRate(ctx, w.Points, classes); err != nil {
			return err
		}
	}
	r.TestError, r.RandomTestError = Measure(scores[0]), Measure(stats.Median(scores[1:]))
	return nil
}
