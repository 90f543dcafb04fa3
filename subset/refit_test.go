package subset_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/internal/indices"
	"github.com/pith/pith/subset"
)

var (
	awkwardTables = flag.Int("tables", 9, "how many seeded tables are refitted; make test-interop takes 225")
	firstTable    = flag.Int("first-table", 0, "the number of the first")
)

// flat is a prior's scale that no data feel. A parameter with a standard error over undetermined is separated.
const flat, undetermined = 1e4, 5

func build(t *testing.T, source table.Source, spec subset.CoresetSpec) *subset.CoresetReport {
	t.Helper()
	spec.Seed, spec.NoAdvice = 1, true
	report, err := subset.Coreset(t.Context(), source, spec)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// userFit is a fit of all rows by other code, which can be repeated on a coreset.
type userFit struct {
	refitter
	name       string
	priorScale float64
	mode       []float64
	covariance *mat.Dense
}

func (a awkward) userFit(name string, x *mat.Dense, priorScale float64) userFit {
	u := userFit{refitter: newRefitter(a.family, x, a.y), name: name, priorScale: priorScale}
	u.mode, u.covariance = u.fit(indices.UpTo(len(a.y)), slices.Repeat([]float64{1}, len(a.y)), priorScale)
	return u
}

// shift is the most that a refit moves any parameter that the data determine, in standard errors.
func (u userFit) shift(s subset.Selection) (worst float64) {
	mode, _ := u.fit(s.Rows, s.Weights, u.priorScale)
	for j, value := range mode {
		if deviation := math.Sqrt(u.covariance.At(j, j)); deviation < undetermined {
			worst = max(worst, math.Abs(value-u.mode[j])/deviation)
		}
	}
	return worst
}

// tally keeps the worst of each measure over all tables.
type tally struct {
	sync.Mutex
	worst       map[string]float64
	built, good int
}

func (w *tally) atMost(t *testing.T, name string, value, limit float64) {
	t.Helper()
	w.Lock()
	defer w.Unlock()
	if w.worst[name] = max(w.worst[name], value); !(value <= limit) {
		t.Errorf("%s is %.3g, and the limit is %g", name, value, limit)
	}
}

func TestGoodCoresetsSurviveTheUsersRefit(t *testing.T) {
	if testing.Short() {
		t.Skip("fits many tables by finite differences")
	}
	w := &tally{worst: map[string]float64{}}
	t.Run("table", func(t *testing.T) {
		for _, number := range indices.From(*firstTable, *awkwardTables) {
			a := newAwkward(number)
			t.Run(fmt.Sprint(number, " ", a.family), func(t *testing.T) {
				t.Parallel()
				a.check(t, w, []string{[]string{"g", "site"}[number%2]})
			})
		}
	})
	if t.Logf("at 15 rows a parameter, %d of %d are good; the worst of each measure: %v", w.good, w.built, w.worst); 10*w.good < 9*w.built {
		t.Fail()
	}
}

func (a awkward) check(t *testing.T, w *tally, group []string) {
	fits := []userFit{
		a.userFit("a flat prior", a.design(true, true), flat),
		a.userFit("N(0, 2.5²) on scaled inputs", a.design(true, false), 2.5),
		a.userFit("N(0, 2.5²) on scaled columns", a.design(false, true), 2.5),
	}
	spec := subset.CoresetSpec{Model: a.family, Formula: []string{a.formula}, Sizing: subset.Sizing{Size: max(15*len(fits[0].mode), 60)}}
	plain := build(t, a.source(), spec)
	spec.Group = group
	grouped := build(t, a.source(), spec)
	spec.Size, spec.AutoSize = 0, true
	auto := build(t, a.source(), spec)

	w.atMost(t, "the printed fit's distance from the maximum likelihood", a.printedShift(plain, a.userFit("", a.design(false, true), 1e8)), 0.1)
	if plain.Verdict == "good" && grouped.Verdict != "good" || auto.Verdict != "good" {
		t.Errorf("grouped: %s; with --size auto: %s", grouped.Cause, auto.Cause)
	}
	for _, report := range []*subset.CoresetReport{plain, grouped, auto} {
		for i := 0; i < len(fits) && report.Verdict == "good"; i++ {
			w.atMost(t, "the shift under "+fits[i].name, fits[i].shift(report.Selection), 0.25)
		}
	}
	for _, report := range []*subset.CoresetReport{plain, grouped} {
		w.Lock()
		w.built, w.good = w.built+1, w.good+int(indicator(report.Verdict == "good"))
		w.Unlock()
		if report.Verdict != "good" {
			t.Log(report.Cause)
			continue
		}
		w.atMost(t, "the error in the rare level's interval", a.intervalError(fits[0], report.Selection), 0.2)
	}
}

// printedShift compares the coefficients in the table's own units with a fit on scaled columns.
func (a awkward) printedShift(report *subset.CoresetReport, want userFit) (worst float64) {
	raw := a.design(false, false)
	_, p := raw.Dims()
	for j, c := range report.Coefficients {
		// The intercept is the fitted value at zero, of which scaling keeps no record.
		column := mat.Col(nil, j%p, raw)
		if c.Name == "(intercept)" || floats.Min(column) == floats.Max(column) {
			continue
		}
		unit := stat.StdDev(column, nil)
		if name := a.columns[j%p-(p-len(a.columns))][0]; name == "b" || name == "rare" {
			unit = 1
		}
		if deviation := math.Sqrt(want.covariance.At(j, j)); !c.ByPrior {
			worst = max(worst, math.Abs(float64(c.Original.DataMode)*unit-want.mode[j])/deviation)
		} else if deviation < undetermined {
			return math.Inf(1)
		}
	}
	return worst
}

// intervalError finds the rare level's 95% interval by quadrature, under N(0, 50²) and with the other parameters at
// their mode. It returns the larger gap between the coreset's ends and the data's, in standard deviations.
func (a awkward) intervalError(u userFit, s subset.Selection) float64 {
	x := a.design(true, true)
	_, p := x.Dims()
	level := p - len(a.columns) + slices.IndexFunc(a.columns, func(c []string) bool { return c[0] == "rare" })
	// The grid is dense near the mode, and reaches far into the prior's tail.
	grid, widths := floats.Span(make([]float64, 3001), -7, 7), make([]float64, 3001)
	for i, u := range grid {
		grid[i], widths[i] = 0.4*math.Sinh(u), math.Cosh(u)
	}
	summarise := func(rows []int, weights []float64) (low, high, deviation float64) {
		density := make([]float64, len(grid))
		for i, row := range rows {
			if a.g[row] != "rare" {
				continue
			}
			var v []float64
			for set := range u.sets {
				v = append(v, floats.Dot(x.RawRowView(row), u.mode[set*p:(set+1)*p]))
			}
			v = append(v, u.mode[u.sets*p:]...)
			others := v[0] - u.mode[level]
			for k, effect := range grid {
				v[0] = others + effect
				density[k] += weights[i] * u.logLikelihood(v, a.y[row])
			}
		}
		peak := floats.Max(density)
		for k, effect := range grid {
			density[k] = widths[k] * math.Exp(density[k]-peak-effect*effect/5000)
		}
		_, deviation = stat.PopMeanStdDev(grid, density)
		return stat.Quantile(0.025, stat.LinInterp, grid, density), stat.Quantile(0.975, stat.LinInterp, grid, density), deviation
	}
	low, high, deviation := summarise(indices.UpTo(len(a.y)), slices.Repeat([]float64{1}, len(a.y)))
	ownLow, ownHigh, _ := summarise(s.Rows, s.Weights)
	return max(math.Abs(ownLow-low), math.Abs(ownHigh-high)) / deviation
}
