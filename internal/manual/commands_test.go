//go:build docs

package manual

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

var interpreters = map[string][]string{"sh": {"bash", "-euo", "pipefail"}, "python": {"python"}, "r": {"Rscript"}}

// installers put the package for a language where only this test finds it.
var installers = map[string]string{
	"python": `pip install -q --no-index --no-deps --no-build-isolation --target "$PYTHONPATH" ./bindings/python`,
	"r":      `R CMD INSTALL bindings/r`,
}

// shrink gives every experiment in a paper.toml one trial, since `make test` runs and checks them in full.
// One trial on USPS is still slow, so it keeps only the sizes and the values of γ that the manual's tables show.
func shrink(t *testing.T, path string) {
	t.Helper()
	var paper map[string]any
	must(t, toml.Unmarshal([]byte(read(t, path)), &paper))
	for _, value := range paper {
		if experiment, ok := value.(map[string]any); ok {
			experiment["trials"] = 1
		}
	}
	sizes := []int{110, 492, 2493}
	maps.Copy(paper["dataset-compression-usps"].(map[string]any), map[string]any{
		"sizes": sizes, "coarse_sizes": sizes, "gammas": []float64{0.02, 0.026, 0.032},
		"ps_radii": []float64{0.5, 0.7}, "iterations": 10, "exchange_rounds": 1,
	})
	text, err := toml.Marshal(paper)
	must(t, err)
	must(t, os.WriteFile(path, text, 0o644))
}

var (
	trialsFlag = regexp.MustCompile(`--trials \d+`)
	// Tests that `make test` runs anyway are only looked up. The second would fail on so few trials.
	testsListed = strings.NewReplacer("make test ", "make -n test ", "-run SparseDistance ", "-list SparseDistance ")
)

func shortened(code string) string {
	return trialsFlag.ReplaceAllString(testsListed.Replace(code), "--trials 2")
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
	shrink(t, filepath.Join(clone, "paper.toml"))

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
