package experiments

import "github.com/pith/pith/harness"

// claims leaves out that IHT after Greedy is no worse than Greedy, which keeping
// the best iterate guarantees.
func (s sparseStudy) claims() []harness.Claim {
	claims := []harness.Claim{{
		Name: "iht-beats-greedy", Source: bySparsePaper,
		Statement: "IHT from a random start ends below Greedy.",
		Brief:     "IHT ends at {left}, Greedy at {right}",
		Left:      sparseSeries("iht"), Right: sparseSeries("greedy"),
	}, {
		Name: "iht-improves-greedy", Source: bySparsePaper,
		Statement: "IHT started from Greedy's answer ends strictly below it.",
		Brief:     "IHT after Greedy at {left}",
		Left:      sparseSeries("iht-after-greedy"), Right: sparseSeries("greedy"),
	}, {
		Name: "iht-steadies-greedy", Source: bySparsePaper,
		Statement: "IHT after Greedy varies less than Greedy from one random target to another.",
		Left:      harness.Series{Method: "iht-after-greedy", Metric: sparseSpread},
		Right:     harness.Series{Method: "greedy", Metric: sparseSpread},
	}, {
		Name: "exchange-beats-iht", Source: "ours",
		Statement: "Exchange search ends below IHT after Greedy.",
		Brief:     "exchange ends at {left}, IHT after Greedy at {right}",
		Left:      sparseSeries("exchange"), Right: sparseSeries("iht-after-greedy"),
	}, {
		Name: "greedy-start-helps", Source: byControl,
		Statement: "IHT ends lower from Greedy's answer than from a random start.",
		Left:      sparseSeries("iht-after-greedy"), Right: sparseSeries("iht"),
	}, {
		Name: "doubling-helps", Source: byControl,
		Statement: "IHT ends lower with step doubling than with a fixed step.",
		Left:      sparseControlSeries("iht"), Right: sparseControlSeries("iht-fixed-step"),
	}, {
		Name: "lowest-ties-iht-beats-greedy", Source: byControl,
		Statement: "With lowest-index ties in both, IHT ends below Greedy.",
		Left:      sparseControlSeries("iht-lowest-ties"), Right: sparseControlSeries("greedy-lowest-ties"),
	}, {
		Name: "restarts-beat-iht", Source: byControl,
		Statement: "Greedy, restarted once for each of IHT's projections, ends below IHT.",
		Left:      sparseControlSeries("greedy-restarts"), Right: sparseControlSeries("iht"),
	}}
	for i := range claims {
		claims[i].Relation = harness.Below
		claims[i].X = []float64{float64(s.Iterations)}
	}
	return claims
}

func (s sparseStudy) targets() []harness.Target {
	return []harness.Target{{
		Paper: bySparsePaper, Number: s.loss.figure, Data: "generated, fitted",
		Claims: []string{"iht-beats-greedy", "iht-improves-greedy", "iht-steadies-greedy"},
		Ours:   "exchange-beats-iht",
	}}
}
