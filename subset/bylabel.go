package subset

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pith/pith/internal/suggest"
)

// EveryOther is the label that stands for all groups not named.
const EveryOther = "*"

// byLabel gives groups a number each.
type byLabel[T int | float64] map[string]T

// check refuses a negative number, or a label that is not among the known.
func (b byLabel[T]) check(option string, known []string) error {
	for _, label := range slices.Sorted(maps.Keys(b)) {
		if label != EveryOther && !slices.Contains(known, label) {
			return fmt.Errorf("%s: there is no group %q%s", option, label, suggest.Hint(label, known))
		}
		if b[label] < 0 || math.IsNaN(float64(b[label])) {
			return fmt.Errorf("%s: %q has %v, but must be zero or more", option, label, b[label])
		}
	}
	return nil
}

func (b byLabel[T]) lookup(label string) (T, bool) {
	value, ok := b[label]
	if !ok {
		value, ok = b[EveryOther]
	}
	return value, ok
}

// of returns a number for each label. One that is not given takes its default,
// or is an error if there are no defaults.
func (b byLabel[T]) of(option string, labels []string, defaults []T) ([]T, error) {
	values := make([]T, len(labels))
	for i, label := range labels {
		value, ok := b.lookup(label)
		switch {
		case ok:
			values[i] = value
		case defaults != nil:
			values[i] = defaults[i]
		default:
			return nil, fmt.Errorf("%s has nothing for group %q", option, label)
		}
	}
	return values, b.check(option, labels)
}
