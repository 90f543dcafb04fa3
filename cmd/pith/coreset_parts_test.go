package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/subset"
)

// splitTable writes 900 rows as whole.csv and as three parts. The first part has
// other means and lacks the group c, and the last has its columns in another order.
func splitTable(t *testing.T) {
	t.Chdir(t.TempDir())
	const header = "id,y,count,flag,x,g,h,w,o"
	rng, whole, parts := rand.New(rand.NewPCG(1, 2)), header+"\n", []string{header + "\n", header + "\n", "o,w,h,g,x,flag,count,y,id\n"}
	for row := range 900 {
		part := row / 300
		x, g := rng.NormFloat64()+float64(part), "ababababc"[rng.IntN(8+min(part, 1))]
		cells := strings.Split(fmt.Sprintf("%d,%.3f,%d,%t,%.3f,%c,%c,%d,%.2f",
			row, 5+x+rng.NormFloat64(), rng.IntN(4), rng.NormFloat64() < x, x, g, "pq"[row%2], 1+rng.IntN(3), rng.Float64()), ",")
		if whole += strings.Join(cells, ",") + "\n"; part == 2 {
			slices.Reverse(cells)
		}
		parts[part] += strings.Join(cells, ",") + "\n"
	}
	put(t, "whole.csv", whole)
	for i, text := range parts {
		put(t, fmt.Sprint(i, ".csv"), text)
	}
}

func TestPartsGiveTheFitCountsAndTotalsOfTheWhole(t *testing.T) {
	splitTable(t)
	for _, flags := range []string{
		"--model linear --response y --predictors x,g --offset o --weights w --group g --emit r",
		"--model logistic --response flag --predictors x,g --group g,h --margins",
		"--model poisson --response count --predictors x",
		"--model gaussian --predictors x,y --group g,h",
	} {
		want := summaryOf[subset.CoresetReport](t, "coreset whole.csv --size 80 -o one.csv "+flags)
		got := summaryOf[subset.CoresetReport](t, "coreset 0.csv 1.csv 2.csv --size 80 -o many.csv "+flags)
		if got.Size != 80 || got.Rows != 900 || got.SymmetricKL > 0.01 || len(got.Groups) != len(want.Groups) {
			t.Fatalf("%s: %+v", flags, got)
		}
		for i, g := range want.Groups {
			if other := got.Groups[i]; other.Label != g.Label || other.Count != g.Count || math.Abs(other.Weight/g.Weight-1) > 1e-9 {
				t.Errorf("%s: %+v, want %+v", flags, other, g)
			}
		}
		for i, c := range want.Coefficients {
			if other := got.Coefficients[i]; other.Name != c.Name || math.Abs(float64(other.DataMode-c.DataMode)) > 1e-8 || math.Abs(float64(other.DataSD/c.DataSD)-1) > 1e-8 {
				t.Errorf("%s: %+v, want %+v", flags, other, c)
			}
		}
		written := records(t, "many.csv")
		for _, record := range written[1:] {
			row, _ := strconv.Atoi(record[0])
			if id := 300*int(record[2][0]-'0') + row - 1; record[3] != strconv.Itoa(id) || written[0][2] != ".file" {
				t.Fatalf("%s: the record %v is not row %d", flags, record, id)
			}
		}
	}
	put(t, "other.csv", "y,z\n1,2\n3,4\n")
	wantRefusals(t, "coreset --size 5 --model linear --response y --predictors x 0.csv", map[string]string{
		"other.csv": "its columns are", "./0.csv": "given twice", "-": "read twice", "1.csv -o 1.csv": "is an input",
	})
}

func TestAdultInEightParts(t *testing.T) {
	text, err := os.ReadFile(adultPath(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	var parts [8]strings.Builder
	for row, line := range slices.Collect(strings.Lines(string(text))) {
		part := row % 8
		if part == 0 && strings.Contains(line, "Amer-Indian-Eskimo") {
			part = 1
		}
		parts[part].WriteString(line)
	}
	line := "coreset --model logistic --response 15 --predictors 1,5,9,10,11,12,13 --group 9 --size 500"
	for i := range parts {
		put(t, fmt.Sprint(i, ".data"), parts[i].String())
		line += fmt.Sprint(" ", i, ".data")
	}
	s := summaryOf[subset.CoresetReport](t, line)
	checkGroups(t, s.Groups, []int{5, 16, 48, 4, 427})
	if t.Log("symmetric KL", s.SymmetricKL, "effective size", s.EffectiveSize); s.SymmetricKL > 0.01 {
		t.Error("that is above 0.01")
	}
}
