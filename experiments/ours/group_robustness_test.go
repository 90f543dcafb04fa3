package ours

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestSplitKeepsEachPersonInOnePart(t *testing.T) {
	data := loadStudy(t, randSpendingStudy)
	data.x = mat.NewDense(len(data.y), 1, nil)
	for i, person := range data.units {
		data.x.Set(i, 0, float64(person))
	}
	rng := rand.New(rand.NewPCG(1, 2))
	parts, err := data.split(rng, 0.5, 0.2)
	if err != nil {
		t.Fatal(err)
	}
	partOf, rows := map[float64]int{}, 0
	for i, part := range []regression{parts.train, parts.validation, parts.test} {
		rows += len(part.y)
		if share := float64(len(part.y)) / float64(len(data.y)); math.Abs(share-[]float64{0.5, 0.2, 0.3}[i]) > 0.02 {
			t.Errorf("part %d has %v of the rows", i, share)
		}
		for _, person := range mat.Col(nil, 0, part.x) {
			if other, ok := partOf[person]; ok && other != i {
				t.Fatalf("person %v is in parts %d and %d", person, other, i)
			}
			partOf[person] = i
		}
	}
	if rows != len(data.y) || len(partOf) != 5912 {
		t.Errorf("the parts have %d rows of %d people", rows, len(partOf))
	}
	if _, err := data.split(rng, 1e-4, 0.2); err == nil {
		t.Error("one person was accepted as a training part")
	}
}

func TestBikeDemandHasTwoYearsOfDays(t *testing.T) {
	if days := slices.Max(loadStudy(t, bikeDemandStudy).units) + 1; days != 731 {
		t.Errorf("there are %d days", days)
	}
}

// interceptOnly has a group of 600 successes, and one of 200 successes and 200 failures.
func interceptOnly() regression {
	return regression{
		family: logistic, x: mat.NewDense(1000, 1, slices.Repeat([]float64{1}, 1000)),
		y:      append(slices.Repeat([]float64{1}, 800), make([]float64, 200)...),
		groups: append(make([]int, 600), slices.Repeat([]int{1}, 400)...), groupNames: []string{"a", "b"},
	}
}

func TestScoresAndWeightsOfAWorkedCase(t *testing.T) {
	data := interceptOnly()
	s := data.score([]float64{math.Log(4)})
	want := []float64{-0.8*math.Log(0.8) - 0.2*math.Log(0.2), -math.Log(0.8*0.2) / 2, 0.8, 0.5}
	if got := []float64{s.loss, s.worstLoss, s.accuracy, s.worstAccuracy}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
	if w := data.equalisingWeights(); !floats.EqualApprox([]float64{floats.Sum(w[:600]), floats.Sum(w[600:])}, []float64{500, 500}, 1e-12) {
		t.Errorf("the groups' rows weigh %v and %v", w[0], w[600])
	}
	if best := data.maxRobust([][]float64{{-1}, {1}, {2}}); best != 1 {
		t.Errorf("fit %d was chosen", best)
	}
}

// The first fit misses the 200 failures, so upweighting them by λ makes the odds 4/λ.
func TestTrainTwiceMovesTheOdds(t *testing.T) {
	fits, err := interceptOnly().trainTwice(t.Context(), []float64{1}, []float64{2, 4, 8})
	if err != nil {
		t.Fatal(err)
	}
	if got := slices.Concat(fits...); !floats.EqualApprox(got, []float64{math.Ln2, 0, -math.Ln2}, 0.005) {
		t.Errorf("the log odds are %v", got)
	}
}
