package main

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith/experiments"
)

// unpackRelease moves to a new folder, and puts the files that a release wrote in release/.
func unpackRelease(t *testing.T, commit string) {
	t.Helper()
	archive, err := zip.OpenReader("testdata/stored-" + commit + ".zip")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	t.Chdir(t.TempDir())
	if err := os.CopyFS("release", archive); err != nil {
		t.Fatal(err)
	}
}

func outputOf(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if status := run(t.Context(), args, &out, &out); status != 0 {
		t.Fatalf("%v: exit %d\n%s", args, status, &out)
	}
	return out.String()
}

func TestStoredResultsStillOpen(t *testing.T) {
	project, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, release := range []struct {
		commit          string
		results, claims int
		setting         string
	}{{"b7eb142", 18, 175, "uniform_share = 0.5\n"}, {"32824d4", 3, 28, "uniform_share = 0.55\n"}} {
		t.Run(release.commit, func(t *testing.T) {
			unpackRelease(t, release.commit)
			stored, err := os.ReadDir("release/results")
			if err != nil || len(stored) != release.results {
				t.Fatalf("%d results, %v", len(stored), err)
			}

			outputOf(t, "plot", "--out", "release")
			outputOf(t, "report", "--out", "release")
			report, compared := textOf(t, "release/figures/report.md"), outputOf(t, "compare", "release", project)
			for _, entry := range stored {
				name := entry.Name()
				if _, err := os.Stat(filepath.Join("release", "figures", name+".png")); err != nil {
					t.Error(err)
				}
				if !strings.Contains(report, "\n## "+name+"\n") || !strings.Contains("\n"+compared, "\n"+name+": ") {
					t.Errorf("%s is missing from the report or the comparison", name)
				}
			}
			if !strings.Contains(report, fmt.Sprint(release.claims, " claims")) {
				t.Errorf("the report lacks some of the %d stored claims", release.claims)
			}

			for _, e := range experiments.All() {
				outputOf(t, "run", e.Name, "--config", "release/paper.toml", "--dry-run")
			}
			outputOf(t, "run", "heuristic-vs-proposed", "sparse-kl", "--config", "release/paper.toml", "--trials", "1", "--out", "again")
			if manifest := textOf(t, "again/results/sparse-kl/manifest.toml"); !strings.Contains(manifest, release.setting) {
				t.Errorf("the run did not use the release's settings:\n%s", manifest)
			}
		})
	}
}

// The release chose five prototypes and a coreset of 60 from table.csv, which has 302 rows.
func TestStoredSelectionsAndConstraintsStillOpen(t *testing.T) {
	unpackRelease(t, "32824d4")
	t.Chdir("release")

	for _, kept := range []string{"prototypes.csv", "prototypes.parquet"} {
		wantOutput(t, "prototypes table.csv --features mdvis,xage --size 7 -o - --keep "+kept, 0, "\n48,", "\n93,", "\n171,", "\n261,", "\n286,")
	}

	const poisson = " --model poisson --formula mdvis~xage --size 30 "
	wantOutput(t, "coreset coreset.csv --weights .weight -o -"+poisson, 0, ".row.1,.weight.1")
	// An emitted file is replaced only if its checksum is still understood.
	wantOutput(t, "coreset table.csv -o coreset.csv --emit stan"+poisson, 0)
	if data := textOf(t, "coreset.data.json"); !strings.Contains(data, `"N": 30`) {
		t.Errorf("the emitted data was not replaced:\n%s", data)
	}

	wantOutput(t, "solve table.csv --columns mdvis,xage --constraints constraints.toml --json", 0, `"size": 8`, `"young/f"`)
}
