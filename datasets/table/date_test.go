package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith/datasets/table"
)

func TestDatesAreDaysSince1970(t *testing.T) {
	for want, cells := range map[string][]string{
		"[18659 -1 NaN NaN]":                {"2021-02-01", "1969-12-31", "", "NA"},
		"[0.5 0.25 0.5 0.75]":               {"1970-01-01 12:00:00", "1970-01-01T06:00", "1970-01-01T14:00:00+02:00", "1970-01-01 18:00:00.000Z"},
		`"2021-02-30" is not a date such a`: {"2021-02-01", "2021-02-30"},
		`"01/02/2021" is not a date such a`: {"01/02/2021"},
	} {
		opened, err := table.Memory(table.Labels("day", cells)).Open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		columns, err := opened.Columns(t.Context(), []table.Request{{Kind: table.Date}})
		if got := fmt.Sprint(columns, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", cells, got, want)
		}
	}
}
