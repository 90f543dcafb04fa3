package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// axis is the range and the ticks of a [plot.Axis]. A log axis is a linear one
// of log₁₀ v, from min to max, because [plot.LogScale] panics at zero and makes a plot
// leave room for the axis's label as if that stood at the far end.
type axis struct {
	min, max float64
	log      bool
	// reversed puts the greatest value at the start.
	reversed bool
	// named is true if the ticks are categories rather than numbers.
	named bool
	ticks []plot.Tick
	// minor places short ticks without labels.
	minor []float64
}

// coordinate is where the plot shows v. Values beyond the axis stop at its ends.
func (a axis) coordinate(v float64) float64 {
	if a.log {
		v = math.Log10(max(v, 0))
	}
	return min(max(v, a.min), a.max)
}

// span is the length of a difference of coordinates, on an axis of the given length.
func (a axis) span(difference float64, length vg.Length) vg.Length {
	return vg.Length(difference/(a.max-a.min)) * length
}

func namedAxis(names []string) axis {
	a := axis{min: -0.5, max: float64(len(names)) - 0.5, named: true}
	for i, name := range names {
		a.ticks = append(a.ticks, plot.Tick{Value: float64(i), Label: name})
	}
	return a
}

// numericAxis covers the values with a margin. If whole, ticks are integers.
func numericAxis(values []float64, log, whole bool) axis {
	const margin = 0.05
	a := axis{min: slices.Min(values), max: slices.Max(values), log: log}
	if log {
		offScale := a.min <= 0
		a.min, a.max = math.Log10(slices.Min(positive(values))), math.Log10(a.max)
		if a.max-a.min < 1e-9 {
			a.min, a.max = a.min-0.5, a.max+0.5
		}
		if offScale {
			a.min -= margin * (a.max - a.min) // Keep real values clear of those on the edge.
		}
	} else if size := max(-a.min, a.max); size < 1/maxMagnitude {
		a.min, a.max = -1, 1
	} else if a.max-a.min < 1e-9*size {
		a.min, a.max = a.min-size/2, a.max+size/2
	}
	pad := margin * (a.max - a.min)
	a.min, a.max = a.min-pad, a.max+pad
	if log {
		a.ticks, a.minor = logTicks(a.min, a.max, whole)
	} else {
		a.ticks = linearTicks(a.min, a.max, whole)
	}
	return a
}

// tickAt moves the ticks to the data, if those are a few short numbers well apart.
func (a *axis) tickAt(xs []float64) {
	if len(xs) > 8 || (a.log && xs[0] <= 0) {
		return
	}
	ticks := make([]plot.Tick, len(xs))
	for i, x := range xs {
		ticks[i] = plot.Tick{Value: x, Label: number(x, 12)}
		if len(ticks[i].Label) > 5 || (i > 0 && a.coordinate(x)-a.coordinate(xs[i-1]) < 0.11*(a.max-a.min)) {
			return
		}
	}
	a.ticks, a.minor = ticks, nil
}

// decimal returns the float nearest to digits × 10^exponent, which multiplying
// does not.
func decimal(digits int64, exponent int) float64 {
	v, _ := strconv.ParseFloat(strconv.FormatInt(digits, 10)+"e"+strconv.Itoa(exponent), 64)
	return v
}

// linearTicks marks the multiples of the smallest round step that gives at most
// eight ticks. [plot.DefaultTicks] labels about three, too few to read values from.
func linearTicks(low, high float64, whole bool) []plot.Tick {
	exponent := int(math.Floor(math.Log10((high - low) / 8)))
	unit := int64(1)
	for decimal(unit, exponent) < (high-low)/7.99 {
		if unit = map[int64]int64{1: 2, 2: 5, 5: 1}[unit]; unit == 1 {
			exponent++
		}
	}
	if whole && exponent < 0 {
		unit, exponent = 1, 0
	}
	step := decimal(unit, exponent)
	size := max(-low, high)
	var ticks []plot.Tick
	for i := int64(math.Ceil(low / step)); float64(i) <= high/step; i++ {
		v := decimal(i*unit, exponent)
		label := strings.Replace(strconv.FormatFloat(v, 'f', max(-exponent, 0), 64), "-", "−", 1)
		if size >= 1e6 || size < 1e-3 {
			label = scientific(v, 15)
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: label})
	}
	return ticks
}

// logTicks marks the range from 10^low to 10^high at powers of ten, or where
// there are few of those at 1, 2 and 5 times them, or failing that evenly.
// [plot.LogTicks] labels every power of ten and nothing else, so a narrow range gets no label.
func logTicks(low, high float64, whole bool) (ticks []plot.Tick, minor []float64) {
	multiples := func(stride int, digits ...int64) (values []float64) {
		for exponent := int(math.Floor(low)); float64(exponent) <= high; exponent++ {
			for _, digit := range digits {
				v := decimal(digit, exponent)
				if at := math.Log10(v); exponent%stride == 0 && at >= low && at <= high {
					values = append(values, v)
				}
			}
		}
		return values
	}
	stride := int((high-low)/9) + 1
	values := multiples(stride, 1)
	if len(values) < 3 {
		values = multiples(1, 1, 2, 5)
	}
	if len(values) < 3 {
		return linearTicks(max(math.Pow(10, low), 1/maxMagnitude), max(math.Pow(10, high), 2/maxMagnitude), whole), nil
	}
	for _, v := range values {
		label := number(v, 1)
		if values[0] < 1e-3 || values[len(values)-1] > 1e4 {
			label = strings.TrimPrefix(scientific(v, 1), "1×")
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: label})
	}
	if high-low < 7 {
		minor = multiples(1, 2, 3, 4, 5, 6, 7, 8, 9)
	}
	return ticks, minor
}

// number writes v to at most the given number of significant digits.
func number(v float64, digits int) string {
	if size := math.Abs(v); size < 1e-3 || size >= 1e6 {
		return scientific(v, digits)
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return strings.Replace(strconv.FormatFloat(v, 'f', -1, 64), "-", "−", 1)
}

// scientific writes v as in 2.5×10⁻⁴.
func scientific(v float64, digits int) string {
	if v == 0 {
		return "0"
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
	if digits > 1 {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	exponent, _ := strconv.Atoi(power)
	raised := strings.Map(func(r rune) rune { return superscripts[strings.IndexRune("0123456789-", r)] }, strconv.Itoa(exponent))
	return strings.Replace(mantissa, "-", "−", 1) + "×10" + raised
}
