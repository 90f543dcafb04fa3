//go:build interop

package interop

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// variable returns a setting that the Makefile or the conda environment provides.
func variable(t *testing.T, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Fatalf("%s is not set; run these tests with make test-interop", name)
	}
	return value
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns a program's standard output and the processor time that it took.
func run(t *testing.T, program string, args ...string) ([]byte, time.Duration) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v\n%s\n%s", command, err, &stdout, &stderr)
	}
	return stdout.Bytes(), command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// script runs a file in testdata, whose last line of output is JSON.
func script[T any](t *testing.T, name string, args ...string) (result T) {
	t.Helper()
	interpreter := map[string]string{".py": "python", ".R": "Rscript"}[filepath.Ext(name)]
	output, _ := run(t, interpreter, append([]string{filepath.Join("testdata", name)}, args...)...)
	output = bytes.TrimSpace(output)
	if err := json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &result); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
	return result
}

// fit is a posterior's mode and the standard deviations of its Laplace approximation.
type fit struct {
	Names    []string
	Mode, SD []float64
}

// Tolerances are shares of a deviation.
const exactly, bySampling = 1e-4, 0.3

// wantFit compares the modes and deviations of the first parameters, as many as are wanted.
func wantFit(t *testing.T, got, want fit, tolerance float64) {
	t.Helper()
	if len(want.Mode) == 0 || len(got.Mode) < len(want.Mode) || len(got.SD) < len(want.SD) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	worst := 0.0
	for j, sd := range want.SD {
		worst = max(worst, math.Abs(got.Mode[j]-want.Mode[j])/sd, math.Abs(got.SD[j]-sd)/sd)
	}
	t.Logf("the largest difference is %.1e deviations", worst)
	if math.IsNaN(worst) || worst > tolerance {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
