package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// These tests fetch only bundled sets, so that they never reach a publisher.

func runDataCommand(t *testing.T, pithData string, args ...string) (string, error) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("PITH_DATA", pithData)
	var out bytes.Buffer
	cmd := dataCommand()
	cmd.SetArgs(args)
	cmd.SetOut(&out)
	cmd.SetErr(io.Discard)
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

func TestDataListShowsStateAndCredit(t *testing.T) {
	root := t.TempDir()
	expect := func(wants ...string) {
		t.Helper()
		out, err := runDataCommand(t, root, "list")
		for _, want := range wants {
			if err != nil || !strings.Contains(out, want) {
				t.Errorf("no %q in %q: %v", want, out, err)
			}
		}
	}
	expect("bundled", "RAND Corporation", "CC BY 4.0", "missing: run `pith data fetch usps`", "fetch adult`", "fetch bike`")
	if err := os.Mkdir(filepath.Join(root, "usps"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"zip.train.gz", "zip.test.gz"} {
		if err := os.WriteFile(filepath.Join(root, "usps", name), []byte("junk"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect("damaged", "zip.train.gz")
}

func TestDataFetchWritesABundledTable(t *testing.T) {
	out, err := runDataCommand(t, "", "fetch", "randhie")
	if err != nil {
		t.Fatal(err)
	}
	raw, err := os.ReadFile(strings.TrimSuffix(out, "\n"))
	if err != nil {
		t.Fatal(err)
	}
	text, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(text).ReadAll()
	if err != nil || len(records) != 20191 {
		t.Fatalf("%d records: %v", len(records), err)
	}
	if got := strings.Join(records[0], ","); got != "zper,year,mdvis,meddol,binexp,logc,xage,linc,disea,physlm,female,black,idp,health" {
		t.Errorf("the header is %s", got)
	}
}

func TestDataRefusesBadUsage(t *testing.T) {
	for args, want := range map[string]string{
		"fetch":       "needs the name",
		"fetch digit": `did you mean "digits"`,
		"lst":         "Did you mean this?\n\tlist",
		"list digits": `unknown command "digits"`,
	} {
		if _, err := runDataCommand(t, "", strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("data %s: got %v, want %q", args, err, want)
		}
	}
}
