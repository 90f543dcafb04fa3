package subset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/internal/plural"
)

// fewRows is the most rows of a level or a group that can be blamed for being too few.
const fewRows = 5

// cause says in a sentence why a coreset is poor.
func (j *coresetJob) cause(a attempt) string {
	v, size := a.verdict, len(a.Weights.Points)
	switch v.Fault() {
	case coreset.NoFault:
		return ""
	case coreset.FewDraws:
		draws, _ := j.LogLik.Dims()
		return fmt.Sprintf("%d of the %d draws differ, and they are worth about %.0f independent ones, which is too few to judge by", v.DistinctDraws, draws, v.EffectiveDraws)
	}
	if j.coded == nil {
		return cmp.Or(j.scarceGroup(a), fmt.Sprintf("%s cannot follow the log-likelihood at the held-out draws", plural.Count(size, "row")))
	}
	if v.Fault() == coreset.Misfit {
		cause := "the two fits agree, but the posterior is far from normal, and the true log-likelihoods differ"
		return strings.Join(append([]string{cause}, j.coded.unbounded...), "; ")
	}
	worst := j.coded.features[worstCoefficient(j.compareFits(v))]
	general := fmt.Sprintf("%s cannot carry %s, and %q suffers most", plural.Count(size, "row"), plural.Count(len(j.coded.features), "coefficient"), worst.Name)
	if j.Method != defaultMethod {
		return "the method is a baseline, and " + general
	}
	if scarce := cmp.Or(j.scarceLevel(a, worst), j.scarceGroup(a)); scarce != "" {
		return fmt.Sprintf("%s; %s", scarce, general)
	}
	return general
}

// worstCoefficient is the one that adds most to the divergence, by its shift and its spread.
func worstCoefficient(coefficients []Coefficient) int {
	harm := make([]float64, len(coefficients))
	for i, c := range coefficients {
		ratio := float64(c.CoresetSD / c.DataSD)
		harm[i] = float64(c.Shift*c.Shift) + math.Pow(ratio-1/ratio, 2)/2
	}
	return floats.MaxIdx(harm)
}

// scarceLevel names the level behind a coefficient, if the coreset has few of its rows.
// A scarce first level, which has no dummy, harms all its column's others and the intercept.
func (j *coresetJob) scarceLevel(a attempt, worst design.Feature) string {
	for _, c := range j.coded.predictors {
		if c.Levels == nil || worst.Column != "" && worst.Column != c.Name {
			continue
		}
		levels, chosen, all := make([]float64, len(a.Weights.Points)), make([]int, len(c.Levels)), levelCounts(c)
		c.Read(levels, a.Weights.Points)
		for _, level := range levels {
			chosen[int(level)]++
		}
		for _, level := range []int{max(0, slices.Index(c.Levels, worst.Level)), 0} {
			if chosen[level] <= fewRows && chosen[level] < all[level] {
				return fmt.Sprintf("the level %q has only %d of its %d rows", c.Name+"="+c.Levels[level], chosen[level], all[level])
			}
		}
	}
	return ""
}

// scarceGroup names the group whose few rows must each stand for the most others.
func (j *coresetJob) scarceGroup(a attempt) string {
	groups := slices.DeleteFunc(summariseGroups(j.groupings, a.Weights), func(g Group) bool { return g.Count > fewRows || g.Count == g.Rows })
	if len(groups) == 0 || a.problem.Margins == nil {
		return ""
	}
	g := slices.MinFunc(groups, func(a, b Group) int { return cmp.Or(a.Count-b.Count, b.Rows-a.Rows) })
	return fmt.Sprintf("the group %q has only %d of its %d rows", g.Label, g.Count, g.Rows)
}
