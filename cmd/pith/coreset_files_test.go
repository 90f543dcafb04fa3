package main

import (
	"os"
	"strings"
	"testing"

	"github.com/pith/pith/internal/emit"
	"github.com/pith/pith/subset"
)

func TestEmitReplacesOnlyWhatPithWrote(t *testing.T) {
	for _, language := range emit.Languages() {
		for _, suffix := range emit.Suffixes(language, 1) {
			t.Run(language+suffix, func(t *testing.T) {
				name, flags := "o"+suffix, " --model linear --formula level~x --size 9 -o o.csv --emit "+language
				unsealed := strings.ReplaceAll(contents(t, "testdata/unsealed/"+name), "\r", "")
				census(t)
				summaryOf[subset.CoresetReport](t, "coreset t.csv"+flags)
				sealed := contents(t, name)
				for _, ours := range []string{unsealed, strings.ReplaceAll(sealed, "\n", "\r\n"), sealed} {
					put(t, name, ours)
					if summaryOf[subset.CoresetReport](t, "coreset t.csv"+flags); contents(t, name) != sealed {
						t.Errorf("this was not replaced:\n%s", ours)
					}
				}
				for theirs, words := range map[string]string{
					"my own work\n":                           name + " was not written by pith",
					`{"N": 1, "P": 2}`:                        name + " was not written by pith",
					sealed + "more\n":                         name + " has been edited",
					unsealed + "more\n":                       "would be lost; move it",
					strings.Replace(sealed, "weight", "w", 1): "would be lost; move it",
				} {
					put(t, name, theirs)
					// The table is absent, so the refusal comes before it is read.
					if wantRefusals(t, "coreset absent.csv", map[string]string{flags: words}); contents(t, name) != theirs {
						t.Errorf("this was replaced:\n%s", theirs)
					}
				}
			})
		}
	}
}

func TestEmitSparesTheFilesOfASecondModel(t *testing.T) {
	census(t)
	put(t, "o_2.R", "my own work\n")
	wantRefusals(t, "coreset t.csv --model linear --formula level~x --formula z~x --size 20", map[string]string{"-o o.csv --emit r": "o_2.R was not written by pith"})
	if files, _ := os.ReadDir("."); len(files) != 2 {
		t.Errorf("the refusal left %v", files)
	}
}
