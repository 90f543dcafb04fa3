package table

import "testing"

func TestMatchesAllowsOnlyOtherSpellings(t *testing.T) {
	for _, c := range []struct{ cell, same, other string }{
		{"1.50", "1.5", "1.51"},
		{"1,234.5", "1234.5", "1234.6"},
		{"1,5", "1.5e0", "15.1"},
		{"0.000123456789", "0.000123457", "0.000124"},
		{"1000000001", "1000000001.0", "1000000002"},
		{"12345678901234567890", "1.23457E+19", "many"},
		{"007", "7", "008"},
		{"0", "-0.0", "1e-300"},
		{"TRUE", "1", "false"},
		{"=A1+1", "'=A1+1", "'=A1+2"},
		{"North  Pole", "north pole", "South Pole"},
		{"north", "", "0"},
		{"2021-02-01", "2/1/21", "2021-02-02"},
		{"10:30", "10:30:00", "10:31"},
		{"5%", "0.05", "6%"},
	} {
		e := must(open(t, Memory(Labels("c", []string{c.cell}))).Excerpt(t.Context(), []int{0}))
		if !e.Matches(0, 0, c.cell) || !e.Matches(0, 0, c.same) || e.Matches(0, 0, c.other) {
			t.Errorf("%q should match %q, and not %q", c.cell, c.same, c.other)
		}
	}
}
