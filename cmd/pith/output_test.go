package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/subset"
)

func TestLabelsCannotActOnTheTerminal(t *testing.T) {
	const label, shown = "a\x1b[2J\u009b\a\u202e\x7fz", `a\x1b[2J\u009b\a\u202e\x7fz`
	t.Chdir(t.TempDir())
	putPeople(t, "t.csv", 100, "g,"+label, func(p person) string { return either(p.y, label, "b") + "," + p.bit() })
	for _, line := range []string{
		"coreset t.csv --model linear --response x --group g --size 20",
		"prototypes t.csv --group g --size 5",
		"sparsify t.csv --columns 3,4 --size 2",
		"prototypes t.csv --size 5 --group absent",
		"solve " + label + " --size 1",
	} {
		_, stdout, stderr := invoke(t, line)
		if said := stdout + stderr; strings.ContainsAny(said, "\x1b\u009b\a\u202e\x7f") || !strings.Contains(said, shown) {
			t.Errorf("%q said %q", line, said)
		}
	}
	const line = "prototypes t.csv --features x,z --group g --size 5"
	if _, data, words := invoke(t, line+" -o -"); !strings.Contains(data, ","+label+",") || !strings.Contains(words, "\ng"+strings.Repeat(" ", len(shown)+1)+"rows") {
		t.Errorf("the data are %q, and the words %q", data, words)
	}
	if groups := summaryOf[subset.PrototypeReport](t, line).Groups; !slices.ContainsFunc(groups, func(g subset.Group) bool { return g.Label == label }) {
		t.Errorf("JSON has the groups %+v", groups)
	}
}

func TestOutputSparesThePartsOfAFolder(t *testing.T) {
	census(t)
	wantRefusals(t, "prototypes . --size 5", map[string]string{"-o t.csv": "is an input"})
	for range 2 { // A name that starts with an underscore is no part.
		summaryOf[subset.PrototypeReport](t, "prototypes . --size 5 -o _small.csv")
	}
}
