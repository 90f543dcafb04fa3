package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/pith/pith"
)

func TestEveryIntegerKeyHasALimit(t *testing.T) {
	t.Chdir(t.TempDir())
	var paper map[string]any
	if _, err := toml.Decode(pith.PaperTOML, &paper); err != nil {
		t.Fatal(err)
	}
	tried := 0
	for experiment, section := range paper {
		keys, _ := section.(map[string]any)
		for key, value := range keys {
			form := "%d"
			if list, ok := value.([]any); ok {
				value, form = list[0], "[%d]"
			}
			if _, ok := value.(int64); !ok {
				continue
			}
			tried++
			for _, huge := range []int64{1 << 40, math.MaxInt64} {
				line := fmt.Sprintf("run %s --dry-run --set %s="+form, experiment, key, huge)
				code, _, stderr := invoke(t, line)
				// The message may repeat the setting, which does not count as naming the key.
				if code != 2 || !strings.Contains(strings.ReplaceAll(stderr, key+"=", ""), key) {
					t.Errorf("%s: exit %d with %q", line, code, stderr)
				}
			}
		}
	}
	if tried == 0 {
		t.Error("paper.toml has no integer key")
	}
}

func TestProductsOfKeysHaveALimit(t *testing.T) {
	t.Chdir(t.TempDir())
	wantRefusals(t, "run --dry-run", map[string]string{
		"distribution-shift --set features=100000000":                                   "features is 100000000, but can be at most",
		"iht-convergence --set majority=100000 --set features=100000":                   "minority) × features is 10020000000, but can be at most 536870912",
		"distribution-compression --set bins=10000000":                                  "bins × measurements",
		"distribution-compression --set iterations=1000000":                             "iterations × the sum of sizes",
		"matroid-constraints --set features=50000000":                                   "points × features",
		"matroid-constraints --set projections=50000000":                                "projections × points",
		"projection-hardness --set target_cells=1000000 --set cost_coordinates=[60000]": "target_cells × cost_coordinates",
		"real-data-coresets --set draws=1000000":                                        "rows × draws",
		"solver-comparison --set draws=1000000":                                         "rows × draws",
	})
	for _, line := range []string{"distribution-shift --set features=500000", "distribution-shift --set iterations=1000000000", "solver-comparison --set draws=100000"} {
		if code, _, stderr := invoke(t, "run --dry-run "+line); code != 0 {
			t.Errorf("%s fits in a few gigabytes, but gave exit %d with %q", line, code, stderr)
		}
	}
}
