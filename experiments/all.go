// Package experiments lists the figures and theorems of the two papers, and our
// own experiments, each as a [harness.Experiment]. Their parameters are in paper.toml.
package experiments

import (
	"github.com/pith/pith/experiments/coresetpaper"
	"github.com/pith/pith/experiments/ours"
	"github.com/pith/pith/experiments/sparsepaper"
	"github.com/pith/pith/harness"
)

// All returns every experiment, in the order in which they are reported.
func All() []harness.Registered {
	return append([]harness.Registered{
		coresetpaper.Figure1Left(),
		coresetpaper.Figure1Right(),
		sparsepaper.Figure2a(),
		sparsepaper.Figure2b(),
		sparsepaper.Figures3aAnd4(),
		sparsepaper.Figure3bDigits(),
		sparsepaper.Figure3bUSPS(),
		coresetpaper.Lemma31(),
		coresetpaper.LemmaC3(),
		sparsepaper.Theorems1To3(),
		sparsepaper.Theorem4(),
	}, ours.All()...)
}
