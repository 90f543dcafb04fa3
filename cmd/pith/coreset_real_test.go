package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/pith/pith/datasets"

	"github.com/pith/pith/subset"
)

func adultPath(t *testing.T) string {
	dir, err := datasets.Locate("adult")
	if err != nil && os.Getenv("PITH_REQUIRE_DATA") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "adult.data")
}

func checkGroups(t *testing.T, groups []subset.Group, counts []int) {
	t.Helper()
	for i, g := range groups {
		if g.Count != counts[i] || math.Abs(g.Weight/float64(g.Rows)-1) > 1e-9 {
			t.Errorf("%+v, want %d rows and the group's size", g, counts[i])
		}
	}
}

func TestCoresetsOfRealData(t *testing.T) {
	const adult = " --model logistic --response 15 --group 9 --predictors 1,5,10,11,12,13"
	for name, c := range map[string]struct {
		flags  string
		size   int
		counts []int
	}{
		"randhie":         {" --model poisson --response mdvis --group health --predictors logc,xage,linc,disea,physlm,female,idp,health", 500, []int{273, 39, 181, 7}},
		"adult":           {adult, 200, []int{2, 6, 19, 2, 171}},
		"adult with race": {adult + ",9", 500, []int{5, 16, 48, 4, 427}},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.FromSlash("../../datasets/bundled/randhie.csv.gz")
			if name != "randhie" {
				path = adultPath(t)
			}
			for seed := 1; seed <= 5; seed++ {
				s := summaryOf[subset.CoresetReport](t, fmt.Sprint("coreset ", path, c.flags, " --size ", c.size, " --seed ", seed))
				checkGroups(t, s.Groups, c.counts)
				t.Logf("seed %d: symmetric KL %.2g, effective size %.0f", seed, s.SymmetricKL, s.EffectiveSize)
				if s.SymmetricKL > 1e-3 || float64(s.EffectiveSize) < 0.7*float64(c.size) {
					t.Error("want at most 0.001, and at least 0.7 of the size")
				}
			}
		})
	}
}
