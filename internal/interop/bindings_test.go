//go:build interop

package interop

import (
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

func installPythonPackage(t *testing.T) {
	t.Helper()
	library := t.TempDir()
	run(t, "python", "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--target", library, "../../bindings/python")
	t.Setenv("PYTHONPATH", library)
}

func TestTheManualsBambiRefitReachesThePosterior(t *testing.T) {
	installPythonPackage(t)
	output, _ := run(t, "python", filepath.Join("testdata", "bambi_refit.py"), "../../docs/guide/python-and-r.md", randTable(t, 1))
	t.Logf("%s", output)
}

func TestThePyMCExampleReachesThePosterior(t *testing.T) {
	installPythonPackage(t)
	checkExample(t, "python", "python/examples/pymc_posterior.py")
	run(t, "python", filepath.Join("testdata", "inference_data.py"))
}

// An example prints pith's fit of all rows, and then the sampler's summary of the coreset.
func checkExample(t *testing.T, interpreter, example string) {
	t.Helper()
	output, _ := run(t, interpreter, "../../bindings/"+example, randTable(t, 1))
	lines := regexp.MustCompile(`(?m)^(?:disea|slopes\[1\]) +(\S+) +(\S+)`).FindAllSubmatch(output, -1)
	if len(lines) != 2 {
		t.Fatalf("%s", output)
	}
	number := func(line, column int) float64 {
		value, err := strconv.ParseFloat(string(lines[line][column]), 64)
		must(t, err)
		return value
	}
	if deviation := number(0, 2); math.Abs(number(1, 1)-number(0, 1)) > bySampling*deviation || math.Abs(number(1, 2)/deviation-1) > bySampling {
		t.Errorf("%s", output)
	}
	t.Logf("the data give %s ± %s, and the sampler on the coreset %s ± %s", lines[0][1], lines[0][2], lines[1][1], lines[1][2])
}
