package harness

// Target is a figure or a theorem of a paper, which an experiment sets out to
// reproduce. The scorecard works out its status and its reason from the claims.
//
// A figure is reproduced if all its claims hold, partly reproduced if some do,
// and otherwise not reproduced. On stand-in data, anything short of reproduced
// is undecided, since it cannot count against the paper.
type Target struct {
	// Paper names the paper, as the Source of its claims does.
	Paper string
	// Number is the figure's or the theorem's, as in "2a" or "lemma 3.1". If two
	// experiments share one, the scorecard prefers the paper's own data.
	Number string
	// Theorem puts the target below the figures.
	Theorem bool
	// Data names the data set in a few words, and StandIn says that it is not the paper's.
	Data    string
	StandIn bool
	// Claims names the claims that decide the status. The reason is made of their
	// Briefs, in this order.
	Claims []string
	// Ours, if set, names the claim whose Brief says how our own best method does.
	Ours string
	// Figure, if set, names the further figure that shows the target.
	Figure string
}
