//go:build docs

package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var interpreters = map[string][]string{"sh": {"bash", "-euo", "pipefail"}, "python": {"python"}, "r": {"Rscript"}}

// installers put the package for a language where only this test finds it.
var installers = map[string]string{
	"python": `pip install -q --no-index --no-deps --no-build-isolation --target "$PYTHONPATH" ./bindings/python`,
	"r":      `R CMD INSTALL bindings/r`,
}

// The experiments run with one trial. `make test` runs and checks them in full, so it is not run again here.
var (
	trialsKey  = regexp.MustCompile(`(?m)^(\w*trials) = \d+`)
	trialsFlag = regexp.MustCompile(`--trials \d+`)
)

func shortened(code string) string {
	return trialsFlag.ReplaceAllString(strings.ReplaceAll(code, "make test ", "make -n test "), "--trials 2")
}

func execute(t *testing.T, folder, language, code string) {
	t.Helper()
	script := filepath.Join(t.TempDir(), "example")
	must(t, os.WriteFile(script, []byte(code), 0o644))
	command := exec.CommandContext(t.Context(), interpreters[language][0], append(interpreters[language][1:], script)...)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s\n%v\n%s", code, err, output)
	}
}

// TestEveryCommandRuns works in a copy of the tree, where all pages share one cache of trials.
func TestEveryCommandRuns(t *testing.T) {
	clone, tools := filepath.Join(t.TempDir(), "pith"), t.TempDir()
	t.Setenv("CLONE", clone)
	t.Setenv("GOBIN", tools)
	t.Setenv("PYTHONPATH", t.TempDir())
	t.Setenv("R_LIBS", t.TempDir())
	t.Setenv("PATH", tools+":"+os.Getenv("PATH"))
	// Without the copy's path in them, compiled packages come from Go's cache.
	t.Setenv("GOFLAGS", "-trimpath")
	// A make that runs this test must not pass its FLAGS to those of the manual.
	t.Setenv("MAKEFLAGS", "")
	t.Setenv("FLAGS", "")
	execute(t, root, "sh", `mkdir "$CLONE"; git ls-files | tar -c -T - | tar -x -C "$CLONE"`)
	execute(t, clone, "sh", `go install ./cmd/pith; python internal/manual/testdata/examples.py`)
	paper := filepath.Join(clone, "paper.toml")
	must(t, os.WriteFile(paper, []byte(trialsKey.ReplaceAllString(read(t, paper), "$1 = 1")), 0o644))

	installed := map[string]bool{}
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			for _, b := range blocks(read(t, page)) {
				if b.runBy != "" || interpreters[b.language] == nil {
					continue
				}
				if !installed[b.language] {
					execute(t, clone, "sh", installers[b.language])
					installed[b.language] = true
				}
				execute(t, clone, b.language, shortened(b.code))
			}
		})
	}
}
