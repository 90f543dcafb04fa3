package datasets

var bikeFields = []field{
	{name: "yr", at: 3},
	{name: "hr", at: 5},
	{name: "weekday", at: 7},
	{name: "workingday", at: 8},
	{name: "weathersit", at: 9},
	{name: "temp", at: 10},
	{name: "hum", at: 12},
	{name: "windspeed", at: 13},
	{name: "cnt", at: 16},
}

var bike = source{
	Info: Info{
		Name:    "bike",
		Summary: "17,379 hours of bike rentals",
		Credit:  "Fanaee-T and Gama (2013), doi:10.24432/C5W894; UCI repository, CC BY 4.0",
	},
	parts: []part{{
		name: "hour.csv", url: "https://archive.ics.uci.edu/static/public/275/bike+sharing+dataset.zip", archived: true,
		parse: knownFile{sha256: "e03de4ee4ef4dc376ac6e04bf829673c6269e8eba5c60fa121640fa2f829504f", fields: bikeFields, skip: 1}.parse,
	}},
}

// Bike returns the hourly bike rentals in order of time, as columns under the
// publisher's names: yr, hr, weekday, workingday, weathersit (1 for clear to 4 for
// the worst), temp, hum, windspeed and cnt. The set is not bundled, so the error may
// wrap [ErrMissing].
func Bike() (map[string][]float64, error) { return bike.columns(0, bikeFields) }
