package ours

import (
	"fmt"

	"github.com/pith/pith/experiments/internal/looks"
	"github.com/pith/pith/harness"
)

func comparisonFigure(p comparisonParams) harness.Figure {
	panel := func(title, xLabel, metric string) harness.Panel {
		curves := looks.CoresetCurves(harness.PaperCase, metric, p.methods.Names()...)
		return harness.Panel{Title: title, XLabel: xLabel, YLabel: "log10 of the relative error", LogX: true, Curves: curves}
	}
	byPasses := panel(fmt.Sprintf("By work at k = %d", p.TracedSize), "passes over the data", "log10-error-by-passes")
	for i := range byPasses.Curves {
		byPasses.Curves[i].Optional = true
	}
	bySeconds := func(title, metric string) harness.Panel {
		timed := panel(title, "seconds", metric)
		for i := range timed.Curves {
			timed.Curves[i].XMetric = harness.Seconds
		}
		return timed
	}
	return harness.Figure{
		Data: datasetTitles["randhie"],
		Caption: fmt.Sprintf("Every method at its default settings, on the log-likelihoods of %d rows of the RAND data at %d "+
			"draws from a Poisson regression's posterior. A method that has stopped keeps its last error.", p.Rows, p.Draws),
		Panels: []harness.Panel{
			panel("On the fitted draws", "size, k", "log10-error"),
			panel("On fresh draws", "size, k", "log10-fresh-error"),
			byPasses,
		},
		Further: []harness.Figure{{
			Name: "time", Timed: true,
			Caption: "Each method's error against its mean time, with a point for each size. A command's time includes its start and its files.",
			Panels:  []harness.Panel{bySeconds("On the fitted draws", "log10-error"), bySeconds("On fresh draws", "log10-fresh-error")},
		}},
	}
}

func comparisonClaims(p comparisonParams) []harness.Claim {
	beats := func(name, other, metric, statement string, x ...float64) harness.Claim {
		return harness.Claim{
			Name: name, Source: "ours", Statement: statement, X: x,
			Left: harness.Series{Method: "exchange", Metric: metric}, Relation: harness.Below,
			Right: harness.Series{Method: other, Metric: metric},
		}
	}
	var claims []harness.Claim
	for _, other := range []string{"omp", "giga", "aiht2"} {
		claims = append(claims,
			beats("exchange-beats-"+other, other, "log10-error", "Exchange has a lower error than "+other+" at every k."),
			beats("exchange-beats-"+other+"-afresh", other, "log10-fresh-error", "On fresh draws, exchange has a lower error than "+other+" at every k."),
		)
	}
	return append(claims, beats("exchange-beats-omp-by-passes", "omp", "log10-error-by-passes",
		fmt.Sprintf("At k = %d, exchange has a lower error than omp after every number of passes shown.", p.TracedSize)))
}
