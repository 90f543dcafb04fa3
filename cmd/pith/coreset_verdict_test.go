package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/pith/pith/subset"
)

func TestSizeAutoFindsAboutTheSmallestGoodSize(t *testing.T) {
	census(t)
	found := summaryOf[subset.CoresetReport](t, logisticRun+"--size auto")
	smaller := summaryOf[subset.CoresetReport](t, fmt.Sprint(logisticRun, "--no-advice --size ", found.Size/2))
	if found.Verdict != "good" || smaller.Verdict != "poor" || smaller.Advice != "" || smaller.Cause == "" {
		t.Errorf("%d rows are %s, and half of them %s, with the cause %q and the advice %q", found.Size, found.Verdict, smaller.Verdict, smaller.Cause, smaller.Advice)
	}
}

func TestOriginalUnitsAreThoseOfLeastSquares(t *testing.T) {
	var z, level []float64
	for _, p := range census(t) {
		z, level = append(z, p.z), append(level, p.level)
	}
	intercept, slope := stat.LinearRegression(z, level, nil, false)
	s := summaryOf[subset.CoresetReport](t, "coreset t.csv --model linear --response level --predictors z --prior-scale 1e8 --size 30")
	deviation := slope / stat.Correlation(z, level, nil) * math.Sqrt((1-stat.RSquared(z, level, nil, intercept, slope))/400)
	got := []float64{float64(s.Coefficients[0].Original.DataMode), float64(s.Coefficients[1].Original.DataMode), float64(s.Coefficients[1].Original.DataSD)}
	if want := []float64{intercept, slope, deviation}; !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPoorVerdictNamesTheScarceGroupAndComesBeforeTheAdvice(t *testing.T) {
	census(t)
	_, stdout, _ := invoke(t, "coreset t.csv --model logistic --response y --predictors x,z,region --group region --quotas north=39,south=1 --size 40")
	cause, advice := strings.Index(stdout, `south" has only 1 of its 40 rows`), strings.Index(stdout, "advice: --size 40")
	if cause < 0 || advice < cause {
		t.Error(stdout)
	}
}

// Outliers have almost no slope or curvature under Student's t, so a rare level's can take
// weights that match both at the mode and are wrong a standard deviation away.
func TestStudentsTCopesWithARareLevel(t *testing.T) {
	t.Chdir(t.TempDir())
	for seed := range uint64(6) {
		noise := distuv.StudentsT{Sigma: 1, Nu: 3, Src: rand.NewPCG(seed, 1)}
		table := []byte("y,kind\n")
		for row := range 20_000 {
			table = fmt.Appendf(table, "%.4f,%s\n", noise.Rand(), either(row < 15, "rare", "usual"))
		}
		put(t, "t.csv", string(table))
		s := summaryOf[subset.CoresetReport](t, "coreset t.csv --model student --response y --predictors kind --size 60")
		if s.Verdict != "good" || s.FreshVariance > 0.02 {
			t.Errorf("seed %d: %s, with a variance of %g", seed, s.Verdict, s.FreshVariance)
		}
	}
}

func TestTheCovarianceIsThatOfLeastSquares(t *testing.T) {
	var z []float64
	for _, p := range census(t) {
		z = append(z, p.z)
	}
	s := summaryOf[subset.CoresetReport](t, "coreset t.csv --model linear --response level --predictors z --size 30 --covariance")
	sigma, n := float64(s.ExtraParameters[0].Original.DataMode), float64(len(z))
	mean, variance := stat.PopMeanVariance(z, nil)
	slope := sigma * sigma / (n * variance)
	got := []float64{float64(s.Covariance[1][1]) / slope, float64(s.Covariance[0][1]) / (-mean * slope), float64(s.Covariance[2][2]) / (sigma * sigma / (2 * n))}
	if !floats.EqualApprox(got, []float64{1, 1, 1}, 1e-3) {
		t.Errorf("the ratios to the closed form are %v", got)
	}
}
