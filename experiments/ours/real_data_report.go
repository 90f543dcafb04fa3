package ours

import (
	"fmt"

	"github.com/pith/pith/experiments/internal/looks"
	"github.com/pith/pith/harness"
)

var realDataDrawn = []string{"uniform", "stratified", "giga", "frank-wolfe", "omp", "uniform-iht", "per-group", "group-iht", "ours", "ours-minimum"}

func realDataFigure(s study, p realDataParams) harness.Figure {
	figure := harness.Figure{Data: datasetTitles[s.dataset], Caption: fmt.Sprintf("Coresets of %d rows for %s, grouped by %s. A shift is the share of the rows, "+
		"or of the weight, that would have to change group to match the data.", p.Rows, s.subject, s.grouping)}
	for _, c := range [][2]string{{withGroup, "Group is a predictor"}, {withoutGroup, "Group is not a predictor"}} {
		for _, metric := range [][2]string{
			{"log10-kl", "log10 of the symmetric KL"}, {"count-shift", "shift in groups' rows"}, {"weight-shift", "shift in groups' weight"},
		} {
			panel := harness.Panel{
				Title: c[1], XLabel: "size, k", YLabel: metric[1], LogX: true, Curves: looks.CoresetCurves(c[0], metric[0], realDataDrawn...),
			}
			if metric[0] != "log10-kl" {
				panel.Range = harness.Proportion
			}
			figure.Panels = append(figure.Panels, panel)
		}
	}
	return figure
}

func realDataClaims(p realDataParams) []harness.Claim {
	var claims []harness.Claim
	for _, c := range [][2]string{{withGroup, "With the group as a predictor, "}, {withoutGroup, "Without the group as a predictor, "}} {
		of := func(method, metric string) harness.Series {
			return harness.Series{Case: c[0], Method: method, Metric: metric}
		}
		closer := func(source, left, right, statement string) harness.Claim {
			return harness.Claim{
				Name: left + "-beats-" + right, Source: source, Statement: statement + " at every k.",
				Left: of(left, "log10-kl"), Relation: harness.Below, Right: of(right, "log10-kl"),
			}
		}
		for _, claim := range []harness.Claim{
			{
				Name: "uniform-iht-loses-groups", Source: byControl, Statement: fmt.Sprintf("uniform IHT loses whole groups at k = %d.", p.Sizes[0]),
				Left: of("uniform-iht", "groups-lost"), Relation: harness.Above, X: []float64{float64(p.Sizes[0])},
			},
			{
				Name: "uniform-iht-thins-rarest", Source: byControl, Statement: "uniform IHT gives the rarest group less than its share of the rows at every k.",
				Left: of("uniform-iht", "rarest-count-share"), Relation: harness.Below, Right: of("data", "rarest-count-share"),
			},
			{
				Name: "group-iht-keeps-weights", Source: byControl, Statement: "group IHT shifts less than 0.05 of the weight between groups at every k.",
				Left: of("group-iht", "weight-shift"), Relation: harness.Below, Constant: 0.05,
			},
			closer(byControl, "group-iht", "per-group", "group IHT has a lower KL than the per-group heuristic"),
			{
				Name: "ours-keeps-weights", Source: "ours", Statement: "ours shifts at most 1e-9 of the weight between groups.",
				Left: of("ours", "weight-shift"), Relation: harness.AlwaysAtMost, Tolerance: 1e-9,
			},
			closer("ours", "ours", "stratified", "ours has a lower KL than a stratified sample"),
			closer("ours", "ours", "group-iht", "ours has a lower KL than group IHT"),
			closer("ours", "ours", "omp", "ours has a lower KL than OMP, which has no quotas,"),
			closer("ours", "ours-minimum", "group-iht", "ours with a higher minimum per group has a lower KL than group IHT"),
		} {
			claim.Name, claim.Statement = claim.Name+"-"+c[0], c[1]+claim.Statement
			claims = append(claims, claim)
		}
	}
	return claims
}
