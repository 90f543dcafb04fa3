// Package ours holds the experiments that neither paper has: its methods and
// ours on real data, and against other work. Each file is named for its experiment.
package ours

import "github.com/pith/pith/harness"

// byControl is the source of a claim that tests an explanation.
const byControl = "control"

// All returns our experiments, in the order in which they are reported.
func All() []harness.Registered {
	return []harness.Registered{
		solverComparison(),
		realDataCoresets(randVisitsStudy),
		realDataCoresets(adultIncomeStudy),
		realDataCoresets(bikeRentalsStudy),
		wideModels(),
		groupRobustness(randSpendingStudy),
		groupRobustness(adultPooledStudy),
		groupRobustness(bikeDemandStudy),
		prototypeComparison(),
	}
}
