package ours

import (
	"fmt"
	"slices"

	"github.com/pith/pith/harness"
)

var robustnessCurves = []harness.Curve{
	{Series: harness.Series{Method: "full"}, Label: "all rows", Color: harness.Grey},
	{Series: harness.Series{Method: "no-feature"}, Label: "feature removed", Color: harness.Purple},
	{Series: harness.Series{Method: "jtt"}, Label: "Just Train Twice", Color: harness.Green},
	{Series: harness.Series{Method: "coreset"}, Label: "coreset, no groups", Color: harness.Sky},
	{Series: harness.Series{Method: "coreset-proportional"}, Label: "coreset, proportional", Color: harness.Blue},
	{Series: harness.Series{Method: "coreset-equal"}, Label: "coreset, equal weight", Color: harness.Red},
	{Series: harness.Series{Method: "reweighted"}, Label: "all rows, equal weight", Color: harness.Orange},
}

func robustnessFigure(s study, p robustnessParams) harness.Figure {
	panel := func(title, yLabel, metric string, values harness.Range) harness.Panel {
		curves := slices.Clone(robustnessCurves)
		for i := range curves {
			curves[i].Metric = metric
		}
		return harness.Panel{
			Title: title, XLabel: "groups", YLabel: yLabel, Kind: harness.Bars, Range: values,
			Ticks: []string{"feature", "feature × response"}, Curves: curves,
		}
	}
	return harness.Figure{
		Data:    datasetTitles[s.dataset],
		Caption: fmt.Sprintf("Held-out scores of %s. The sensitive feature is %s, and a coreset has %d rows.", s.subject, s.grouping, p.Size),
		Panels: []harness.Panel{
			panel("Mean loss", "logistic loss", "loss", harness.NonNegative),
			panel("Worst group's loss", "logistic loss", "worst-loss", harness.NonNegative),
			panel("Mean accuracy", "accuracy", "accuracy", harness.Proportion),
			panel("Worst group's accuracy", "accuracy", "worst-accuracy", harness.Proportion),
		},
	}
}

func robustnessClaims() []harness.Claim {
	compare := func(name, source, metric, left string, relation harness.Relation, right string, x []float64, statement string) harness.Claim {
		claim := harness.Claim{
			Name: name, Source: source, Statement: statement, X: x,
			Left: harness.Series{Method: left, Metric: metric}, Relation: relation, Right: harness.Series{Method: right, Metric: metric},
		}
		if relation == harness.AlwaysEqual {
			claim.Tolerance = 0.01
		}
		return claim
	}
	feature, crossed := []float64{byFeature}, []float64{byFeatureAndResponse}
	return []harness.Claim{
		compare("removal-costs-accuracy", byControl, "accuracy", "no-feature", harness.Below, "full", feature,
			"Removing the feature lowers mean accuracy."),
		compare("removal-hurts-worst-group", byControl, "worst-loss", "no-feature", harness.Above, "full", feature,
			"By feature, removing it raises the worst group's loss."),
		compare("equal-weight-helps", "ours", "worst-accuracy", "coreset-equal", harness.Above, "full", feature,
			"By feature, the equal-weight coreset has a higher worst-group accuracy than the full fit."),
		compare("jtt-helps-crossed", byControl, "worst-accuracy", "jtt", harness.Above, "full", crossed,
			"By feature and response, Just Train Twice has a higher worst-group accuracy than the full fit."),
		compare("equal-weight-helps-crossed", "ours", "worst-accuracy", "coreset-equal", harness.Above, "full", crossed,
			"By feature and response, the equal-weight coreset has a higher worst-group accuracy than the full fit."),
		compare("equal-weight-beats-jtt-crossed", "ours", "worst-accuracy", "coreset-equal", harness.Above, "jtt", crossed,
			"By feature and response, the equal-weight coreset has a higher worst-group accuracy than Just Train Twice."),
		compare("equal-weight-costs-crossed", byControl, "accuracy", "coreset-equal", harness.Below, "full", crossed,
			"By feature and response, the equal-weight coreset has a lower mean accuracy than the full fit."),
		compare("proportional-matches-full", "ours", "loss", "coreset-proportional", harness.AlwaysEqual, "full", nil,
			"The proportional coreset's mean loss is within 0.01 of the full fit's in every trial."),
		compare("equal-weight-matches-reweighting", "ours", "loss", "coreset-equal", harness.AlwaysEqual, "reweighted", nil,
			"The equal-weight coreset's mean loss is within 0.01 of that of all rows under the same weighting, in every trial."),
	}
}
