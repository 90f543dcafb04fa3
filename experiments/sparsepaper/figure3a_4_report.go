package sparsepaper

import (
	"fmt"

	"github.com/pith/pith/experiments/internal/looks"
	"github.com/pith/pith/experiments/internal/solvers"
	"github.com/pith/pith/harness"
)

func sensingTestError(method string) harness.Series {
	return harness.Series{Method: method, Metric: "test-error"}
}

func sensingFigure(p sensingParams) harness.Figure {
	return harness.Figure{
		Caption: "A histogram compressed to k bins from random measurements, and scored on fresh ones. The published curves " +
			"are on Texas hospital charges and ours on other data, so compare the order of the methods and not their heights: " +
			"on the RAND spending our Lasso and Random lie above the published curves, and our IHT below. " +
			"The paper gives no penalty for Lasso; this one is untuned.",
		Data: p.name() + ", a stand-in for the paper's hospital charges",
		Panels: []harness.Panel{{
			Title: "Test error by size", XLabel: "bins kept, k", YLabel: "test error", Range: harness.NonNegative,
			Curves: []harness.Curve{
				{Series: sensingTestError("iht"), Label: "IHT", Color: harness.Blue, Published: published("3a", "iht")},
				{Series: sensingTestError("lasso-untuned"), Label: "Lasso", Color: harness.Red, Published: published("3a", "lasso")},
				{Series: sensingTestError("random"), Label: "Random", Color: harness.Orange, Published: published("3a", "random")},
			},
		}},
		Further: []harness.Figure{p.convergenceFigure(), sensingOursFigure(p.added)},
	}
}

// convergenceFigure is figure 4a, in the colours of figure 3a.
func (p sensingParams) convergenceFigure() harness.Figure {
	final := func(method string) harness.Series { return harness.Series{Method: method, Metric: "final-test-error"} }
	training := harness.Series{Method: "iht", Metric: "train-error-by-iteration"}
	return harness.Figure{
		Name: "convergence",
		Caption: "IHT's training error at each iteration, and the three test errors after training. The published curves " +
			"are at k = 200 on other data, so their heights differ from ours.",
		Panels: []harness.Panel{{
			Title: fmt.Sprintf("Convergence at k = %d", p.TracedSize), XLabel: "iteration", YLabel: "error", Range: harness.NonNegative,
			Curves: []harness.Curve{
				{Series: training, Label: "IHT, training", Color: harness.Indigo, Dashed: true, Published: published("4a", "iht-train")},
				{Series: final("iht"), Label: "IHT", Color: harness.Blue, Published: published("4a", "iht")},
				{Series: final("lasso-untuned"), Label: "Lasso", Color: harness.Red, Published: published("4a", "lasso")},
				{Series: final("random"), Label: "Random", Color: harness.Orange, Published: published("4a", "random")},
			},
		}},
	}
}

func sensingOursFigure(g solvers.List) harness.Figure {
	return harness.Figure{
		Name: "ours",
		Caption: "Our methods, and a Lasso tuned on training error as a control. The floor is the histogram's own projection, " +
			"which no method can beat.",
		Panels: []harness.Panel{{
			Title: "Our methods and a tuned Lasso", XLabel: "bins kept, k", YLabel: "test error", Range: harness.NonNegative,
			Curves: append([]harness.Curve{
				{Series: sensingTestError("iht"), Label: "IHT", Color: harness.Blue},
				{Series: sensingTestError("exchange"), Label: "exchange (ours)", Color: harness.Black},
				{Series: sensingTestError("lasso"), Label: "Lasso, tuned", Color: harness.Red, Dashed: true},
				{Series: sensingTestError("lasso-non-negative"), Label: "non-negative Lasso (ours)", Color: harness.Purple},
				{Series: sensingTestError("amp"), Label: "amp (ours)", Color: harness.Green},
				{Series: sensingTestError("floor"), Label: "floor", Color: harness.Grey, Dashed: true},
			}, looks.CoresetCurves(harness.PaperCase, "test-error", g.Names()...)...),
		}},
	}
}
