//go:build interop

package interop

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

var stanComment = regexp.MustCompile(`(?m)^//.*\n`)

// compileStan returns a program's executable. Stan parses every program whole, but
// those that differ only in comments share one slow run of the C++ compiler.
func compileStan(t *testing.T, path string) string {
	t.Helper()
	home := variable(t, "CMDSTAN")
	run(t, filepath.Join(home, "bin", "stanc"), "--o="+filepath.Join(t.TempDir(), "model.hpp"), path)
	source, err := os.ReadFile(path)
	must(t, err)
	key := sha256.Sum256(append(stanComment.ReplaceAll(source, nil), home...))
	executable := filepath.Join(variable(t, "PITH_INTEROP_CACHE"), fmt.Sprintf("model_%x", key[:8]))
	if _, err := os.Stat(executable); err != nil {
		must(t, os.MkdirAll(filepath.Dir(executable), 0o755))
		must(t, os.WriteFile(executable+".stan", source, 0o644))
		run(t, "make", "-C", home, "O=1", executable)
	}
	return executable
}

// fitStan finds the mode of an emitted model with Stan's optimiser, and Stan's Hessian
// there. Only parameters without bounds are right, and the coefficients are such.
func fitStan(t *testing.T, stem string) fit {
	t.Helper()
	executable, data := compileStan(t, stem+".stan"), "file="+stem+".data.json"
	mode, hessian := stem+".mode.csv", stem+".hessian.json"
	// pith's mode is that of a scale's log. brms has its prior on the scale itself, so there the Jacobian counts.
	program, err := os.ReadFile(stem + ".stan")
	must(t, err)
	jacobian := "jacobian=0"
	if bytes.Contains(program, []byte("lognormal_lpdf")) {
		jacobian = "jacobian=1"
	}
	run(t, executable, "optimize", jacobian, "algorithm=lbfgs", "tol_rel_grad=1e3", "init=0.1", "random", "seed=1", "data", data, "output", "file="+mode, "sig_figs=17")
	run(t, executable, "laplace", "mode="+mode, jacobian, "draws=1", "data", data, "output", "file="+stem+".laplace.csv", "diagnostic_file="+hessian, "sig_figs=17")

	modeText, err := os.ReadFile(mode)
	must(t, err)
	var f fit
	must(t, json.Unmarshal(fmt.Appendf(nil, "[%s]", regexp.MustCompile(`(?m)^[-\d].*`).Find(modeText)), &f.Mode))
	text, err := os.ReadFile(hessian)
	must(t, err)
	var diagnostic struct {
		Gradient []float64
		Hessian  [][]float64
	}
	must(t, json.Unmarshal(text, &diagnostic))
	p := len(diagnostic.Hessian)
	header := regexp.MustCompile(`(?m)^lp__.*`).Find(modeText)
	f.Mode = f.Mode[bytes.Count(header, []byte("__,")):][:p] // Stan's own columns come first.
	inverse := mat.NewDense(p, p, nil)
	for j, row := range diagnostic.Hessian {
		inverse.SetRow(j, row)
	}
	must(t, inverse.Inverse(inverse))
	for j := range p {
		// The optimiser stops a little short; this is the last Newton step.
		f.Mode[j] -= floats.Dot(inverse.RawRowView(j), diagnostic.Gradient)
	}
	// The first parameters may be those of a basis.
	change := changeOfBasis(t, stem, p)
	var covariance mat.Dense
	covariance.Product(change, inverse, change.T())
	sampled := slices.Clone(f.Mode)
	for j := range p {
		f.Mode[j], f.SD = floats.Dot(change.RawRowView(j), sampled), append(f.SD, math.Sqrt(-covariance.At(j, j)))
	}
	return f
}

// changeOfBasis returns the matrix of that name in a model's data, padded with the identity to p rows.
func changeOfBasis(t *testing.T, stem string, p int) *mat.Dense {
	t.Helper()
	text, err := os.ReadFile(stem + ".data.json")
	must(t, err)
	var data struct{ Change [][]float64 }
	must(t, json.Unmarshal(text, &data))
	change := mat.NewDense(p, p, nil)
	for j := range p {
		if change.Set(j, j, 1); j < len(data.Change) {
			copy(change.RawRowView(j), data.Change[j])
		}
	}
	return change
}

// sampleStan runs NUTS, a chain at a time, and returns their files and total processor time.
func sampleStan(t *testing.T, program, data string, firstSeed, chains int, options ...string) (paths []string, total time.Duration) {
	t.Helper()
	executable, folder := compileStan(t, program), t.TempDir()
	for chain := range chains {
		path := filepath.Join(folder, fmt.Sprintf("chain%d.csv", chain+1))
		args := append([]string{"sample"}, options...)
		_, spent := run(t, executable, append(args, "random", fmt.Sprint("seed=", firstSeed+chain), "data", "file="+data, "output", "file="+path)...)
		paths, total = append(paths, path), total+spent
	}
	return paths, total
}

func fitBrms(t *testing.T, stem string) fit {
	t.Helper()
	names := script[fit](t, "run_brms.R", stem+".brms.R").Names
	f := fitStan(t, stem+".made")
	f.Names = names
	return f
}
