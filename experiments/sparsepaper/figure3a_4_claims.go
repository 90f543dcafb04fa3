package sparsepaper

import (
	"fmt"

	"github.com/pith/pith/harness"
)

// fastShare is our reading of "converges fast", to which the paper puts no number:
// at most this share of the training error is left at the early iteration.
const fastShare = 0.1

func sensingClaims(p sensingParams) []harness.Claim {
	claims := []harness.Claim{{
		Name: "iht-beats-lasso-untuned", Source: byPaper,
		Statement: "IHT has a lower test error than Lasso, which is not tuned, at every k.",
		Brief:     "at k = {x}, IHT's error is {left}, untuned Lasso's {right}",
		Left:      sensingTestError("iht"), Right: sensingTestError("lasso-untuned"),
	}, {
		Name: "iht-beats-random", Source: byPaper,
		Statement: "IHT has a lower test error than Random at every k.",
		Left:      sensingTestError("iht"), Right: sensingTestError("random"),
	}, {
		Name: "iht-converges-fast", Source: byPaper,
		Statement: fmt.Sprintf("IHT converges fast at k = %d, which we read as under %g%% of its training error left after %d iterations.",
			p.TracedSize, 100*fastShare, p.earlyIteration()),
		Brief: "{left%} of IHT's training error is left after {x} iterations",
		Left:  harness.Series{Method: "iht", Metric: "train-error-share"}, Constant: fastShare,
	}, {
		Name: "iht-beats-lasso", Source: byControl,
		Statement: "IHT has a lower test error than Lasso, tuned on training error, at every k.",
		Left:      sensingTestError("iht"), Right: sensingTestError("lasso"),
	}, {
		Name: "amp-beats-iht", Source: "ours",
		Statement: "AMP has a lower test error than IHT at every k.",
		Brief:     "amp's error is {left}, IHT's {right}, at their closest (k = {x})",
		Left:      sensingTestError("amp"), Right: sensingTestError("iht"),
	}, {
		Name: "amp-beats-lasso-non-negative", Source: "ours",
		Statement: "AMP has a lower test error than a non-negative Lasso, tuned on training error, at every k.",
		Left:      sensingTestError("amp"), Right: sensingTestError("lasso-non-negative"),
	}, {
		Name: "lasso-non-negative-beats-lasso", Source: "ours",
		Statement: "A non-negative Lasso has a lower test error than Lasso at every k, both tuned on training error.",
		Left:      sensingTestError("lasso-non-negative"), Right: sensingTestError("lasso"),
	}, {
		Name: "exchange-beats-lasso", Source: "ours",
		Statement: "Exchange has a lower test error than Lasso, tuned on training error, at the first, middle and last k.",
		Left:      sensingTestError("exchange"), Right: sensingTestError("lasso"),
	}}
	for i := range claims {
		claims[i].Relation = harness.Below
	}
	return claims
}

func sensingTargets(p sensingParams) []harness.Target {
	return []harness.Target{{
		Paper: byPaper, Number: "3a, 4b", Data: p.name(), StandIn: true,
		Claims: []string{"iht-beats-lasso-untuned", "iht-beats-random"},
		Ours:   "amp-beats-iht",
	}, {
		Paper: byPaper, Number: "4a", Data: p.name(), StandIn: true,
		Claims: []string{"iht-converges-fast"},
		Figure: "convergence",
	}}
}
