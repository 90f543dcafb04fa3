package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestInputFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ text, args, want string }{
		{"x,y\nNA,1\nDE,2\n", "--missing=", "1,1,NA,1\n2,1,DE,2\n"},
		{"x,y\n-9,1\n5,2\n6,2\n", "--missing=-9,?", "y\n2,1,5,2\n"},
		{"x,y\n007,1\n7,2\n", "--categorical X", "2 of 2 rows"},
		{"x;y\n1,234;1\n", "", "--decimal point or --decimal comma"},
		{"x;y\n1,234;1\n2,000;1\n", "--decimal comma", "1,1,1.234,1\n"},
		{"x\n1,5\n2,5\n", "--separator tab", "1,1,1.5\n"},
		{"7,8\n1,2\n3,4\n", "--skip 1 --names x,y", "x,y\n1,1,1,2\n2,1,3,4\n"},
		{"7,8\n1,2\n3,4\n", "--header yes --names x,y", "x,y\n1,1,1,2\n"},
		{"x,y\nWhat is x?,And y?\n1,2\n3,4\n", "--header-rows 2", "x,y\n1,1,1,2\n"},
		{"x\n\xff\nb\n", "--encoding windows-1251", "1,1,я\n"},
		{"x,y\n1,2\n3,4\n5,6\n", "--max-memory 0.01KiB", "raise it with --max-memory"},
		{"x,y\n1,2\n3,4\n", "--max-memory 4GB", "2 of 2 rows"},
		{"x,y\nNA,2\n", "", "every row misses"},
		{"1,2\n3,4\n", "", "--names"},
		{"x,year\n1,2\n", "--categorical yearr", `did you mean "year"`},
		{"", "--max-memory 4", "--max-memory is"},
		{"", "--separator ab", "--separator is"},
		{"", "--decimal ;", "--decimal is"},
		{"", "--header maybe", "--header is"},
		{"", "--skip -1", "--skip is"},
		{"", "--names a,a", "twice"},
	} {
		// With room for every row, the prototypes are the table as it was read.
		put(t, "t.csv", c.text)
		_, stdout, stderr := invoke(t, "prototypes t.csv --features x --size 9 --bandwidth 1 -o - "+c.args)
		if got := stdout + stderr; !strings.Contains(got, c.want) {
			t.Errorf("%q with %s: %s", c.text, c.args, got)
		}
	}
}

func TestAnEncodingIsNeverGuessed(t *testing.T) {
	t.Chdir(t.TempDir())
	const lodz, poznan = "\xa3\xf3d\x9f", "Pozna\xf1" // in Windows-1250
	text := "y,x,town\n"
	for i := range 40 {
		text += fmt.Sprintf("%d,%d,%s\n", i*i%7, i, []string{lodz, poznan}[i%2])
	}
	put(t, "t.csv", text)
	put(t, "x.csv", "a,b\n1,0\n0,1\n")
	put(t, "towns.txt", "town\n"+lodz+"\n"+poznan+"\n")
	for _, command := range []string{
		"coreset t.csv --model linear --response y --group town --size 20 --json",
		"solve x.csv --groups towns.txt --size 2 --json",
	} {
		status, _, stderr := invoke(t, command)
		if status != 2 || !strings.Contains(stderr, "line 2 is not UTF-8") || !strings.Contains(stderr, "--encoding windows-1252") {
			t.Errorf("%s: status %d, %s", command, status, stderr)
		}
		if _, stdout, stderr := invoke(t, command+" --encoding windows-1250"); !strings.Contains(stdout, "Łódź") {
			t.Errorf("%s: %s%s", command, stdout, stderr)
		}
	}
}

func TestMessagesSpellOptionsAsFlags(t *testing.T) {
	got := spell(`[MinPerGroup] and [Size], but not "a [Size] \" [Quota]" or x[1] or [NA]`)
	if want := `--min-per-group and --size, but not "a [Size] \" [Quota]" or x[1] or [NA]`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAFeatureWithUnitsGetsAWarning(t *testing.T) {
	t.Chdir(t.TempDir())
	text := "length,n\n"
	for i := range 90 {
		text += fmt.Sprintf("%d mm,%d\n", i%30, i)
	}
	put(t, "t.csv", text)
	put(t, "kept.csv", ".row,.weight\n11.0,1\n")
	_, stdout, stderr := invoke(t, "prototypes t.csv --size 1 --keep kept.csv -o -")
	if !strings.Contains(stderr, `"length" has 30 levels, such as "0 mm"`) || !strings.Contains(stdout, "\n11,") {
		t.Errorf("%s%s", stdout, stderr)
	}
}

func TestLevelsThatLookAlikeGetAWarning(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, typo := range []string{"MALE", "male.", "ｍａｌｅ", "other"} {
		put(t, "t.csv", "sex,n\nmale,1\nfemale,2\nmale,1\n"+typo+",2\n")
		if _, _, stderr := invoke(t, "sparsify t.csv --size 1"); strings.Contains(stderr, "look alike") != (typo != "other") {
			t.Errorf("%s: %s", typo, stderr)
		}
	}
}
