package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/subset"
)

func TestKeepChecksThatRowsAreTheSameRecords(t *testing.T) {
	t.Chdir(t.TempDir())
	const header = "id;x;=y;code;label\n"
	var rows []string
	for i := range 30 {
		rows = append(rows, fmt.Sprintf("%d;%d,50;=A%d;%s;\n", 1000000+i, i*i, i%2, either(i%3 == 0, "-99", "007")))
	}
	put(t, "t.csv", header+strings.Join(rows, ""))
	slices.Reverse(rows)
	put(t, "sorted.csv", header+strings.Join(rows, ""))
	const flags = " --features x --missing=-99 --size "
	for _, name := range []string{"first.csv", "first.tsv.gz", "first.parquet"} {
		first := summaryOf[subset.PrototypeReport](t, "prototypes t.csv"+flags+"4 -o "+name)
		if more := summaryOf[subset.PrototypeReport](t, "prototypes t.csv"+flags+"6 --keep "+name); first.Size != 4 || more.Size != 6 {
			t.Errorf("%s: %d rows, and then %d", name, first.Size, more.Size)
		}
		wantRefusals(t, "prototypes sorted.csv"+flags+"6", map[string]string{"--keep " + name: "the cells differ"})
	}

	put(t, "labelled.csv", ".row,x,label,remark\n3,4.5,cat,new\n2,1.5,dog,new\n3,4.5,cat,twice\n")
	summaryOf[subset.PrototypeReport](t, "prototypes t.csv"+flags+"2 --keep labelled.csv -o more.csv")
	if kept := columnsOf(t, "more.csv")[".row"]; !slices.Equal(kept, []string{"2", "3"}) {
		t.Errorf("kept the rows %v", kept)
	}
	put(t, "other.csv", ".row,'=y\n3,'=A0\n2,'=A0\n")
	wantRefusals(t, "prototypes t.csv"+flags+"6", map[string]string{"--keep other.csv": `row 2 has "=A1" in "=y", but the selection has "'=A0"`})
	put(t, "bare.csv", ".row\n1\n")
	if code, _, notes := invoke(t, "prototypes t.csv"+flags+"6 --keep bare.csv"); code != 0 || !strings.Contains(notes, "none of the table's columns") {
		t.Errorf("exit %d with %q", code, notes)
	}
}
