package main

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith/experiments"
)

// TestWhatTheReleaseStoredStillOpens uses the results and paper.toml of commit b7eb142.
func TestWhatTheReleaseStoredStillOpens(t *testing.T) {
	project, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader("testdata/stored-b7eb142.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	t.Chdir(t.TempDir())
	if err := os.CopyFS("release", archive); err != nil {
		t.Fatal(err)
	}
	succeeds := func(args ...string) string {
		t.Helper()
		var out strings.Builder
		if status := run(t.Context(), args, &out, &out); status != 0 {
			t.Fatalf("%v: exit %d\n%s", args, status, &out)
		}
		return out.String()
	}
	stored, err := os.ReadDir("release/results")
	if err != nil || len(stored) != 18 {
		t.Fatalf("%d results, %v", len(stored), err)
	}

	succeeds("plot", "--out", "release")
	succeeds("report", "--out", "release")
	report, err := os.ReadFile("release/figures/report.md")
	if err != nil {
		t.Fatal(err)
	}
	compared := succeeds("compare", "release", project)
	for _, entry := range stored {
		name := entry.Name()
		if _, err := os.Stat(filepath.Join("release", "figures", name+".png")); err != nil {
			t.Error(err)
		}
		if !strings.Contains(string(report), "\n## "+name+"\n") || !strings.Contains(compared, "\n"+name+": ") {
			t.Errorf("%s is missing from the report or the comparison", name)
		}
	}
	if !strings.Contains(string(report), "175 claims") {
		t.Error("the report lacks some of the 175 stored claims")
	}

	for _, e := range experiments.All() {
		succeeds("run", e.Name(), "--config", "release/paper.toml", "--dry-run")
	}
	succeeds("run", "heuristic-vs-proposed", "sparse-kl", "--config", "release/paper.toml", "--trials", "1", "--out", "again")
	manifest, err := os.ReadFile("again/results/sparse-kl/manifest.toml")
	if err != nil || !strings.Contains(string(manifest), "uniform_share = 0.5\n") {
		t.Errorf("the run did not use the release's settings: %v\n%s", err, manifest)
	}
}
