package cli_test

import (
	"context"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith/harness"
)

func twoCases(f faults) experiment {
	e := toy(f)
	e.Cases = func(parameters) []string { return []string{harness.PaperCase, "control"} }
	return e
}

func TestAPartIsRunAwayFromTheResults(t *testing.T) {
	t.Chdir(t.TempDir())
	a := app(twoCases(faults{}))
	expect(t, a, "run toy", 0)
	whole := read(t, "results/toy/trials.csv")
	for flags, prefix := range map[string]string{
		"--method descent --case paper": "paper,descent,", "--case control": "control,", "--method quota --case paper": "paper,quota,",
	} {
		expect(t, a, "run toy "+flags, 0, "lab-out")
		var want strings.Builder
		for line := range strings.Lines(whole) {
			if want.Len() == 0 || strings.HasPrefix(line, prefix) {
				want.WriteString(line)
			}
		}
		if got := read(t, "lab-out/results/toy/trials.csv"); got != want.String() {
			t.Errorf("%s gives\n%s", flags, got)
		}
		if _, err := os.Stat("lab-out/figures/toy.png"); (err == nil) != (prefix == "paper,descent,") {
			t.Errorf("%s: the figure: %v", flags, err)
		}
		expect(t, a, "check "+flags, 0)
		expect(t, a, "check --against lab-out "+flags, 0)
		expect(t, a, "check --against lab-out", 1, "the scope is the whole experiment, but was only the")
		expect(t, a, "plot --out lab-out", 0)
		expect(t, a, "report --out lab-out", 0)
		expect(t, a, "run toy --out . --overwrite "+flags, 2, "cannot replace")
	}
	expect(t, a, "run toy --method decsent", 1, `no method "decsent"`, `did you mean "descent"`)
	expect(t, a, "run toy --case papr", 2, "among paper, control")
	expect(t, app(twoCases(faults{quota: 1})), "check --method descent", 0)
	expect(t, app(twoCases(faults{quota: 1})), "check --method quota", 1, "Moved: quota")
	if read(t, "results/toy/trials.csv") != whole {
		t.Error("the results changed")
	}
}

func TestSecondsStayOutOfResultsAndTheCheck(t *testing.T) {
	enterStored(t)
	elapsed := time.Second
	e := before(func(_ context.Context, trial *harness.Trial, _ parameters) error {
		trial.RecordSeconds("quota", 1, elapsed)
		return nil
	})
	plain := e.Figure
	e.Figure = func(p parameters) harness.Figure {
		fig := plain(p)
		curve := harness.Curve{Series: harness.Series{Method: "quota", Metric: harness.Seconds}}
		fig.Further = []harness.Figure{{Name: "time", Timed: true, Panels: []harness.Panel{{Curves: []harness.Curve{curve}}}}}
		return fig
	}
	want := snapshot(t)
	expect(t, app(e), "run toy", 0)
	if !maps.Equal(snapshot(t), want) {
		t.Error("the files changed")
	}
	expect(t, app(e), "run toy --timed", 0, "lab-out")
	contains(t, read(t, "lab-out/results/toy/trials.csv"), "paper,quota,seconds,1,0,1\n")
	contains(t, read(t, "lab-out/figures/toy_time.png"), "PNG")
	elapsed = time.Hour
	expect(t, app(e), "check --against lab-out", 0)
	expect(t, app(e), "run toy --timed --out . --overwrite", 2, "cannot replace")
}

func TestASweepNamesItsBestSetting(t *testing.T) {
	t.Chdir(t.TempDir())
	a := app(toy(faults{}))
	// The loss falls by (1 − step)² at each step.
	const line = "run toy --trials 2 --method descent --sweep step=0.1,0.9,1.5 "
	expect(t, a, line+"--minimise loss", 0, "method descent: step=0.9 gives", "at the last x (10)", "tuned on seed 1")
	expect(t, a, line+"--maximise loss --sweep seed=1,2", 0, "method descent: step=0.1 gives", "tuned on seed 1")
	if out := expect(t, a, line+"--minimise loss --seed 2", 0, "step=0.9 gives"); strings.Contains(out, "Warning") {
		t.Errorf("another seed is warned of:\n%s", out)
	}
	expect(t, a, line+"--minimise los", 2, `did you mean "loss"`)
	expect(t, a, "run toy --minimise loss", 2, "need --sweep")
	expect(t, a, "run toy --minimise loss --sweep seed=1,2", 2, "no setting to tune")
}
