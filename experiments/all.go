// Package experiments holds the figures of the two papers, and our controls and
// extensions, each as a [harness.Experiment]. Their parameters are in paper.toml.
package experiments

import "github.com/pith/pith/harness"

// All returns every experiment, in the order in which they are reported.
func All() []harness.Registered {
	return []harness.Registered{
		distributionShift(),
		heuristicVsProposed(),
		sparseL2(),
		sparseKL(),
		distributionCompression(),
		datasetCompression(),
		datasetCompressionUSPS(),
		matroidConstraints(),
		ihtConvergence(),
		projectionHardness(),
		distributionIHTConvergence(),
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
