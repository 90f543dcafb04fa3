package prototype

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/indices"
)

const (
	// defaultSwapThreshold asks a swap to mend a tenth of a query; smaller gains
	// mostly fit noise.
	defaultSwapThreshold = 0.1
	// defaultSwapSweeps leaves few swaps above that threshold.
	defaultSwapSweeps = 6
	// extremeRivalFactor and its reciprocal keep weighted votes within float64.
	extremeRivalFactor = 1e6
)

// TrainingSettings tune a [TrainingSet]. The zero value is ready for use.
type TrainingSettings struct {
	// Variants, if not nil, are further queries, such as shifted images. Variant i
	// was made from row Sources[i], and has its label. It cannot be a prototype.
	Variants *mat.Dense
	Sources  []int
	// Memory limits the bytes of the lists of near rows, though a query always
	// lists 64. Zero means 256 MiB. An index that searches share, and each
	// running search, take up to as much again.
	Memory int64
}

// TrainingSet holds the labelled rows from which [Supervised] chooses, and the
// queries that those must classify: the rows themselves, and any variants. It
// serves every size, and is safe for concurrent use.
type TrainingSet struct {
	// queries begins with the n rows. It is centred and scaled.
	queries *mat.Dense
	n       int
	// norms, labels and sources have an entry for each query. A row is its own source.
	norms           []float64
	labels, sources []int
	// nearest lists the listed nearest rows of each query, nearest first.
	nearest [][]nearRow
	listed  int
	// narrowestVotes returns the votes that all large sizes share.
	narrowestVotes func() *listedVotes
}

// NewTrainingSet copies the rows of x and lists the nearest rows of each query,
// at most 1,024. It visits every pair of a query and a row once, and returns
// the context's error if that ends first.
func NewTrainingSet(ctx context.Context, x *mat.Dense, labels []int, s TrainingSettings) (*TrainingSet, error) {
	n, err := checkRows("the data", x)
	if err != nil {
		return nil, err
	}
	if err := checkLabels(labels, n); err != nil {
		return nil, err
	}
	if err := s.check(x); err != nil {
		return nil, err
	}
	t := &TrainingSet{queries: &mat.Dense{}, n: n, sources: append(indices.UpTo(n), s.Sources...)}
	for _, source := range t.sources {
		t.labels = append(t.labels, labels[source])
	}
	if s.Variants == nil {
		t.queries.CloneFrom(x)
	} else {
		t.queries.Stack(x, s.Variants)
	}
	centreAndScale(t.queries)
	t.norms = squaredNorms(t.queries)
	if err := t.listNearest(ctx, cmp.Or(s.Memory, defaultListMemory)); err != nil {
		return nil, err
	}
	t.narrowestVotes = sync.OnceValue(func() *listedVotes {
		return newListedVotes(t, min(minNeighbourRows, t.listed))
	})
	return t, nil
}

func (s TrainingSettings) check(x *mat.Dense) error {
	if s.Memory < 0 {
		return fmt.Errorf("the memory is %d bytes, but must not be negative", s.Memory)
	}
	if s.Variants == nil && len(s.Sources) == 0 {
		return nil
	}
	variants, err := checkRows("the variants", s.Variants)
	if err != nil {
		return err
	}
	n, columns := x.Dims()
	if _, got := s.Variants.Dims(); got != columns {
		return fmt.Errorf("the variants have %d columns, but the data has %d", got, columns)
	}
	if len(s.Sources) != variants {
		return fmt.Errorf("there are %d sources for %d variants", len(s.Sources), variants)
	}
	for i, source := range s.Sources {
		if source < 0 || source >= n {
			return fmt.Errorf("variant %d has source %d, which is not one of the rows 0 to %d", i, source, n-1)
		}
	}
	return nil
}

