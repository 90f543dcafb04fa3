package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/subset"
)

// bestSparseLoss tries every set of k of the columns, on a dense table of shares.
func bestSparseLoss(shares map[[4]int]float64, levels, usual [4]int, k int, loss string) float64 {
	best := math.Inf(1)
	for mask := range 16 {
		if bits.OnesCount(uint(mask)) != k {
			continue
		}
		mass, lost, cells := 0.0, 0.0, 1.0
		for i := range levels {
			cells *= math.Pow(float64(levels[i]), float64(mask>>i&1))
		}
		for cell, share := range shares {
			inside := true
			for i := range cell {
				inside = inside && (mask>>i&1 == 1 || cell[i] == usual[i])
			}
			if inside {
				mass += share
			} else {
				lost += share * share
			}
		}
		if loss == "kl" {
			best = min(best, -math.Log(mass))
		} else {
			best = min(best, lost+(1-mass)*(1-mass)/cells)
		}
	}
	return best
}

func TestSparsifyEqualsBruteForce(t *testing.T) {
	t.Chdir(t.TempDir())
	const rows = 200
	levels, usual := [4]int{2, 3, 4, 2}, [4]int{1, 2, 0, 0}
	for seed := range uint64(10) {
		rng, text, shares := rand.New(rand.NewPCG(seed, 0)), "a,b,c,d\n", map[[4]int]float64{}
		for range rows {
			cell := usual
			for i := range cell {
				if rng.IntN(2) == 0 {
					cell[i] = rng.IntN(levels[i])
				}
			}
			text += fmt.Sprintf("x%d,x%d,x%d,x%d\n", cell[0], cell[1], cell[2], cell[3])
			shares[cell] += 1.0 / rows
		}
		put(t, "t.csv", text)
		for k := range 5 {
			for _, loss := range []string{"l2", "kl"} {
				s := summaryOf[subset.SparsifyReport](t, fmt.Sprintf("sparsify t.csv --size %d --loss %s -o p.csv", k, loss))
				want := bestSparseLoss(shares, levels, usual, k, loss)
				if written := writtenLoss(t, shares, loss); !s.Exact || math.Abs(s.LossValue-want) > 1e-12 || math.Abs(written-want) > 1e-12 {
					t.Errorf("seed %d, k %d, %s: reports %g and writes %g, want %g", seed, k, loss, s.LossValue, written, want)
				}
				if loss == "kl" && math.Abs(s.MassKept-math.Exp(-want)) > 1e-12 {
					t.Errorf("seed %d, k %d: the mass kept is %g", seed, k, s.MassKept)
				}
			}
		}
	}
}

func records(t *testing.T, path string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	all, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func writtenLoss(t *testing.T, shares map[[4]int]float64, loss string) (value float64) {
	for _, share := range shares {
		if loss == "l2" {
			value += share * share
		}
	}
	for _, record := range records(t, "p.csv")[1:] {
		var cell [4]int
		for i := range cell {
			cell[i] = int(record[i+1][1] - '0')
		}
		p, _ := strconv.ParseFloat(record[0], 64)
		if loss == "l2" {
			value += p*p - 2*p*shares[cell]
		} else {
			value += p * math.Log(p/shares[cell])
		}
	}
	return value
}

func TestSparsifySearchesWideTables(t *testing.T) {
	t.Chdir(t.TempDir())
	rng := rand.New(rand.NewPCG(1, 0))
	var text strings.Builder
	for row := range 2001 {
		for col := range 60 {
			level := "no"
			if row == 0 {
				level = fmt.Sprint("c", col)
			} else if col%10 == 3 && rng.IntN(3) == 0 || rng.IntN(200) == 0 {
				level = "yes"
			}
			text.WriteString(level + string("\n,"[min(59-col, 1)]))
		}
	}
	put(t, "t.csv", text.String())
	if s := summaryOf[subset.SparsifyReport](t, "sparsify t.csv --size 6 --loss kl"); s.Exact || fmt.Sprint(s.Free) != "[c3 c13 c23 c33 c43 c53]" || s.Fixed["c0"] != "no" {
		t.Errorf("got %+v", s)
	}
	wantRefusals(t, "sparsify t.csv", map[string]string{
		"": "--size is required", "--size 1 --loss l1": "not l2 or kl", "--size 1 --columns c1,c1": "twice",
		"--size 1 --columns cc12": "did you mean", "--size 40 -o p.csv": "too many to write", "--size 1 -o t.csv": "is an input",
	})
}
