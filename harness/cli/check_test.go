package cli_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"testing"

	"github.com/pith/pith/harness"
)

// inBothModes runs a test on stored results of this arithmetic, and of another.
func inBothModes(t *testing.T, name string, test func(t *testing.T, mode string)) {
	for _, mode := range []string{"tight", "loose"} {
		t.Run(name+"/"+mode, func(t *testing.T) {
			enterStored(t)
			if mode == "loose" {
				edit(t, "results/toy/manifest.toml", `^arithmetic = .*`, `arithmetic = "other"`)
			}
			test(t, mode)
		})
	}
}

func TestCheckPassesAndWritesNothing(t *testing.T) {
	inBothModes(t, "unchanged", func(t *testing.T, mode string) {
		edit(t, "results/toy/trials.csv", `\n`, "\r\n") // as git may leave it on Windows
		want := snapshot(t)
		expect(t, app(toy(faults{})), "check", 0, "toy: ok", mode+" comparison")
		if !maps.Equal(snapshot(t), want) {
			t.Error("the files changed")
		}
	})
}

func TestFreshDrawsPassOnlyUnderOtherArithmetic(t *testing.T) {
	inBothModes(t, "redrawn", func(t *testing.T, mode string) {
		status := map[string]int{"tight": 1, "loose": 0}[mode]
		expect(t, app(toy(faults{stream: "other"})), "check", status, mode+" comparison")
	})
}

func TestCheckFindsFaultsInCode(t *testing.T) {
	for name, test := range map[string]struct {
		faults faults
		parts  []string
	}{
		"quota":       {faults{quota: 1}, []string{"Moved: quota, in 1 curve.", "0.2          0.21        +5%     2 of 2, from x = 1", "No verdict changed."}},
		"gradient":    {faults{flip: true}, []string{"paper  descent  loss    10", "Verdict on descends: holds → fails"}},
		"chaotic":     {faults{flip: true, stream: "other"}, []string{"paper  descent  loss    10"}},
		"missing row": {faults{drop: true}, []string{"Moved: quota", "gone"}},
		"extra row":   {faults{more: true}, []string{"Moved: new", "  new     1 of 1"}},
	} {
		inBothModes(t, name, func(t *testing.T, mode string) {
			expect(t, app(toy(test.faults)), "check", 1, append(test.parts, "toy: FAILED", mode+" comparison", "To accept the new numbers: lab run toy\n")...)
		})
	}
	inBothModes(t, "panic", func(t *testing.T, _ string) {
		e := before(func(context.Context, *harness.Trial, parameters) error { panic("oops") })
		expect(t, app(e), "check toy", 1, "trial 0: panic: oops")
	})
}

func TestCheckFindsEditedFiles(t *testing.T) {
	for _, test := range []struct{ file, pattern, replacement, message string }{
		{"trials.csv", `^paper,quota,share,1,3,.*`, "paper,quota,share,1,3,0.21", "metric share, x = 1: trials.csv gives mean 0.20125"},
		{"trials.csv", `^paper,quota,share,1,3,.*`, "paper,quota,share,1,3,0.2000000001", "checksum"},
		{"trials.csv", `^paper,quota,share,1,3,.*`, "paper,quota,share,1,3,NaN", "not a finite number"},
		{"trials.csv", `^paper,quota,share,1,3,`, "paper,quota,share,1,4,", "trial 4 appears twice"},
		{"trials.csv", `^paper,quota,share,1,3,`, "paper,quota,share,1,8,", "trial 8 is not among"},
		{"trials.csv", `^.*,7,[^,]*\n`, "", "missing from trial 7"},
		{"trials.csv", `(?s).+`, "", "the first line must be"},
		{"summary.csv", `,8,0.2,0$`, ",8,0.2001,0", "summary.csv has mean 0.2001"},
		{"summary.csv", `^paper,quota,share,2.*\n`, "", "missing from summary.csv"},
		{"claims.csv", `,fails,`, ",holds,", `claim starts-low: trials.csv gives "fails"`},
		{"claims.csv", `^descends.*\n`, "", "claim descends: missing"},
		{"claims.csv", `below 1`, "below 0", "statement differs"},
		{"manifest.toml", `quota = 20`, "quota = 19", "quota is 20, but was 19"},
		{"manifest.toml", `seed = 1`, "seed = 2", "seed is 1, but was 2"},
		{"manifest.toml", `format = 1`, "format = 2", "newer"},
		{"manifest.toml", `^arithmetic.*`, "", "no value for arithmetic"},
	} {
		inBothModes(t, test.message, func(t *testing.T, _ string) {
			edit(t, "results/toy/"+test.file, test.pattern, test.replacement)
			expect(t, app(toy(faults{})), "check", 1, "toy: FAILED", test.message)
		})
	}
}

func TestCheckOfFolders(t *testing.T) {
	enterStored(t)
	a := app(toy(faults{}))
	expect(t, withOther(a), "check", 1, "other: FAILED", "toy: ok")
	must(t, os.Mkdir("results/retired", 0o755))
	expect(t, a, "check", 1, "retired belongs to no experiment")
	expect(t, a, "check toy", 0)

	expect(t, a, "run toy --trials 1", 0, "inconclusive")
	expect(t, a, "check --against lab-out", 1, "trials is 8, but was 1")
	expect(t, a, "check --against lab-out --trials 1", 0)
}

func TestData(t *testing.T) {
	t.Chdir(t.TempDir())
	reading := func(fingerprint string, err error) experiment {
		e := toy(faults{})
		e.Data = func(parameters) ([]harness.Dataset, error) {
			return []harness.Dataset{{Name: "digits", Fingerprint: fingerprint, Credit: "A. Maker"}}, err
		}
		return e
	}
	present, absent := app(reading("abc", nil)), app(reading("", fmt.Errorf("fetch digits: %w", harness.ErrUnavailable)))
	expect(t, present, "reproduce", 0)
	contains(t, read(t, "results/toy/manifest.toml"), `fingerprint = "abc"`, "A. Maker")
	want := snapshot(t)
	expect(t, absent, "reproduce", 0, "toy: skipped: fetch digits")
	if !maps.Equal(snapshot(t), want) {
		t.Error("a skip changed the files")
	}
	expect(t, app(reading("", os.ErrPermission)), "reproduce", 2, "permission denied")

	expect(t, present, "check --no-skip", 0)
	expect(t, app(reading("abd", nil)), "check", 1, "data set digits is abd, but was abc")
	expect(t, absent, "check", 0, "toy: skipped", "fetch digits")
	expect(t, absent, "check --no-skip", 1, "fetch digits")
	edit(t, "results/toy/summary.csv", `,8,0.2,0$`, ",8,0.3,0")
	expect(t, absent, "check", 1, "summary.csv has mean 0.3")
}
