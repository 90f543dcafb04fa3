package cli_test

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/pith/pith/harness"
)

func TestLayers(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "paper.toml", "[toy]\nseed = 5\nquota = 21\nstep = 0.2\nlabel = 'local'")
	expect(t, app(toy(faults{})), "run toy", 0)
	contains(t, read(t, "results/toy/manifest.toml"), "seed = 5", "quota = 21", "sizes = [1, 2]")

	write(t, "more.toml", "seed = 6\n[toy]\nquota = 22\nstep = 0.3")
	a := withOther(app(toy(faults{})))
	a.Paper = "" // only what is selected needs a whole table
	expect(t, a, "run toy --config more.toml --set toy.step=1 --set sizes=3,4 --set trials=9 --trials 2", 0, "lab-out")
	contains(t, read(t, "lab-out/results/toy/manifest.toml"),
		"seed = 6", "trials = 2", "quota = 22", "step = 1.0", "sizes = [3, 4]", `label = "local"`)
}

func TestSetSyntax(t *testing.T) {
	t.Chdir(t.TempDir())
	for assignment, change := range map[string]func(*parameters){
		"sizes=3":     func(p *parameters) { p.Sizes = []int{3} },
		"sizes=[3,4]": func(p *parameters) { p.Sizes = []int{3, 4} },
		"sizes=":      func(p *parameters) { p.Sizes = []int{} },
		"step=.5":     func(p *parameters) { p.Step = 0.5 },
		"step=1e-3":   func(p *parameters) { p.Step = 0.001 },
		"label=1,a=b": func(p *parameters) { p.Label = "1,a=b" },
		"label=12":    func(p *parameters) { p.Label = "12" },
		`label="q"`:   func(p *parameters) { p.Label = "q" },
	} {
		want := parameters{shared{0.1}, 20, []int{1, 2}, "plain", nil}
		change(&want)
		e := toy(faults{})
		e.Validate = func(got parameters) error {
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %v, want %v", assignment, got, want)
			}
			return errors.New("seen")
		}
		expect(t, app(e), "run toy --set "+assignment, 2, "toy: seen")
	}
}

func TestBadUsageStartsNoWork(t *testing.T) {
	t.Chdir(t.TempDir())
	a := withOther(app(before(func(context.Context, *harness.Trial, parameters) error {
		t.Error("a trial ran")
		return nil
	})))
	for line, message := range map[string]string{
		"rnu toy":                      "unknown command",
		"run":                          "name an experiment",
		"run tyo":                      `did you mean "toy"?`,
		"reproduce toy":                "unknown command",
		"run toy --job 2":              "--job",
		"run toy --jobs 0":             "--jobs must be at least 1",
		"run toy --trials 0":           "toy.trials: must be from 1",
		"run toy --seed x":             "--seed",
		"run toy --set quota":          "KEY=VALUE",
		"run toy --set qouta=1":        `did you mean "quota"?`,
		"run toy --set tyo.quota=1":    `did you mean "toy"?`,
		"run toy --set other.quota=1":  "not among the experiments selected",
		"run toy --set quota=1.5":      "toy.quota: expected a whole number, not 1.5",
		"run toy --set step=NaN":       "toy.step: expected a finite number",
		"run toy --set sizes=1,x":      "toy.sizes: item 2",
		"run toy --config absent.toml": "absent.toml",
		"check":                        "no stored results",
	} {
		expect(t, a, line, 2, message)
	}
	for content, message := range map[string]string{
		"format = 2":           "format = 2 is newer",
		"format = [1]":         "format must be 1",
		"sed = 2":              `did you mean "seed"?`,
		"seed = 'a'":           "seed: expected a whole number",
		"[tyo]":                `did you mean "toy"?`,
		"[other]\nstpe = 1":    `did you mean "step"?`,
		"[toy]\nstep = inf":    "toy.step: expected a finite number",
		"[toy]\nsizes = 1":     "toy.sizes: expected a list",
		"[toy]\nlabel = 1":     "toy.label: expected a string",
		"[toy]\nquota = = 1\n": "line 2",
	} {
		write(t, "bad.toml", content)
		expect(t, a, "run toy --config bad.toml", 2, "bad.toml", message)
	}
	expect(t, a, "run toy --out bad.toml", 2, "bad.toml")
	a.Paper = "seed = 1\n[toy]\ntrials = 1\nquota = 1\nsizes = []"
	expect(t, a, "run toy", 2, "[toy] has no value for step, label")
	if files := snapshot(t); len(files) != 1 {
		t.Errorf("wrote files: %v", files)
	}
}
