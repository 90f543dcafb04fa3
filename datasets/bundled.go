package datasets

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

var randHIEFields = []field{
	{name: "zper", at: 0}, {name: "year", at: 1}, {name: "mdvis", at: 2}, {name: "meddol", at: 3}, {name: "binexp", at: 4},
	{name: "logc", at: 5}, {name: "xage", at: 6}, {name: "linc", at: 7}, {name: "disea", at: 8}, {name: "physlm", at: 9},
	{name: "female", at: 10}, {name: "black", at: 11}, {name: "idp", at: 12},
	{name: "health", at: 13, levels: []string{"excellent", "good", "fair", "poor"}},
}

var randHIE = source{
	Info: Info{
		Name:    "randhie",
		Summary: "RAND Health Insurance Experiment, 20,190 person-years",
		Credit:  "RAND Corporation; Cameron and Trivedi, Microeconometrics (2005); public domain",
		Bundled: true,
	},
	parts: []part{{name: "randhie.csv.gz", parse: parseBundled(randHIEFields)}},
}

var digits = source{
	Info: Info{
		Name:    "digits",
		Summary: "1,797 handwritten digits of 8 × 8 pixels",
		Credit:  "Alpaydin and Kaynak (1998), Optical Recognition of Handwritten Digits; UCI repository, CC BY 4.0",
		Bundled: true,
	},
	parts: []part{{name: "digits.csv.gz", parse: parseBundled(nil)}},
}

// RANDHIE returns the 20,190 person-years of the RAND Health Insurance
// Experiment, as columns by name: zper, year, mdvis, meddol, binexp, logc, xage,
// linc, disea, physlm, female, black, idp and health. Self-rated health is 0 for
// excellent, 1 for good, 2 for fair and 3 for poor.
func RANDHIE() (map[string][]float64, error) { return randHIE.columns(0, randHIEFields) }

// Spending returns the 15,737 positive yearly medical bills, in dollars, of the
// RAND Health Insurance Experiment.
func Spending() ([]float64, error) {
	columns, err := RANDHIE()
	return slices.DeleteFunc(columns["meddol"], func(v float64) bool { return v <= 0 }), err
}

// Digits returns 1,797 handwritten digits of 8 × 8 pixels from 0 to 16.
func Digits() (Images, error) {
	tables, err := digits.load()
	if err != nil {
		return Images{}, err
	}
	return imagesOf(tables[0]), nil
}

// parseBundled reads a gzipped CSV file with a header.
func parseBundled(fields []field) func([]byte) (*mat.Dense, error) {
	return func(raw []byte) (*mat.Dense, error) { return parseFields(raw, 1, fields) }
}
