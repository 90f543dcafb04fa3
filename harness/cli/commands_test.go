//go:build unix

package cli_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/cli"
)

// enterHosting enters a new folder, and returns a program that records the number
// which each command writes. The file lab/mine.toml names a shell script as one.
func enterHosting(t *testing.T, script, settings string) cli.App {
	t.Helper()
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("lab", 0o755))
	write(t, "lab/mine.sh", script)
	write(t, "lab/mine.toml", "[toy]\ntrials = 2\n[methods.mine]\ncommand = ['sh', 'mine.sh', '$(touch expanded); *']\n"+settings)
	e := before(func(ctx context.Context, trial *harness.Trial, p parameters) error {
		for _, c := range p.commands {
			err := c.Run(ctx, func(string) error { return nil }, func(folder string) error {
				text, _ := os.ReadFile(filepath.Join(folder, "answer"))
				value, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
				trial.Record(c.Name, "answer", 0, value)
				return err
			})
			if err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
		}
		return nil
	})
	e.Join = func(p parameters, g harness.Guests) (parameters, error) {
		p.commands = g.Commands
		return p, nil
	}
	return app(e)
}

const runMine = "run toy --config lab/mine.toml"

func TestTheCacheNoticesAChangedScript(t *testing.T) {
	a := enterHosting(t, `echo "$1" >argument; cat number >"$2/answer"`, "files = ['number']")
	answers := func(want string, reused bool) {
		t.Helper()
		if out := expect(t, a, runMine, 0); strings.Contains(out, "Reused") != reused {
			t.Errorf("want reuse: %v\n%s", reused, out)
		}
		contains(t, read(t, "lab-out/results/toy/trials.csv"), "paper,mine,answer,0,1,"+want+"\n")
	}
	write(t, "lab/number", "1")
	answers("1", false)
	answers("1", true)
	write(t, "lab/number", "2")
	answers("2", false)
	write(t, "lab/mine.sh", `echo 3 >"$2/answer"`)
	answers("3", false)
	if got := read(t, "lab/argument"); got != "$(touch expanded); *\n" {
		t.Errorf("the argument arrived as %q", got)
	}
}

func TestCommandsComeOnlyFromTheNamedFile(t *testing.T) {
	a := enterHosting(t, `touch ran; echo 1 >"$2/answer"`, "")
	expect(t, a, runMine, 0)
	must(t, os.Remove("lab/ran"))
	expect(t, a, "plan toy --config lab/mine.toml --seed 2", 0)
	plans, _ := filepath.Glob(".lab-cache/plans/*.toml")
	for _, path := range []string{plans[0], "lab-out/results/toy/manifest.toml"} {
		if text := read(t, path); strings.Contains(text, "mine.sh") || !strings.Contains(text, `name = "mine"`) {
			t.Errorf("%s should have the name alone:\n%s", path, text)
		}
	}
	expect(t, a, "plot --out lab-out", 0)
	expect(t, a, "check --against lab-out --trials 2", 1, "with the commands mine")
	expect(t, a, "work "+plans[0], 2, "--config must name its file")
	write(t, "paper.toml", "[methods.mine]\ncommand = ['sh', '-c', 'touch lab/ran']")
	expect(t, a, "run toy", 2, "that --config names")
	if _, err := os.Stat("lab/ran"); err == nil {
		t.Error("the command ran")
	}

	must(t, os.Remove("paper.toml"))
	expect(t, a, "check --against lab-out --config lab/mine.toml", 0)
	expect(t, a, "work --config lab/mine.toml "+plans[0], 0)
	expect(t, a, "merge "+plans[0], 0)
	write(t, "lab/mine.sh", "")
	expect(t, a, "work --config lab/mine.toml "+plans[0], 2, "as they were planned")
}

func TestAHangingCommandIsStoppedWithItsChildren(t *testing.T) {
	a := enterHosting(t, "sleep 600 & echo $! >child; echo thinking; wait", "time_limit = 1")
	expect(t, a, runMine+" --trials 1", 1, "trial 0: mine: it was stopped at its time limit of 1s; its output ends:\n    thinking")
	child, err := strconv.Atoi(strings.TrimSpace(read(t, "lab/child")))
	must(t, err)
	await(t, "the child to end", func() bool {
		// A process that nobody reaps stays a zombie.
		state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", child))
		return syscall.Kill(child, 0) != nil || strings.Contains(string(state), ") Z ")
	})
}

func TestBadCommandTables(t *testing.T) {
	a := enterHosting(t, "", "")
	expect(t, app(toy(faults{})), runMine, 2, "no experiment selected takes a command")
	for table, want := range map[string]string{
		"[methods.m]":                                    "command must list a program",
		"[methods.m]\ncommand = 'sh mine.sh'":            "a list such as",
		"[methods.m]\ncommand = ['./absent']":            "no such file",
		"[methods.m]\ncommand = ['sh']\ntime_limit = 0":  "time_limit is 0",
		"[methods.m]\ncommand = ['sh']\ntimelimit = 1":   `did you mean "time_limit"`,
		"[methods.m]\ncommand = ['sh']\nfiles = ['nil']": "no such file",
		"[methods.'=a b']\ncommand = ['sh']":             "a method's name",
	} {
		write(t, "lab/mine.toml", table)
		expect(t, a, runMine, 2, want)
	}
}
