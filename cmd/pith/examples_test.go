package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pith/pith/subset"
)

func TestTheExampleOfEachDataCommandRuns(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	t.Chdir(t.TempDir())
	example := regexp.MustCompile(`pith (data fetch \w+) \| xargs -I TABLE pith (.* -o (\S+))`)
	for _, command := range []string{"solve", "coreset", "prototypes", "sparsify"} {
		_, help, _ := invoke(t, command+" --help")
		parts := example.FindStringSubmatch(help)
		if parts == nil {
			t.Fatalf("%s has no example", command)
		}
		_, path, _ := invoke(t, parts[1])
		code, _, stderr := invoke(t, strings.Replace(parts[2], "TABLE", strings.TrimSpace(path), 1))
		if _, err := os.Stat(parts[3]); code != 0 || err != nil {
			t.Errorf("%s: exit %d, %v: %s", command, code, err, stderr)
		}
	}
}

// The recipe of docs/guide/prototypes-and-sparsify.md: three bins keep the mean and the mean square of six.
func TestAHistogramKeepsItsMoments(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "bins.csv", "value,square\n1,1\n2,4\n3,9\n4,16\n5,25\n6,36\n")
	put(t, "moments.csv", "3,11\n")
	if s := summaryOf[subset.SolveReport](t, "solve bins.csv --target moments.csv --total 1 --size 3"); s.Status != "exact-fit" || s.Size > 3 {
		t.Errorf("got %+v", s)
	}
}
