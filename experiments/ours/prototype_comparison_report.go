package ours

import (
	"fmt"
	"slices"

	"github.com/pith/pith/harness"
)

// thinningCurves names the methods. Those with equal weights are dashed.
var thinningCurves = []harness.Curve{
	{Series: harness.Series{Method: "ours"}, Label: "ours", Color: harness.Black},
	{Series: harness.Series{Method: "ours-equal"}, Label: "ours, equal weights", Color: harness.Black, Dashed: true},
	{Series: harness.Series{Method: "thinning-refitted"}, Label: "Compress++, refitted", Color: harness.Blue},
	{Series: harness.Series{Method: "thinning"}, Label: "Compress++", Color: harness.Blue, Dashed: true},
	{Series: harness.Series{Method: "greedy"}, Label: "greedy", Color: harness.Red, Dashed: true},
	{Series: harness.Series{Method: "random"}, Label: "random sample", Color: harness.Grey, Dashed: true},
}

var thinningTitles = map[string]string{
	"digits": "the digits", "normal": "normal rows in 10 dimensions", "mixture": "a mixture in 3 dimensions",
}

func thinningFigure(p thinningParams) harness.Figure {
	panels := func(metric, label string) (panels []harness.Panel) {
		for _, name := range thinningCases {
			curves := slices.Clone(thinningCurves)
			for i := range curves {
				curves[i].Case, curves[i].Metric = name, metric
			}
			panels = append(panels, harness.Panel{Title: "On " + thinningTitles[name], XLabel: "size, k", YLabel: label, LogX: true, Curves: curves})
		}
		return panels
	}
	return harness.Figure{
		Data: "8 × 8 digits, and generated rows",
		Caption: fmt.Sprintf("Prototypes of %d rows, by the MMD² that all but the random sample aim at (a–c), "+
			"and by the columns' distribution functions, which none does (d–f). Dashed methods weigh their rows equally.", p.Rows),
		Panels: slices.Concat(panels("log10-mmd2", "log10 of MMD²"), panels("cdf-gap", "mean Kolmogorov–Smirnov distance")),
	}
}

func thinningClaims(thinningParams) (claims []harness.Claim) {
	for _, name := range thinningCases {
		beats := func(ours, rival, metric, statement string) {
			claims = append(claims, harness.Claim{
				Name: fmt.Sprintf("%s-beats-%s-%s-%s", ours, rival, metric, name), Source: "ours",
				Statement: fmt.Sprintf("On %s, %s at every k.", thinningTitles[name], statement),
				Left:      harness.Series{Case: name, Method: ours, Metric: metric}, Relation: harness.Below,
				Right: harness.Series{Case: name, Method: rival, Metric: metric},
			})
		}
		beats("ours", "thinning-refitted", "log10-mmd2", "ours has a lower MMD² than Compress++ with refitted weights")
		beats("ours", "greedy", "log10-mmd2", "ours has a lower MMD² than greedy")
		beats("ours-equal", "thinning", "log10-mmd2", "ours with equal weights has a lower MMD² than Compress++")
		beats("ours", "thinning", "cdf-gap", "ours is nearer to the columns' distributions than Compress++")
	}
	return claims
}
