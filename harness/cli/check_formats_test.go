package cli_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/cli"
)

// python is the interpreter for tests that need one.
var python = cmp.Or(os.Getenv("PITH_PYTHON"), "python3")

func TestExactRefusesOnlyALooseComparison(t *testing.T) {
	inBothModes(t, "exact", func(t *testing.T, mode string) {
		status := map[string]int{"tight": 0, "loose": 1}[mode]
		expect(t, app(toy(faults{})), "check --exact", status, mode+" comparison")
	})
	t.Chdir(t.TempDir())
	portable := toy(faults{})
	portable.Portable = true
	expect(t, app(portable), "run toy", 0)
	contains(t, read(t, "results/toy/manifest.toml"), `arithmetic = "portable"`)
	expect(t, app(portable), "check --exact", 0, "tight comparison")
}

func TestTheOfferedCommandAcceptsTheNumbers(t *testing.T) {
	for _, test := range []struct{ run, check string }{
		{"run toy", "check"},
		{"run toy --out there", "check --against there"},
		{"run toy --trials 3 --set step=0.2", "check --against lab-out --trials 3 --set step=0.2"},
		{"run toy --seed 5 --out .", "check --seed 5"},
	} {
		t.Chdir(t.TempDir())
		expect(t, app(toy(faults{})), test.run+" --no-cache", 0)
		changed := app(toy(faults{quota: 1}))
		_, offered, _ := strings.Cut(expect(t, changed, test.check, 1), "To accept the new numbers: lab ")
		offered, _, _ = strings.Cut(offered, "\n")
		expect(t, changed, offered, 0)
		expect(t, changed, test.check, 0)
	}
}

const markup = "<b>a|b</b> & \"c\" \x1b[0m"

// checkAs returns the standard output of a check in which experiments pass, move, break and are skipped.
func checkAs(t *testing.T, format string) string {
	t.Helper()
	build := func(moved, broken experiment) cli.App {
		absent := toy(faults{})
		absent.Data = func(parameters) ([]harness.Dataset, error) { return nil, harness.ErrUnavailable }
		absent.Name, broken.Name = "absent", "broken"
		a := withOther(app(moved))
		for _, e := range []experiment{broken, absent} {
			a.Experiments = append(a.Experiments, harness.Register(e))
			a.Paper += "[" + e.Name + "]\ntrials = 1\nquota = 1\nstep = 0.5\nsizes = []\nlabel = ''\n"
		}
		return a
	}
	t.Chdir(t.TempDir())
	expect(t, build(toy(faults{}), toy(faults{})), "run toy other broken", 0)
	a := build(toy(faults{flip: true, quota: 1}), before(func(context.Context, *harness.Trial, parameters) error { return fmt.Errorf("%s", markup) }))
	var stdout, stderr strings.Builder
	if status := a.Main(t.Context(), []string{"check", "--format", format}, &stdout, &stderr); status != 1 {
		t.Fatalf("status %d\n%s", status, &stderr)
	}
	contains(t, stderr.String(), "toy: FAILED", "other: ok")
	return stdout.String()
}

func TestCheckAsJSON(t *testing.T) {
	var got struct {
		Passed      *bool
		Experiments []struct {
			Experiment, Status, Comparison, Accept string
			Curves                                 []struct {
				Method           string
				X, Stored, Rerun float64
			}
			Verdicts []struct{ Claim, Stored, Rerun string }
		}
	}
	must(t, json.Unmarshal([]byte(checkAs(t, "json")), &got))
	if *got.Passed {
		t.Error("it passed")
	}
	contains(t, fmt.Sprint(got.Experiments),
		"{toy failed tight lab run toy [{descent 10 ", "{quota 2 0.2 0.21}] [{descends holds fails}]} {other passed tight", "{broken failed", "{absent skipped")
	expect(t, app(toy(faults{})), "check --format yaml", 2, "text, json, junit or markdown")
}

func TestCheckAsMarkdown(t *testing.T) {
	contains(t, checkAs(t, "markdown"), "1 passed, 2 failed, 1 skipped", "| paper | quota | share | 2 | 0.2 | 0.21 | +5% |",
		"- Verdict on descends: holds → fails", "\n    lab run toy\n", `\<b\>a\|b\</b\> \&`)
}

func TestCheckAsJUnitIsReadByJunitparser(t *testing.T) {
	if err := exec.Command(python, "-c", "import junitparser").Run(); err != nil && os.Getenv("PITH_REQUIRE_TOOLS") != "1" {
		t.Skip("needs Python with junitparser")
	}
	report := checkAs(t, "junit")
	write(t, "report.xml", report)
	out, err := exec.Command(python, "-c", `
from junitparser import JUnitXml
for suite in JUnitXml.fromfile("report.xml"):
    print(suite.tests, suite.failures, suite.skipped)
    for case in suite:
        print(case.name, [type(r).__name__ for r in case.result], ascii([r.text for r in case.result]))
`).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	contains(t, string(out), "4 2 1\n", "toy ['Failure']", "other []", "broken ['Failure']", "absent ['Skipped']", `<b>a|b</b> & "c"`, "lab run toy")
}

func TestVersion(t *testing.T) {
	a := app(toy(faults{}))
	a.Version = "v1.2.3"
	expect(t, a, "version", 0, "lab v1.2.3\ncommit ", "\narithmetic ")
}
