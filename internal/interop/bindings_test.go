//go:build interop

package interop

import (
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

// Each example prints pith's fit of all rows, and then the sampler's summary of the coreset.
func TestTheBindingsExamplesReachThePosterior(t *testing.T) {
	table, library := randTable(t, 1), t.TempDir()
	run(t, "python", "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--target", library, "../../bindings/python")
	run(t, "R", "CMD", "INSTALL", "--library="+library, "../../bindings/r")
	t.Setenv("PYTHONPATH", library)
	t.Setenv("R_LIBS", library)
	t.Setenv("PATH", filepath.Dir(variable(t, "PITH_BINARY"))+":"+variable(t, "PATH"))
	for interpreter, example := range map[string]string{"python": "python/examples/pymc_posterior.py", "Rscript": "r/examples/brms_posterior.R"} {
		t.Run(interpreter, func(t *testing.T) {
			output, _ := run(t, interpreter, "../../bindings/"+example, table)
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
		})
	}
	run(t, "python", filepath.Join("testdata", "inference_data.py"))
}
