//go:build docs

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pith/pith/internal/manual"
)

// example matches a block of commands or of code, with any comment that names the test that runs it instead.
var example = regexp.MustCompile("(?m)^(?:<!-- run by (\\w+) -->\n\n?)?(?:```(\\w*)\n((?s).*?)^```\n|((?:    .*\n)+))")

var interpreters = map[string][]string{"sh": {"bash", "-euo", "pipefail"}, "python": {"python"}, "r": {"Rscript"}}

// TestEveryCommandInTheManualRuns works in a copy of the tree. Output and formulas are fenced as text.
func TestEveryCommandInTheManualRuns(t *testing.T) {
	clone, tools := filepath.Join(t.TempDir(), "pith"), t.TempDir()
	t.Setenv("GOBIN", tools)
	t.Setenv("PYTHONPATH", t.TempDir())
	t.Setenv("R_LIBS", t.TempDir())
	t.Setenv("PATH", tools+":"+os.Getenv("PATH"))
	run := func(t *testing.T, folder, language, code string) {
		t.Helper()
		script := filepath.Join(t.TempDir(), "example")
		if err := os.WriteFile(script, []byte(code), 0o644); err != nil {
			t.Fatal(err)
		}
		command := exec.CommandContext(t.Context(), interpreters[language][0], append(interpreters[language][1:], script)...)
		command.Dir = folder
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s\n%v\n%s", code, err, output)
		}
	}
	t.Setenv("CLONE", clone)
	run(t, "../..", "sh", `mkdir "$CLONE"; git ls-files | tar -c -T - | tar -x -C "$CLONE"`)
	run(t, clone, "sh", `pip install -q --no-index --no-deps --no-build-isolation --target "$PYTHONPATH" ./bindings/python
		R CMD INSTALL bindings/r; go install ./cmd/pith; python internal/doctables/testdata/examples.py`)

	pages, err := manual.Pages(clone)
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			for _, block := range example.FindAllStringSubmatch(string(text), -1) {
				otherTest, language, code := block[1], block[2], block[3]
				if block[4] != "" {
					language, code = "sh", block[4]
				}
				if otherTest != "" {
					run(t, clone, "sh", "grep -rq --include '*_test.go' 'func "+otherTest+"(' .")
				} else if interpreters[language] != nil {
					// That command is the rest of the tests.
					run(t, clone, language, strings.ReplaceAll(code, "make test ", "make -n test "))
				}
			}
		})
	}
}
