package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pith/pith/datasets/table"
)

// inputFlags say how to read a table.
type inputFlags struct {
	table.Options
	separator, decimal, header, maxMemory string
}

func (o *inputFlags) register(flags *pflag.FlagSet, categorical *[]string) {
	o.registerLayout(flags)
	flags.StringSliceVar(&o.Missing, "missing", nil, "`marks` for a missing value, in place of NA, ? and the like; \"\" for none")
	flags.StringSliceVar(categorical, "categorical", nil, "`columns` to treat as categories though they hold numbers")
}

// registerLayout adds the flags that also suit a table of nothing but numbers.
func (o *inputFlags) registerLayout(flags *pflag.FlagSet) {
	flags.StringVar(&o.separator, "separator", "", "`character` between cells, or tab or space (default: detected)")
	flags.StringVar(&o.decimal, "decimal", "", "decimal `mark`: point or comma (default: detected)")
	flags.StringVar(&o.Encoding, "encoding", "", "`name` of the text encoding, such as windows-1252 (default: UTF-8, or what a byte-order mark says)")
	flags.StringVar(&o.header, "header", "auto", "whether the first line holds names: yes, no or auto")
	flags.IntVar(&o.HeaderRows, "header-rows", 0, "the header takes `N` rows, of which the first holds the names (default 1)")
	flags.StringSliceVar(&o.Names, "names", nil, "`names` for all the columns, in order")
	flags.IntVar(&o.Skip, "skip", 0, "`lines` to pass over at the top")
	flags.StringVar(&o.Sheet, "sheet", "", "`name` or number of the xlsx sheet (default: the first with a table)")
	flags.StringVar(&o.maxMemory, "max-memory", "", "most memory for the table, as a `size` such as 4GiB (default 1GiB)")
}

func (o *inputFlags) options(cmd *cobra.Command) (options table.Options, err error) {
	options = o.Options
	options.Stdin = cmd.InOrStdin()
	characters := map[string]byte{"": 0, "tab": '\t', `\t`: '\t', "space": ' ', "comma": ',', "semicolon": ';', "pipe": '|', "point": '.', "dot": '.'}
	character := func(text string) (byte, bool) {
		if len(text) == 1 {
			return text[0], true
		}
		b, ok := characters[strings.ToLower(text)]
		return b, ok
	}
	var ok bool
	if options.Separator, ok = character(o.separator); !ok {
		return options, fmt.Errorf("--separator is %q, but must be one ASCII character, or tab, space, comma, semicolon or pipe", o.separator)
	}
	if options.Decimal, ok = character(o.decimal); !ok {
		return options, fmt.Errorf("--decimal is %q, but must be point or comma", o.decimal)
	}
	headers := map[string]table.Header{
		"": table.DetectHeader, "auto": table.DetectHeader,
		"yes": table.WithHeader, "true": table.WithHeader, "no": table.NoHeader, "false": table.NoHeader,
	}
	if options.Header, ok = headers[strings.ToLower(o.header)]; !ok {
		return options, fmt.Errorf("--header is %q, but must be yes, no or auto", o.header)
	}
	if o.maxMemory != "" {
		if options.MaxMemory, ok = parseByteSize(o.maxMemory); !ok {
			return options, fmt.Errorf("--max-memory is %q, but must be a size such as 500MiB or 4GiB", o.maxMemory)
		}
	}
	return options, options.Check()
}

// parseByteSize reads a positive size with a unit. G, GB and GiB all mean 2³⁰ bytes.
func parseByteSize(text string) (int64, bool) {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(text), "b"), "i")
	for power, unit := range []string{"k", "m", "g", "t"} {
		if digits, found := strings.CutSuffix(text, unit); found {
			value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
			bytes := math.Ldexp(value, 10*(power+1))
			return int64(bytes), err == nil && bytes >= 1 && bytes < 1<<60
		}
	}
	return 0, false
}
