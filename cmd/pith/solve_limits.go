package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/pflag"

	"github.com/pith/pith/internal/suggest"
	"github.com/pith/pith/internal/textfile"
	"github.com/pith/pith/subset"
)

// limitFlags describe the constraint of pith solve. Each is a flag, and a key
// of the same name in the file of --constraints.
type limitFlags struct {
	sizingFlags
	Groups         []string         `toml:"groups"`
	Lower          byLabel[int]     `toml:"lower"`
	Upper          byLabel[int]     `toml:"upper"`
	Caps           byLabel[int]     `toml:"caps"`
	Floor          float64          `toml:"floor"`
	Total          float64          `toml:"total"`
	GroupTotals    byLabel[float64] `toml:"group-totals"`
	KeepGroupSizes bool             `toml:"keep-group-sizes"`

	file string
}

func (o *limitFlags) register(flags *pflag.FlagSet) {
	o.sizingFlags.register(flags, 0)
	flags.StringArrayVar(&o.Groups, "groups", nil, "`file` with each row's label on a line; repeat it for several groupings")
	flags.Var(&o.Lower, "lower", "instead of quotas, the fewest rows of a group")
	flags.Var(&o.Upper, "upper", "instead of quotas, the most rows of a group")
	flags.Var(&o.Caps, "caps", "instead of quotas, nested caps over the groupings in order, as in north=5,north/f=2")
	flags.Float64Var(&o.Floor, "floor", 0, "the least weight of a chosen row; makes the size and the quotas exact")
	flags.Float64Var(&o.Total, "total", 0, "fix the sum of the weights")
	flags.Var(&o.GroupTotals, "group-totals", "fix the sum of each group's weights")
	flags.BoolVar(&o.KeepGroupSizes, "keep-group-sizes", false, "fix the sum of each group's weights to its number of rows")
	flags.StringVar(&o.file, "constraints", "", "TOML `file` whose keys are the names of these flags")
}

// fill gives a spec its constraint, with groupings that have no labels yet.
func (o *limitFlags) fill(spec *subset.SolveSpec, flags *pflag.FlagSet, encoding string) error {
	given, err := o.readFile(flags, encoding)
	if err != nil {
		return err
	}
	spec.Lower, spec.Upper, spec.Caps = o.Lower, o.Upper, o.Caps
	spec.Floor, spec.GroupTotals, spec.KeepGroupSizes = o.Floor, o.GroupTotals, o.KeepGroupSizes
	if given("total") {
		spec.Total = &o.Total
	}
	for _, path := range o.Groups {
		spec.Groups = append(spec.Groups, subset.Grouping{Name: filepath.Base(path)})
	}
	spec.Sizing, err = o.sizing(given)
	return err
}

// readFile adds the options of --constraints, and returns a test of whether an
// option was given there or as a flag.
func (o *limitFlags) readFile(flags *pflag.FlagSet, encoding string) (given func(string) bool, err error) {
	if o.file == "" {
		return flags.Changed, nil
	}
	text, err := textfile.Read(o.file, encoding, 1<<20)
	if err != nil {
		return nil, textfile.Advise(err)
	}
	meta, err := toml.Decode(text, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.file, err)
	}
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(limitFlags).register(own)
	var known []string
	own.VisitAll(func(flag *pflag.Flag) { known = append(known, flag.Name) })
	for _, key := range meta.Keys() {
		if own.Lookup(key[0]) == nil || key[0] == "constraints" {
			return nil, fmt.Errorf("%s: unknown key %q%s", o.file, key[0], suggest.Hint(key[0], known))
		}
		if flags.Changed(key[0]) {
			return nil, fmt.Errorf("%s is given both in %s and as a flag", key[0], o.file)
		}
	}
	for i, path := range o.Groups {
		if meta.IsDefined("groups") && !filepath.IsAbs(path) {
			o.Groups[i] = filepath.Join(filepath.Dir(o.file), path)
		}
	}
	return func(option string) bool { return flags.Changed(option) || meta.IsDefined(option) }, nil
}

// readGroups reads a label a line. One line more than there are rows is a header.
func (o *limitFlags) readGroups(groups []subset.Grouping, rows int, encoding string) (notes []string, err error) {
	const bytesPerLabel = 1000
	for i, path := range o.Groups {
		text, err := textfile.Read(path, encoding, min(1<<20+int64(rows)*bytesPerLabel, 256<<20))
		if err != nil {
			return nil, fmt.Errorf("--groups: %w", textfile.Advise(err))
		}
		var labels []string
		for line := range strings.Lines(text) {
			if label := strings.TrimSpace(line); label != "" {
				labels = append(labels, label)
			}
		}
		// A label that recurs is no header, and the file is simply too long.
		if len(labels) == rows+1 && !slices.Contains(labels[1:], labels[0]) {
			notes, labels = append(notes, fmt.Sprintf("%q is taken as the header of %s", labels[0], path)), labels[1:]
		}
		groups[i].Labels = labels
	}
	return notes, nil
}
