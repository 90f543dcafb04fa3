package figure

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		low, high  float64
		log, whole bool
		want       string
	}{
		{0, 0.3, false, false, "0.00 0.05 0.10 0.15 0.20 0.25 0.30"},
		{-20, 45, false, false, "−20 −10 0 10 20 30 40"},
		{0, 2, false, true, "0 1 2"},
		{0, 3e-7, false, false, "0 5×10⁻⁸ 1×10⁻⁷ 1.5×10⁻⁷ 2×10⁻⁷ 2.5×10⁻⁷ 3×10⁻⁷"},
		{1e-5, 1e-2, true, false, "10⁻⁵ 10⁻⁴ 10⁻³ 10⁻²"},
		{1e-30, 1, true, false, "10⁻²⁸ 10⁻²⁴ 10⁻²⁰ 10⁻¹⁶ 10⁻¹² 10⁻⁸ 10⁻⁴ 10⁰"},
		{0.02, 0.6, true, false, "0.02 0.05 0.1 0.2 0.5"},
		{9e-5, 1.3e-4, true, false, "9×10⁻⁵ 1×10⁻⁴ 1.1×10⁻⁴ 1.2×10⁻⁴ 1.3×10⁻⁴"},
	} {
		var labels []string
		for _, tick := range numericAxis([]float64{c.low, c.high}, c.log, c.whole).ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%v to %v: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func TestEveryRangeGetsDistinctTicks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		low := math.Pow(10, 60*random.Float64()-30)
		high := low * (1 + math.Pow(10, 30*random.Float64()-17))
		a := numericAxis([]float64{low, high}, i%2 == 0, false)
		if n := len(a.ticks); n < 3 || n > 10 || a.coordinate(low) <= a.min || a.coordinate(high) >= a.max {
			t.Fatalf("%v to %v: %+v", low, high, a)
		}
		for j, tick := range a.ticks[1:] {
			if last := a.ticks[j]; tick.Label == last.Label || a.coordinate(tick.Value) <= a.coordinate(last.Value) {
				t.Fatalf("%v to %v: %v", low, high, a.ticks)
			}
		}
	}
}
