// Package inputs describes the data sets that experiments read.
package inputs

import (
	"errors"

	"github.com/pith/pith/datasets"
	"github.com/pith/pith/harness"
)

// DigitsImages is the number of images in the bundled digits.
const DigitsImages = 1797

// Describe identifies data sets to the harness.
func Describe(names ...string) ([]harness.Dataset, error) {
	var described []harness.Dataset
	for _, name := range names {
		info, err := datasets.Lookup(name)
		if err != nil {
			return nil, err
		}
		fingerprint, err := datasets.Fingerprint(name)
		if errors.Is(err, datasets.ErrMissing) {
			return nil, unavailable{err}
		} else if err != nil {
			return nil, err
		}
		described = append(described, harness.Dataset{Name: name, Fingerprint: fingerprint, Credit: info.Credit})
	}
	return described, nil
}

// unavailable makes the harness skip an experiment, and keeps the error's own words.
type unavailable struct{ error }

func (unavailable) Is(target error) bool { return target == harness.ErrUnavailable }
