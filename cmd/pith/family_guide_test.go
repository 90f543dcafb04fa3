package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestTheGuidesFamilyPrintsAProbability(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	const list, folder = "return []Family{", "../../algorithms/model/"
	dir := t.TempDir()
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(textOf(t, "../../docs/contributing/adding-a-family.md"), -1)
	putText(t, filepath.Join(dir, "new.go"), blocks[0][1])
	putText(t, filepath.Join(dir, "family.go"), strings.Replace(textOf(t, folder+"family.go"), list, list+"\n"+blocks[1][1], 1))
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": {
		folder + "zero_inflated_poisson.go": filepath.Join(dir, "new.go"), folder + "family.go": filepath.Join(dir, "family.go"),
	}})
	putText(t, filepath.Join(dir, "overlay.json"), string(overlay))
	program, flag := filepath.Join(dir, "pith.exe"), "-overlay="+filepath.Join(dir, "overlay.json")
	for _, args := range [][]string{{"build", flag, "-buildvcs=false", "-o", program}, {"test", flag, "-vet=off", "-run=Consistent/zero", "-v", folder}} {
		if out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil || strings.Contains(string(out), "no tests to run") {
			t.Fatalf("%v\n%s", err, out)
		}
	}

	t.Chdir(dir)
	rng, table := rand.New(rand.NewPCG(1, 1)), []byte("y,x\n")
	for range 20_000 {
		x := rng.NormFloat64()
		y := distuv.Poisson{Lambda: math.Exp(1 + x/2), Src: rng}.Rand()
		table = fmt.Appendf(table, "%s,%.3f\n", either(rng.Float64() < 0.7, "0", fmt.Sprint(y)), x)
	}
	putText(t, "t.csv", string(table))
	line := strings.Fields("coreset t.csv --model zero-inflated-poisson --formula y~x --size 60 -o small.csv")
	out, err := exec.CommandContext(t.Context(), program, line...).CombinedOutput()
	printed := regexp.MustCompile(`zero_probability +(\S+)`).FindSubmatch(out)
	if err != nil || printed == nil || !strings.Contains(string(out), "verdict: good") {
		t.Fatalf("%v\n%s", err, out)
	}
	// The standard error is about 0.004.
	if probability, _ := strconv.ParseFloat(string(printed[1]), 64); math.Abs(probability-0.7) > 0.012 {
		t.Errorf("the probability is %s, and the counts were drawn with 0.7", printed[1])
	}
	if out, err = exec.CommandContext(t.Context(), program, append(line, "--emit=stan")...).CombinedOutput(); err == nil || !strings.Contains(string(out), "has no code in stan") {
		t.Errorf("with --emit: %v\n%s", err, out)
	}
}
