package ours

import (
	"math"
	"slices"

	"github.com/pith/pith/datasets"
	"github.com/pith/pith/experiments/internal/inputs"
	"github.com/pith/pith/experiments/internal/numeric"
	"github.com/pith/pith/harness"
	"github.com/pith/pith/internal/indices"
)

// study is a regression on one data set, for experiments that have a twin for each.
type study struct {
	dataset string
	// subject and grouping are phrases for summaries and captions.
	subject, grouping string
	load              func() (regression, error)
}

var (
	randVisitsStudy   = study{"randhie", "a Poisson regression of visits to a doctor in the RAND data", "self-rated health", randVisits}
	adultIncomeStudy  = study{"adult", "a logistic regression of high income in the Adult data", "race", adultIncome}
	bikeRentalsStudy  = study{"bike", "a Poisson regression of hourly bike rentals", "weather", bikeRentals}
	randSpendingStudy = study{"randhie", "a logistic regression of any medical spending in the RAND data", "self-rated health", randSpending}
	adultPooledStudy  = study{"adult", "a logistic regression of high income in the Adult data", "race", adultPooled}
	bikeDemandStudy   = study{"bike", "a logistic regression of high demand for bikes", "weather", bikeDemand}
)

// datasetTitles names each data set as its figures do.
var datasetTitles = map[string]string{
	"randhie": "RAND Health Insurance Experiment",
	"adult":   "Adult (census income)",
	"bike":    "bike sharing, hourly",
}

// name gives the bundled set the experiment's plain name.
func (s study) name(experiment string) string {
	if s.dataset == "randhie" {
		return experiment
	}
	return experiment + "-" + s.dataset
}

func (s study) data() ([]harness.Dataset, error) { return inputs.Describe(s.dataset) }

// randSpending predicts whether a person had any medical spending in a year.
func randSpending() (regression, error) {
	r, err := randVisits()
	if err != nil {
		return r, err
	}
	c, err := datasets.RANDHIE()
	r.family, r.y, r.units = logistic, c["binexp"], ranks(c["zper"])
	return r, err
}

// adultIncome predicts an income above $50,000 in Adult's training file.
func adultIncome() (regression, error) {
	train, _, err := datasets.Adult()
	if err != nil {
		return regression{}, err
	}
	return incomeByRace(train, "White", "Black", "Asian-Pac-Islander", "Amer-Indian-Eskimo", "Other")
}

// adultPooled joins both files, and the two rarest races, which have too few high
// incomes to score apart.
func adultPooled() (regression, error) {
	c, test, err := datasets.Adult()
	if err != nil {
		return regression{}, err
	}
	for name := range c {
		c[name] = append(c[name], test[name]...)
	}
	c["race"] = mapped(c["race"], func(race float64) float64 { return min(race, 3) })
	r, err := incomeByRace(c, "White", "Black", "Asian-Pac-Islander", "Amer-Indian-Eskimo or Other")
	r.units = indices.UpTo(len(r.y))
	return r, err
}

func incomeByRace(c map[string][]float64, races ...string) (regression, error) {
	x, err := designMatrix([][]float64{c["age"], c["education_num"], c["hours"], c["gain"], c["loss"]}, [][]float64{c["sex"], c["race"]})
	return regression{family: logistic, x: x, y: c["income"], groups: ranks(c["race"]), groupNames: races}, err
}

// bikeRentals predicts an hour's count of rentals. Heavy rain has three rows.
func bikeRentals() (regression, error) {
	c, err := datasets.Bike()
	if err != nil {
		return regression{}, err
	}
	return rentalsByWeather(c, "clear", "mist", "light rain", "heavy rain")
}

// bikeDemand predicts whether an hour's rentals exceed the median. Heavy rain
// joins light rain, since three rows cannot be trained on, tuned on and scored.
func bikeDemand() (regression, error) {
	c, err := datasets.Bike()
	if err != nil {
		return regression{}, err
	}
	c["weathersit"] = mapped(c["weathersit"], func(weather float64) float64 { return min(weather, 3) })
	r, err := rentalsByWeather(c, "clear", "mist", "rain")
	if err != nil {
		return r, err
	}
	median := slices.Sorted(slices.Values(r.y))[len(r.y)/2]
	r.family, r.y = logistic, mapped(r.y, func(count float64) float64 { return numeric.Indicator(count > median) })
	// A unit is a day: the rows are in order of time, and no day is missing.
	r.units = make([]int, len(r.y))
	for i := 1; i < len(r.units); i++ {
		r.units[i] = r.units[i-1] + int(numeric.Indicator(c["weekday"][i] != c["weekday"][i-1]))
	}
	return r, nil
}

// rentalsByWeather describes the time of day by two harmonics.
func rentalsByWeather(c map[string][]float64, weathers ...string) (regression, error) {
	numbers := [][]float64{c["temp"], c["hum"], c["windspeed"]}
	for _, period := range []float64{24, 12} {
		angles := mapped(c["hr"], func(hour float64) float64 { return 2 * math.Pi * hour / period })
		numbers = append(numbers, mapped(angles, math.Sin), mapped(angles, math.Cos))
	}
	x, err := designMatrix(numbers, [][]float64{c["yr"], c["workingday"], c["weathersit"]})
	return regression{family: poisson, x: x, y: c["cnt"], groups: ranks(c["weathersit"]), groupNames: weathers}, err
}

func mapped(column []float64, f func(float64) float64) []float64 {
	result := make([]float64, len(column))
	for i, value := range column {
		result[i] = f(value)
	}
	return result
}
