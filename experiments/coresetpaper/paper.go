// Package coresetpaper reproduces "Distribution Preserving Bayesian Coresets using
// Set Constraints". Each file is named for its figure or lemma:
//
//	figure1_left.go    distribution-shift
//	figure1_right.go   heuristic-vs-proposed
//	lemma3_1.go        matroid-constraints
//	lemmac3.go         iht-convergence
package coresetpaper

import "github.com/pith/pith/harness"

// The sources of claims.
const (
	byPaper   = "coreset paper"
	byControl = "control"
)

// theorem is the target of a lemma or a theorem, which claims decide on generated problems.
func theorem(number string, claims ...string) harness.Target {
	return harness.Target{Paper: byPaper, Number: number, Theorem: true, Data: "generated", Claims: claims}
}

// briefed gives claims their briefs, by name.
func briefed(claims []harness.Claim, briefs map[string]string) []harness.Claim {
	for i, claim := range claims {
		claims[i].Brief = briefs[claim.Name]
	}
	return claims
}
