package experiments

import (
	"cmp"
	"context"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/iht"
	"github.com/pith/pith/algorithms/pursuit"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/harness"
)

type shiftParams struct {
	twoGroups
	Iterations int       `toml:"iterations"`
	ControlC   []float64 `toml:"control_c"`
}

const (
	countShare  = "minority-count-share"
	weightShare = "minority-weight-share"
)

func distributionShift() harness.Registered {
	return harness.Register(harness.Experiment[shiftParams]{
		Name:    "distribution-shift",
		Summary: "coreset paper, figure 1 left: a uniform constraint loses the minority",
		Validate: func(p shiftParams) error {
			return cmp.Or(p.validate(), positive("iterations", p.Iterations), ascending("control_c", p.ControlC))
		},
		Cases:  func(shiftParams) []string { return []string{harness.PaperCase, "separation", "variance"} },
		Run:    runShift,
		Figure: shiftFigure,
		Claims: shiftClaims,
	})
}

func runShift(ctx context.Context, t *harness.Trial, p shiftParams) error {
	switch t.Case {
	case harness.PaperCase:
		return p.recordShares(ctx, t, 0, p.C, p.C*p.C)
	case "variance":
		return p.recordShares(ctx, t, 0, p.C, p.C)
	}
	for _, c := range p.ControlC {
		if err := p.recordShares(ctx, t, c, c, c*c); err != nil {
			return err
		}
	}
	return nil
}

func (p shiftParams) recordShares(ctx context.Context, t *harness.Trial, x, c, narrowing float64) error {
	grouped, err := p.draw(t.Rand("data"), c, narrowing)
	if err != nil {
		return err
	}
	uniform := grouped
	if uniform.Constraint, err = constraint.Uniform(len(grouped.Groups), p.Size); err != nil {
		return err
	}
	t.Record("data", countShare, x, float64(p.Minority)/float64(len(grouped.Groups)))
	t.Record("data", weightShare, x, float64(p.Minority)/float64(len(grouped.Groups)))
	for _, method := range []struct {
		name       string
		solve      solver.Func
		problem    solver.Problem
		iterations int
	}{
		{"uniform-iht", iht.Solver{Variant: iht.AIHT2}.Solve, uniform, p.Iterations},
		{"group-iht", iht.Solver{Variant: iht.AIHT2}.Solve, grouped, p.Iterations},
		{"giga", pursuit.GIGA, uniform, 0},
	} {
		result, err := method.solve(ctx, method.problem, solver.Settings{Iterations: method.iterations})
		if err != nil {
			return err
		}
		var count, weight [2]float64
		for i, point := range result.Weights.Points {
			count[grouped.Groups[point]]++
			weight[grouped.Groups[point]] += result.Weights.Values[i]
		}
		t.Record(method.name, countShare, x, count[1]/(count[0]+count[1]))
		t.Record(method.name, weightShare, x, weight[1]/(weight[0]+weight[1]))
	}
	return ctx.Err()
}

func shiftFigure(shiftParams) harness.Figure {
	curves := func(inCase, metric string) []harness.Curve {
		series := func(method string) harness.Series {
			return harness.Series{Case: inCase, Method: method, Metric: metric}
		}
		return []harness.Curve{
			{Series: series("data"), Label: "data", Color: harness.Grey, Dashed: true},
			{Series: series("uniform-iht"), Label: "IHT, uniform", Color: harness.Red},
			{Series: series("group-iht"), Label: "IHT, group quotas", Color: harness.Blue},
			{Series: series("giga"), Label: "GIGA, uniform", Color: harness.Green},
		}
	}
	paper := curves(harness.PaperCase, countShare)
	paper[1].Published = []harness.Point{{Y: 0}}
	paper[2].Published = []harness.Point{{Y: 0.2}}
	const points, weight, separation = "minority's share of the points", "minority's share of the weight", "separation c of the groups"
	return harness.Figure{
		Caption: "The minority's share of a coreset. (a) is the paper's figure. The controls show that equal counts " +
			"are not equal weight (b), and how both shares move as the groups are drawn apart (c, d).",
		Panels: []harness.Panel{
			{Title: "Points", Kind: harness.Bars, XLabel: "method", YLabel: points, Ticks: []string{""}, Curves: paper},
			{Title: "Weight", Kind: harness.Bars, XLabel: "method", YLabel: weight, Ticks: []string{""}, Curves: curves(harness.PaperCase, weightShare)},
			{Title: "Points, by separation", XLabel: separation, YLabel: points, LogX: true, Curves: curves("separation", countShare)},
			{Title: "Weight, by separation", XLabel: separation, YLabel: weight, LogX: true, Curves: curves("separation", weightShare)},
		},
	}
}

func shiftClaims(shiftParams) []harness.Claim {
	return []harness.Claim{{
		Name: "uniform-loses-minority", Source: byCoresetPaper,
		Statement: "The uniform constraint picks no minority point in any trial.",
		Left:      harness.Series{Method: "uniform-iht", Metric: countShare}, Relation: harness.AlwaysEqual,
	}, {
		Name: "groups-keep-counts", Source: byCoresetPaper,
		Statement: "The group constraint gives the minority exactly its share of the points.",
		Left:      harness.Series{Method: "group-iht", Metric: countShare}, Relation: harness.AlwaysEqual,
		Right: harness.Series{Method: "data", Metric: countShare}, Tolerance: 1e-9,
	}, {
		Name: "groups-keep-weight", Source: byControl,
		Statement: "The group constraint also gives the minority its share of the weight, to within 0.05.",
		Left:      harness.Series{Method: "group-iht", Metric: weightShare}, Relation: harness.AlwaysEqual,
		Right: harness.Series{Method: "data", Metric: weightShare}, Tolerance: 0.05,
	}, {
		Name: "lost-as-variance", Source: byControl,
		Statement: "No minority point is picked in any trial if c² scales the variance and not the standard deviation.",
		Left:      harness.Series{Case: "variance", Method: "uniform-iht", Metric: countShare}, Relation: harness.AlwaysEqual,
	}, {
		Name: "giga-keeps-minority", Source: byControl,
		Statement: "GIGA, which normalises the vectors, picks minority points at every separation without quotas.",
		Left:      harness.Series{Case: "separation", Method: "giga", Metric: countShare}, Relation: harness.Above,
	}}
}
