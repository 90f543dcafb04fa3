package sparsepaper

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/prototype"
	"github.com/pith/pith/harness"
	"github.com/pith/pith/internal/portable"
)

// recordSetCover records the scores of PS at each radius. A radius, not a size,
// sets how many prototypes PS takes, so its mean test error over the protocol's
// sizes is read off its curve.
func (s *prototypeStudy) recordSetCover(ctx context.Context, medianSquaredDistance float64) error {
	shares := s.protocol.Radii
	radii := make([]float64, len(shares))
	for i, share := range shares {
		radii[i] = share * math.Sqrt(medianSquaredDistance)
	}
	covers, err := prototype.SetCover(ctx, s.split.train.Pixels, s.split.train.Labels, radii)
	if err != nil {
		return err
	}
	curve := make([]harness.Point, len(covers))
	for i, cover := range covers {
		if len(cover.Points) == 0 {
			return fmt.Errorf("PS takes no prototype at %g in ps_radii; use a smaller radius", shares[i])
		}
		testError, err := s.split.scorer.ErrorRate(ctx, cover.Points, cover.Labels)
		if err != nil {
			return err
		}
		if err := s.recordScores(ctx, setCoverName, shares[i], prototype.Even(cover.Points), testError); err != nil {
			return err
		}
		curve[i] = harness.Point{X: float64(len(cover.Points)), Y: testError}
	}
	slices.SortStableFunc(curve, func(a, b harness.Point) int { return cmp.Compare(a.X, b.X) })
	s.trial.Record(setCoverName, prototypeMeanError, 0, portable.Mean(errorsAtSizes(curve, s.protocol.Sizes)))
	return nil
}

// errorsAtSizes reads a curve of test error against ascending size as the figure
// draws it: straight between its points on a log axis. Beyond its ends it is level.
func errorsAtSizes(curve []harness.Point, sizes []int) []float64 {
	testErrors := make([]float64, len(sizes))
	for i, size := range sizes {
		x := float64(size)
		above := slices.IndexFunc(curve, func(p harness.Point) bool { return p.X > x })
		switch above {
		case 0:
			testErrors[i] = curve[0].Y
		case -1:
			testErrors[i] = curve[len(curve)-1].Y
		default:
			left, right := curve[above-1], curve[above]
			share := portable.Log(x/left.X) / portable.Log(right.X/left.X)
			testErrors[i] = left.Y + float64(share*(right.Y-left.Y))
		}
	}
	return testErrors
}
