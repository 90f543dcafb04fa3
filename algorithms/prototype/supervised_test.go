package prototype

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/indices"
)

// labelled is a training set beside its loss worked out from the definition.
type labelled struct {
	x        *mat.Dense
	labels   []int
	settings TrainingSettings
	set      *TrainingSet
}

// newLabelled draws n rows, and a noisy variant of every third.
func newLabelled(t *testing.T, n, d int, memory int64) labelled {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	x, labels := randomRows(rng, n, d, 3)
	s := TrainingSettings{Memory: memory}
	for row := 0; row < n; row += 3 {
		s.Sources = append(s.Sources, row)
	}
	s.Variants = gather(x, s.Sources)
	s.Variants.Apply(func(_, _ int, v float64) float64 { return v + 0.3*rng.NormFloat64() }, s.Variants)
	return labelled{x, labels, s, must(NewTrainingSet(t.Context(), x, labels, s))}
}

// loss lets each query consult that many of its nearest rows.
func (l labelled) loss(points []int, factor float64, neighbours int) float64 {
	n := len(l.labels)
	var queries mat.Dense
	queries.Stack(l.x, l.settings.Variants)
	loss := 0.0
	for query, source := range append(indices.UpTo(n), l.settings.Sources...) {
		distances := make([]float64, n)
		for row := range n {
			distances[row] = floats.Distance(queries.RawRowView(query), l.x.RawRowView(row), 2)
		}
		distances[source] = math.Inf(1)
		reach := slices.Sorted(slices.Values(distances))[neighbours-1]
		var own, rival float64
		for _, point := range points {
			switch vote := math.Pow(distances[point], -16); {
			case distances[point] > reach:
			case l.labels[point] == l.labels[source]:
				own += vote
			default:
				rival += factor * vote
			}
		}
		if own == 0 {
			loss++
		} else {
			loss += rival / (own + rival)
		}
	}
	return loss
}

// voteCases cover each way of finding votes. In two dimensions a single vote
// often dwarfs the rest, which tests the subtraction.
var voteCases = []struct {
	name                   string
	n, d, size, neighbours int
	memory                 int64
}{
	{name: "complete lists", n: 90, d: 2, size: 9, neighbours: 89},
	{name: "one prototype", n: 30, d: 2, size: 1, neighbours: 29},
	{name: "start of lists", n: 300, d: 12, size: 30, neighbours: 256},
	{name: "short lists", n: 200, d: 12, size: 30, neighbours: 64, memory: 1},
	{name: "on demand", n: 200, d: 2, size: 12, neighbours: 199, memory: 1},
}

func TestSwapGainEqualsTheFallInLoss(t *testing.T) {
	const factor = 0.4
	for _, c := range voteCases {
		l := newLabelled(t, c.n, c.d, c.memory)
		search := must(newSwapSearch(t.Context(), l.set, c.size, SupervisedSettings{RivalFactor: factor}))
		before := l.loss(search.points, factor, c.neighbours)
		near(t, c.name+": the first loss", search.loss(), before, 1e-4)
		for place := range min(c.size, 5) {
			rows := search.candidates(search.points[place])[:2]
			influences := search.votes.influences(rows)
			search.remove(rows[0], influences[0])
			gain := search.gain(influences[1]) - search.gain(influences[0])
			search.insert(rows[1], influences[1])
			search.points[place] = rows[1]
			after := l.loss(search.points, factor, c.neighbours)
			near(t, c.name+": the gain", gain, before-after, 1e-4)
			before = after
		}
	}
}

func TestNearestListsAreTheStartOfCompleteOnes(t *testing.T) {
	// Among this many queries, some guess too high a cutoff.
	short, complete := newLabelled(t, 900, 3, 1).set, newLabelled(t, 900, 3, 0).set
	for query, list := range short.nearest {
		if !slices.Equal(list, complete.nearest[query][:shortestList]) {
			t.Fatalf("query %d lists other rows than its nearest", query)
		}
	}
}

func TestSupervisedLossNeverRises(t *testing.T) {
	for _, c := range voteCases {
		l := newLabelled(t, c.n, c.d, c.memory)
		start := indices.UpTo(c.size)
		first := l.loss(start, 1, c.neighbours)
		previous := first
		for sweeps := 1; sweeps <= 4; sweeps++ {
			got := must(Supervised(t.Context(), l.set, c.size, SupervisedSettings{Start: start, Sweeps: sweeps}))
			near(t, c.name+": the loss", got.Loss, l.loss(got.Points, 1, c.neighbours), 1e-4)
			if got.Loss > previous+1e-4 || len(slices.Compact(got.Points)) != c.size {
				t.Errorf("%s: sweep %d took the loss from %g to %g with %v", c.name, sweeps, previous, got.Loss, got.Points)
			}
			previous = got.Loss
		}
		if c.size > 1 && previous > first-1 {
			t.Errorf("%s: the loss only fell from %g to %g", c.name, first, previous)
		}
		held := must(Supervised(t.Context(), l.set, c.size, SupervisedSettings{Start: start, Threshold: 1e3}))
		if !slices.Equal(held.Points, start) || held.Status != solver.Converged {
			t.Errorf("%s: a threshold above the whole loss gave %v", c.name, held)
		}
	}
}

