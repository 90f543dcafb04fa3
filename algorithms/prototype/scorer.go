package prototype

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/internal/indices"
)

// scorerEntries limits the stored distances to 256 MiB.
const scorerEntries = 1 << 25

// Scorer judges prototypes by the error of their nearest-neighbour classifier on
// a test set. It keeps the distances if they fit in 256 MiB, so that scoring many
// sets of prototypes is cheap. It is safe for concurrent use.
type Scorer struct {
	candidates, test *mat.Dense
	truth            []int
	// stored has a matrix for each tile of test rows, with a row for each candidate.
	stored []*mat.Dense
}

// NewScorer returns a scorer of prototypes taken from the rows of candidates,
// on test rows whose classes are truth.
func NewScorer(ctx context.Context, candidates, test *mat.Dense, truth []int) (*Scorer, error) {
	n, err := checkRows("the data", candidates)
	if err != nil {
		return nil, err
	}
	m, err := checkRows("the test set", test)
	if err != nil {
		return nil, err
	}
	if err := checkLabels(truth, m); err != nil {
		return nil, fmt.Errorf("the test set: %w", err)
	}
	origin := candidates.RawRowView(0)
	if _, columns := test.Dims(); columns != len(origin) {
		return nil, fmt.Errorf("the test set has %d columns, but the data has %d", columns, len(origin))
	}
	s := &Scorer{
		candidates: shifted(mat.DenseCopyOf(candidates), origin),
		test:       shifted(mat.DenseCopyOf(test), origin),
		truth:      slices.Clone(truth),
	}
	if n > scorerEntries/m {
		return s, nil
	}
	for low, high := range tiles(m) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		distances := new(mat.Dense)
		squaredDistances(distances, s.candidates, rowRange(s.test, low, high))
		s.stored = append(s.stored, distances)
	}
	return s, nil
}

// ErrorRate returns the share of test rows whose nearest prototype has the wrong
// class. Candidate points[i] stands for class labels[i]; a tie in distance goes
// to the one listed first.
func (s *Scorer) ErrorRate(ctx context.Context, points, labels []int) (float64, error) {
	if err := checkPoints(points, s.candidates.RawMatrix().Rows); err != nil {
		return 0, err
	}
	if err := checkLabels(labels, len(points)); err != nil {
		return 0, err
	}
	var chosen *mat.Dense
	distances, rows := new(mat.Dense), points
	if s.stored == nil {
		chosen, rows = gather(s.candidates, points), indices.UpTo(len(points))
	}
	wrong := 0
	for low, high := range tiles(len(s.truth)) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if s.stored == nil {
			squaredDistances(distances, chosen, rowRange(s.test, low, high))
		} else {
			distances = s.stored[low/tileRows]
		}
		for j, i := range nearest(distances, rows) {
			if labels[i] != s.truth[low+j] {
				wrong++
			}
		}
	}
	return float64(wrong) / float64(len(s.truth)), nil
}

// nearest returns, for each column, the index into rows of its least distance.
func nearest(distances *mat.Dense, rows []int) []int {
	_, columns := distances.Dims()
	least, winners := slices.Repeat([]float64{math.Inf(1)}, columns), make([]int, columns)
	for i, row := range rows {
		for j, d := range distances.RawRowView(row) {
			if d < least[j] {
				least[j], winners[j] = d, i
			}
		}
	}
	return winners
}
