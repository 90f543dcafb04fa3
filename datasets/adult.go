package datasets

const adultArchive = "https://archive.ics.uci.edu/static/public/2/adult.zip"

var adultFields = []field{
	{name: "age", at: 0},
	{name: "education_num", at: 4},
	{name: "race", at: 8, levels: []string{"White", "Black", "Asian-Pac-Islander", "Amer-Indian-Eskimo", "Other"}},
	{name: "sex", at: 9, levels: []string{"Female", "Male"}},
	{name: "gain", at: 10},
	{name: "loss", at: 11},
	{name: "hours", at: 12},
	{name: "income", at: 14, levels: []string{"<=50K", ">50K"}},
}

var adult = source{
	Info: Info{
		Name:    "adult",
		Summary: "32,561 + 16,281 people's incomes in the US census",
		Credit:  "Becker and Kohavi (1996), doi:10.24432/C5XW20; UCI repository, CC BY 4.0",
	},
	parts: []part{
		{name: "adult.data", url: adultArchive, archived: true, parse: knownFile{
			sha256: "5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d", fields: adultFields}.parse},
		{name: "adult.test", url: adultArchive, archived: true, parse: knownFile{
			sha256: "a2a9044bc167a35b2361efbabec64e89d69ce82d9790d2980119aac5fd7e9c05", fields: adultFields, skip: 1}.parse},
	},
}

// Adult returns the two files of the census income data, as columns by name: age,
// education_num, race, sex, gain, loss, hours and income. Race is 0 to 4 for White,
// Black, Asian-Pac-Islander, Amer-Indian-Eskimo and Other; sex is 1 for Male; income
// is 1 above $50,000. The set is not bundled, so the error may wrap [ErrMissing].
func Adult() (train, test map[string][]float64, err error) {
	if train, err = adult.columns(0, adultFields); err != nil {
		return nil, nil, err
	}
	test, err = adult.columns(1, adultFields)
	return train, test, err
}
