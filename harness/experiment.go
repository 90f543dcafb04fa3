// Package harness describes experiments as plain values: typed parameters,
// cases, a function that runs one trial, a figure and claims. Package cli
// turns a list of them into commands that seed, repeat, summarise, draw and
// check. The harness knows no particular paper.
package harness

import (
	"context"
	"errors"
)

// PaperCase names the case that follows a paper's own protocol. It is the only
// case of an experiment that lists none.
const PaperCase = "paper"

// ErrUnavailable says, when wrapped in an error from [Experiment.Data], that a data
// set is not on this machine. The experiment is then skipped aloud.
var ErrUnavailable = errors.New("data not available")

// Experiment is one figure of a paper. Its parameters are the table of the same
// name in paper.toml, decoded into the struct P by its toml tags. The keys
// trials and seed belong to the harness; every field of P must have a key.
type Experiment[P any] struct {
	// Name has lower-case letters, digits and hyphens, and names the files.
	Name string
	// Summary is one line for the list of experiments.
	Summary string
	// Portable promises that the trials record the same values on every
	// processor. The check then never turns loose, and any machine may do a trial.
	Portable bool
	// Join, if set, returns the parameters with the user's methods among them, in
	// a field tagged `toml:"-"`. Without it the experiment takes no commands.
	Join func(P, Guests) (P, error)
	// Validate, if set, refuses bad parameters before any work starts. Its
	// error should name the key.
	Validate func(P) error
	// Data, if set, identifies the data sets that the trials will read.
	Data func(P) ([]Dataset, error)
	// Cases, if set, lists the settings that are each run for every trial.
	Cases func(P) []string
	// MaxTrials, if set, gives cases that run fewer trials than the others,
	// because they are costly or hardly vary. A claim cannot pair two cases with
	// different numbers of trials.
	MaxTrials func(P) map[string]int
	// Run performs one trial. It may be called from several goroutines at once,
	// and must draw all its randomness from the trial.
	Run func(context.Context, *Trial, P) error
	// Figure says how to draw the summary.
	Figure func(P) Figure
	// Claims, if set, lists the statements to test on the trials.
	Claims func(P) []Claim
	// Targets, if set, lists the figures and theorems that the claims speak to.
	// Each has a row in the scorecard.
	Targets func(P) []Target
}

// Dataset identifies a data set that an experiment reads.
type Dataset struct {
	Name string
	// Fingerprint changes whenever the content does.
	Fingerprint string
	// Credit names the people who made it, and its terms.
	Credit string
}

// Series picks recorded values by name. An empty Case means [PaperCase].
type Series struct {
	Case, Method, Metric string
}
