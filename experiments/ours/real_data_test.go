package ours

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/datasets"
)

func loadStudy(t *testing.T, s study) regression {
	t.Helper()
	data, err := s.load()
	if errors.Is(err, datasets.ErrMissing) && os.Getenv("PITH_REQUIRE_DATA") != "1" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestStudiesEndInTheirGroupsDummies(t *testing.T) {
	for _, s := range []study{randVisitsStudy, adultIncomeStudy, bikeRentalsStudy, randSpendingStudy, adultPooledStudy, bikeDemandStudy} {
		t.Run(s.dataset, func(t *testing.T) {
			data := loadStudy(t, s)
			if sizes := data.groupSizes(); slices.Min(sizes) != sizes[len(sizes)-1] {
				t.Errorf("the rarest of %v is not last", sizes)
			}
			_, kept := data.withoutGroup().x.Dims()
			for i, g := range data.groups {
				want := make([]float64, len(data.groupNames))
				want[g] = 1
				if got := data.x.RawRowView(i)[kept:]; !slices.Equal(got, want[1:]) {
					t.Fatalf("row %d of group %d loses the columns %v", i, g, got)
				}
			}
		})
	}
}

func TestSubsampleKeepsHeavyRain(t *testing.T) {
	part, err := loadStudy(t, bikeRentalsStudy).stratifiedSubsample(rand.New(rand.NewPCG(1, 2)), 500, 5)
	if err != nil {
		t.Fatal(err)
	}
	if sizes := part.groupSizes(); len(part.y) != 500 || sizes[3] != 3 {
		t.Errorf("the groups have %v rows", sizes)
	}
}

func TestSharesOfAWorkedCase(t *testing.T) {
	data := regression{x: mat.NewDense(4, 1, nil), y: make([]float64, 4), groups: []int{0, 0, 1, 2}, groupNames: []string{"a", "b", "c"}}
	s := data.sharesOf(sparse.Weights{Points: []int{1, 3}, Values: []float64{1, 9}})
	if s.lost != 1 || !floats.Equal(s.counts, []float64{0.5, 0, 0.5}) || !floats.Equal(s.weights, []float64{0.1, 0, 0.9}) ||
		s.countShift != 0.25 || math.Abs(s.weightShift-0.65) > 1e-15 {
		t.Errorf("got %+v", s)
	}
}
