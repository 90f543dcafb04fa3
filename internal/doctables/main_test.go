package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDocsFollowTheResults(t *testing.T) {
	stale, err := stalePages(project{"../..", []string{"go", "run", "./cmd/pith"}})
	if err != nil {
		t.Fatal(err)
	}
	for page := range stale {
		t.Errorf("%s has a table that differs from results/; run make tables", page)
	}
}

func TestRefreshReplacesAnOldTable(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "results", "toy"), 0o755); err != nil {
		t.Fatal(err)
	}
	summary := "case,method,metric,x,n,mean,std\npaper,iht,gap,4,2,1234.5,0.123\n"
	if err := os.WriteFile(filepath.Join(root, "results", "toy", "summary.csv"), []byte(summary), 0o644); err != nil {
		t.Fatal(err)
	}
	const directive = "<!-- means toy paper gap 4 iht=9 -->\n"
	got, err := refresh(directive+"old\n<!-- end -->", project{root: root})
	want := directive + "| Method | gap |\n|---|---|\n| `iht` | 1230 ± 0.12 |\n| `iht`, published | 9 |\n<!-- end -->"
	if err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := refresh("<!-- means toy paper gap 5 iht -->\n<!-- end -->", project{root: root}); err == nil {
		t.Error("a row that does not exist gave no error")
	}
}
