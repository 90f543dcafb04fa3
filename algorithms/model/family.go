package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/internal/suggest"
)

// Response is the kind of value that a family explains.
type Response int

// The kinds of response.
const (
	// NoResponse is for a model of the columns themselves.
	NoResponse Response = iota
	Continuous
	// Binary is 0 or 1.
	Binary
	// Count is 0, 1, 2 …
	Count
	Positive
	// Successes are counted out of some trials.
	Successes
	// Ordered and Nominal are classes, numbered from 0.
	Ordered
	Nominal
)

// The limits keep a matrix of all pairs of parameters, and its factorisation, affordable.
const (
	mostLevels       = 1000
	mostCoefficients = 2000
	// A row's kernel costs the square of its predictors.
	mostNominalClasses = 20
)

// Family is a kind of built-in model. Each is defined in a file of its own.
type Family struct {
	Name     string
	Response Response
	// Extra names the family's positive parameter, if it has one.
	Extra string
	// noisy says that it has a noise scale.
	noisy bool
	build func(Data, Options) (Model, error)
}

// Families returns every built-in family.
func Families() []Family {
	return []Family{
		gaussianFamily, linearFamily, studentFamily, gammaFamily, logisticFamily, binomialFamily,
		poissonFamily, negativeBinomialFamily, ordinalFamily, multinomialFamily,
	}
}

// FamilyNames returns the names that [LookupFamily] knows.
func FamilyNames() (names []string) {
	for _, f := range Families() {
		names = append(names, f.Name)
	}
	return names
}

// LookupFamily returns the family of the given name.
func LookupFamily(name string) (Family, error) {
	names := FamilyNames()
	if at := slices.Index(names, name); at >= 0 {
		return Families()[at], nil
	}
	return Family{}, fmt.Errorf("%q is not one of %s%s", name, strings.Join(names, ", "), suggest.Hint(name, names))
}

// New returns the family's model of data that need not be in memory. It does
// not read them to check them: they must be finite, and the response of its kind.
func (f Family) New(d Data, o Options) (Model, error) {
	if f.build == nil || d.X == nil {
		return nil, errors.New("a model needs one of the built-in families, and a matrix")
	}
	rows, columns := d.X.Dims()
	switch {
	case rows < 1 || columns < 1:
		return nil, errEmpty
	case f.Response == NoResponse && (d.Y != nil || d.Offset != nil || o.Offset != nil):
		return nil, errors.New("only a regression takes an offset or a response")
	case f.Response != NoResponse && d.Y == nil:
		return nil, fmt.Errorf("a %s model needs a response", f.Name)
	case !f.noisy && (o.NoiseScale != 0 || o.NoiseWeights != nil && f.Response != Continuous):
		return nil, errors.New("only the linear and Gaussian models have a noise scale")
	case (f.Response == Successes) != (d.Trials != nil):
		return nil, errors.New("a binomial model, and no other, takes the numbers of trials")
	case d.Varying != nil && (f.Response == NoResponse || f.Response == Nominal):
		return nil, fmt.Errorf("a %s model cannot have varying intercepts", f.Name)
	}
	levels := 0
	for _, g := range d.Varying {
		levels += g.Levels
	}
	if levels > mostLevels {
		return nil, fmt.Errorf("%d varying intercepts are too many: the limit is %d", levels, mostLevels)
	}
	if err := o.check(rows); err != nil {
		return nil, err
	}
	if o.Offset != nil {
		d.Offset = inMemory(o.Offset)
	}
	return f.build(d, o)
}
