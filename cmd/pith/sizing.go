package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pith/pith/subset"
)

// sizingFlags say how a size is shared among groups. In a file of constraints
// each is a key of the flag's name.
type sizingFlags struct {
	Size        int          `toml:"size"`
	Quota       string       `toml:"quota"`
	Quotas      byLabel[int] `toml:"quotas"`
	MinPerGroup int          `toml:"min-per-group"`
	Margins     bool         `toml:"margins"`
}

func (o *sizingFlags) register(flags *pflag.FlagSet, minimum int) {
	flags.IntVar(&o.Size, "size", 0, "how many rows to choose")
	flags.StringVar(&o.Quota, "quota", "proportional", "how to share the size among groups: proportional, equal, or none to only report them")
	flags.Var(&o.Quotas, "quotas", "each group's own quota")
	flags.IntVar(&o.MinPerGroup, "min-per-group", minimum, "the smallest quota")
	flags.BoolVar(&o.Margins, "margins", false, "hold two groupings as separate margins instead of crossing them")
}

// sizing takes a test of whether an option was given.
func (o *sizingFlags) sizing(given func(string) bool) (subset.Sizing, error) {
	s := subset.Sizing{Size: o.Size, Quotas: o.Quotas, Margins: o.Margins}
	if given("quota") {
		s.Quota = o.Quota
	}
	if given("min-per-group") {
		s.MinPerGroup = &o.MinPerGroup
	}
	if !given("size") {
		return s, errors.New("--size is required")
	}
	return s, nil
}

// byLabel gives groups a number each. As a flag it reads LABEL=N,LABEL=N, quoted
// as in CSV where a label has a comma; a lone N is for every other group.
type byLabel[T int | float64] map[string]T

func (*byLabel[T]) Type() string { return "LABEL=N,…" }

func (*byLabel[T]) String() string { return "" }

func (b *byLabel[T]) Set(text string) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.LazyQuotes, reader.TrimLeadingSpace = true, true
	entries, err := reader.Read()
	if err != nil {
		return fmt.Errorf("want LABEL=N,LABEL=N: %w", err)
	}
	if *b == nil {
		*b = byLabel[T]{}
	}
	for _, entry := range entries {
		label, number := subset.EveryOther, entry
		if at := strings.LastIndex(entry, "="); at >= 0 {
			label, number = strings.TrimSpace(entry[:at]), entry[at+1:]
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || float64(T(value)) != value {
			return fmt.Errorf("%q is not a fitting number in %q", number, entry)
		}
		if _, repeated := (*b)[label]; repeated {
			return fmt.Errorf("%q is given twice", label)
		}
		(*b)[label] = T(value)
	}
	return nil
}