// SupervisedSettings tune [Supervised]. A zero field takes its default.
type SupervisedSettings struct {
	// Start lists the first prototypes, in any order: those of [Greedy] on a local
	// kernel, say, or of [GradualThresholding]. Random rows make up the size.
	Start []int
	// Keep lists prototypes of the start that are never swapped out.
	Keep []int
	Seed uint64
	// RivalFactor multiplies the vote of the classes other than the query's;
	// by default 1. Below 1 it forgives near misses.
	RivalFactor float64
	// Threshold is the fall in the loss that a swap must exceed; by default 0.1.
	Threshold float64
	// Sweeps limits the passes over the prototypes; by default 6.
	Sweeps int
}

// SupervisedResult is a set of prototypes for a nearest-neighbour classifier.
type SupervisedResult struct {
	// Points ascend; [Even] gives their weights.
	Points []int
	// Loss is a smooth count of the queries that they misclassify.
	Loss   float64
	Status solver.Status
}

// Supervised chooses size rows whose nearest-neighbour classifier errs little.
// Unlike the other methods it does not minimise MMD².
//
// A prototype at squared distance d gives a query a vote of d⁻⁸, but gives none to
// itself or its own variants. With A the vote of a query's class, and B that of
// the other classes times the rival factor, the loss is
//
//	Σ B/(A + B)
//
// over the queries; one with no votes counts 1. A sweep tries, in place of
// each prototype, its 20 nearest unselected classmates and 20 random rows, and
// takes the best if the loss falls by more than the threshold.
//
// Votes fall so fast that a query consults only its nearest max(256, 16·n/size)
// rows, or as many as the training set lists. If those would hold fewer than
// 8 prototypes on average it consults every row, at distances computed on demand.
//
// If the context ends, it returns the prototypes so far with [solver.Interrupted],
// or the context's error if it has not yet found the loss of the start.
func Supervised(ctx context.Context, t *TrainingSet, size int, s SupervisedSettings) (SupervisedResult, error) {
	s.RivalFactor = cmp.Or(s.RivalFactor, 1)
	s.Threshold = cmp.Or(s.Threshold, defaultSwapThreshold)
	s.Sweeps = cmp.Or(s.Sweeps, defaultSwapSweeps)
	if err := s.check(t.n, size); err != nil {
		return SupervisedResult{}, err
	}
	search, err := newSwapSearch(ctx, t, size, s)
	if err != nil {
		return SupervisedResult{}, err
	}
	status := search.run(ctx, s)
	points := slices.Sorted(slices.Values(search.points))
	return SupervisedResult{Points: points, Loss: search.loss(), Status: status}, nil
}

func (s SupervisedSettings) check(n, size int) error {
	switch {
	case size < 1 || size > n:
		return fmt.Errorf("the size is %d, but must be from 1 to the number of rows, %d", size, n)
	case !(s.RivalFactor >= 1/extremeRivalFactor && s.RivalFactor <= extremeRivalFactor):
		return fmt.Errorf("the rival factor is %g, but must be from %g to %g", s.RivalFactor, 1/extremeRivalFactor, extremeRivalFactor)
	case !(s.Threshold > 0) || math.IsInf(s.Threshold, 0):
		return fmt.Errorf("the threshold is %g, but must be positive and finite", s.Threshold)
	case s.Sweeps < 0:
		return fmt.Errorf("the number of sweeps is %d, but must not be negative", s.Sweeps)
	case len(s.Start) > size:
		return fmt.Errorf("the start has %d prototypes, but the size is %d", len(s.Start), size)
	case slices.ContainsFunc(s.Keep, func(point int) bool { return !slices.Contains(s.Start, point) }):
		return errors.New("the prototypes to keep must be in the start")
	case len(s.Start) == 0:
		return nil
	}
	if err := checkPoints(s.Start, n); err != nil {
		return fmt.Errorf("the start: %w", err)
	}
	seen := make([]bool, n)
	for _, point := range s.Start {
		if seen[point] {
			return fmt.Errorf("the start lists prototype %d twice", point)
		}
		seen[point] = true
	}
	return nil
}