func TestSupervisedBeatsGreedyOnHeldOutRows(t *testing.T) {
	const n, all = 600, 2600
	x, labels := randomRows(rand.New(rand.NewPCG(3, 4)), all, 4, 3)
	train := rowRange(x, 0, n)
	scorer := must(NewScorer(t.Context(), train, rowRange(x, n, all), labels[n:]))
	errorRate := func(points []int) float64 {
		var classes []int
		for _, point := range points {
			classes = append(classes, labels[point])
		}
		return must(scorer.ErrorRate(t.Context(), points, classes))
	}
	local := must(NewKernel(t.Context(), train, KernelSettings{Gamma: 0.2, Labels: labels[:n]}))
	set := must(NewTrainingSet(t.Context(), train, labels[:n], TrainingSettings{}))
	for _, size := range []int{15, 30, 60} {
		start, _, err := Greedy(t.Context(), local, size)
		got := must(Supervised(t.Context(), set, size, SupervisedSettings{Start: start}))
		if ours, greedy := errorRate(got.Points), errorRate(start); err != nil || ours >= greedy {
			t.Errorf("size %d: the error is %g, and Greedy's %g (%v)", size, ours, greedy, err)
		}
	}
}

func TestSupervisedIgnoresThreadsUnitsAndLastBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	x, labels := randomRows(rand.New(rand.NewPCG(5, 6)), 400, 3, 3)
	x.Apply(func(_, _ int, v float64) float64 { return v - 1e6 }, x)
	// Repeated rows have distances that are nothing but rounding error.
	for row := range 100 {
		x.SetRow(row, x.RawRowView(100+row))
	}
	choose := func(threads int, unit float64, memory int64) []int {
		runtime.GOMAXPROCS(threads)
		var scaled mat.Dense
		scaled.Scale(unit, x)
		set := must(NewTrainingSet(t.Context(), &scaled, labels, TrainingSettings{Memory: memory}))
		return must(Supervised(t.Context(), set, 20, SupervisedSettings{Seed: 7})).Points
	}
	for _, memory := range []int64{0, 1} {
		want := choose(1, 1, memory)
		for _, unit := range []float64{1, 1 + 1e-15, 0x1p-400, 0x1p400} {
			if got := choose(4, unit, memory); !slices.Equal(got, want) {
				t.Errorf("memory %d, unit %g: got %v, want %v", memory, unit, got, want)
			}
		}
	}
}

func TestSupervisedOnEqualRows(t *testing.T) {
	// Every vote is the same, so a query's loss is the share of rivals among the other rows.
	for _, c := range []struct {
		labels []int
		loss   float64
	}{{[]int{0}, 1}, {[]int{0, 0}, 0}, {[]int{0, 0, 1}, 2}} {
		n := len(c.labels)
		set := must(NewTrainingSet(t.Context(), mat.NewDense(n, 2, nil), c.labels, TrainingSettings{}))
		near(t, fmt.Sprint(c.labels), must(Supervised(t.Context(), set, n, SupervisedSettings{})).Loss, c.loss, 1e-12)
	}
}

func TestSupervisedNamesBadInput(t *testing.T) {
	l := newLabelled(t, 10, 2, 0)
	build := func(s TrainingSettings) error { return errorOf(NewTrainingSet(t.Context(), l.x, l.labels, s)) }
	search := func(size int, s SupervisedSettings) error { return errorOf(Supervised(t.Context(), l.set, size, s)) }
	one := mat.NewDense(1, 2, nil)
	for want, err := range map[string]error{
		"no rows in the data":     errorOf(NewTrainingSet(t.Context(), nil, nil, TrainingSettings{})),
		"0 labels for 10":         errorOf(NewTrainingSet(t.Context(), l.x, nil, TrainingSettings{})),
		"memory is -1":            build(TrainingSettings{Memory: -1}),
		"no rows in the variants": build(TrainingSettings{Sources: []int{0}}),
		"of the variants is NaN":  build(TrainingSettings{Variants: mat.NewDense(1, 2, []float64{0, math.NaN()})}),
		"have 3 columns":          build(TrainingSettings{Variants: mat.NewDense(1, 3, nil)}),
		"0 sources for 1":         build(TrainingSettings{Variants: one}),
		"source 10":               build(TrainingSettings{Variants: one, Sources: []int{10}}),
		"size is 0":               search(0, SupervisedSettings{}),
		"size is 11":              search(11, SupervisedSettings{}),
		"factor is NaN":           search(2, SupervisedSettings{RivalFactor: math.NaN()}),
		"threshold is -1":         search(2, SupervisedSettings{Threshold: -1}),
		"sweeps is -1":            search(2, SupervisedSettings{Sweeps: -1}),
		"start has 3":             search(2, SupervisedSettings{Start: []int{0, 1, 2}}),
		"prototype 10 is not":     search(2, SupervisedSettings{Start: []int{10}}),
		"prototype 1 twice":       search(2, SupervisedSettings{Start: []int{1, 1}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSupervisedStopsWithItsContext(t *testing.T) {
	l := newLabelled(t, 50, 2, 0)
	ctx, cancel := context.WithCancel(t.Context())
	search := must(newSwapSearch(ctx, l.set, 5, SupervisedSettings{RivalFactor: 1}))
	cancel()
	if status := search.run(ctx, SupervisedSettings{Sweeps: 6, Threshold: 0.1}); status != solver.Interrupted {
		t.Errorf("the status is %s", status)
	}
	for _, err := range []error{
		errorOf(NewTrainingSet(ctx, l.x, l.labels, l.settings)),
		errorOf(Supervised(ctx, l.set, 5, SupervisedSettings{})),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	}
}
