package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/subset"
)

func TestPrototypesOfTwoClusters(t *testing.T) {
	t.Chdir(t.TempDir())
	values := []float64{0, 1, 2, 10, 11, 12, 11, 11, 11}
	text := "x,kind\nNA,low\n"
	for _, v := range values {
		text += fmt.Sprintf("%g,%s\n", v, map[bool]string{true: "low", false: "high"}[v < 5])
	}
	put(t, "t.csv", text)
	put(t, "test.csv", "Kind,X\nlow.,3\nhigh.,9\nhigh.,4\nmiddle,6\n")
	s := summaryOf[subset.PrototypeReport](t, "prototypes t.csv --size 2 --label kind --scale none --bandwidth 2 --test test.csv -o p.csv")
	chosen, mmd2 := records(t, "p.csv")[1:], 0.0
	// The difference of the two distributions, as signed weights on values.
	signed := map[float64]float64{}
	for _, v := range values {
		signed[v] -= 1.0 / 9
	}
	for _, record := range chosen {
		weight, _ := strconv.ParseFloat(record[1], 64)
		v, _ := strconv.ParseFloat(record[2], 64)
		signed[v] += weight / 9
	}
	for a, u := range signed {
		for b, w := range signed {
			if a < 5 == (b < 5) {
				mmd2 += u * w * math.Exp(-(a-b)*(a-b)/8)
			}
		}
	}
	if chosen[0][0] != "3" || chosen[1][2] != "11" || math.Abs(s.MMD2-mmd2) > 1e-12 || s.TestError != 0.5 || s.RandomMMD2 < s.MMD2 {
		t.Errorf("chose %v, whose MMD² is %g, with %+v", chosen, mmd2, s)
	}
}

func TestPrototypesBeatGreedyAndKeepQuotasOnTheDigits(t *testing.T) {
	line := "prototypes " + filepath.FromSlash("../../datasets/bundled/digits.csv.gz") + " --label digit --scale none --size 20"
	if ours, greedy := summaryOf[subset.PrototypeReport](t, line), summaryOf[subset.PrototypeReport](t, line+" --method greedy"); ours.MMD2 >= greedy.MMD2 || ours.Size != 20 {
		t.Errorf("exchange has %g on %d rows, and greedy %g", ours.MMD2, ours.Size, greedy.MMD2)
	}
	for _, g := range summaryOf[subset.PrototypeReport](t, line+" --group digit --quotas 0=11,1").Groups {
		if want := map[bool]int{true: 11, false: 1}[g.Label == "0"]; g.Count != want {
			t.Errorf("digit %s has %d prototypes", g.Label, g.Count)
		}
	}
}

func TestPrototypesFillTheirSizeAmongRepeatedRows(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "t.csv", "colour,size\n"+strings.Repeat("red,1\nblue,1\nred,2\n", 10))
	for _, size := range []int{5, 29, 40} {
		if s := summaryOf[subset.PrototypeReport](t, fmt.Sprint("prototypes t.csv --size ", size)); s.Size != min(size, 30) || s.MMD2 > 1e-9 {
			t.Errorf("size %d: %+v", size, s)
		}
	}
	wantRefusals(t, "prototypes t.csv --size 2", map[string]string{
		"--test t.csv": "needs --label", "--bandwidth 0": "positive", "--features colur": `did you mean "colour"`,
		"--label size --features size": "already", "--group colour --method greedy": "cannot honour", "-o t.csv": "is an input",
	})
}
