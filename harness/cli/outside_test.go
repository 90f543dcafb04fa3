package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestGuideBuildsOutside follows "Your own paper" in a folder of its own.
func TestGuideBuildsOutside(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	const module = "github.com/pith/pith"
	root, err := filepath.Abs(filepath.Join("..", ".."))
	must(t, err)
	guide := strings.ReplaceAll(read(t, filepath.Join(root, "docs", "contributing", "adding-an-experiment.md")), "\r\n", "\n")
	_, section, _ := strings.Cut(guide, "## Your own paper\n")
	block := func(language string) string {
		match := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(section)
		if match == nil {
			t.Fatalf("the guide has no block of %s", language)
		}
		return match[1]
	}

	t.Chdir(t.TempDir())
	write(t, "main.go", block("go"))
	write(t, "paper.toml", block("toml"))
	// The checkout's requirements spare the build from looking any up.
	write(t, "go.mod", strings.Replace(read(t, filepath.Join(root, "go.mod")), module, "example.org/robust", 1)+
		"\nrequire "+module+" v0.0.0\nreplace "+module+" => "+strconv.Quote(root)+"\n")
	write(t, "go.sum", read(t, filepath.Join(root, "go.sum")))
	program := filepath.Join(t.TempDir(), "robust.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", program)
	build.Env = append(os.Environ(), "GOFLAGS=-mod=mod", "GOPROXY=off", "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}

	home := t.TempDir()
	robust := func(line string, status int) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, strings.Fields(line)...)
		cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "LocalAppData="+home)
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != status {
			t.Fatalf("%s: %v, want status %d\n%s", line, err, status, out)
		}
		if strings.Contains(strings.ToLower(string(out)), "pith") {
			t.Errorf("%s names pith:\n%s", line, out)
		}
		return string(out)
	}
	var transcript strings.Builder
	for line := range strings.Lines(block("sh")) {
		if args, ok := strings.CutPrefix(line, "./robust "); ok {
			transcript.WriteString(robust(args, 0))
		}
	}
	contains(t, transcript.String(), "with outliers", "median-wins  holds", "centre: ok", "sweep of 3 points", "outliers is 0.0, but was 0.1")
	contains(t, read(t, "results/centre/manifest.toml"), "outliers = 0.1")
	contains(t, read(t, "robust-out/sweeps/centre/against-outliers.png"), "PNG")
	contains(t, read(t, "figures/report.html"), "The median is nearer the centre", "robust run centre")

	contains(t, robust("run", 2), "robust: ", "'robust list'")
	_, commands, _ := strings.Cut(robust("--help", 0), "Available Commands:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	contains(t, commands, "compare")
	for line := range strings.Lines(commands) {
		contains(t, robust(strings.Fields(line)[0]+" --help", 0), "robust ")
	}
}
