package table

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// style says how a column writes its numbers.
type style struct {
	decimal byte // '.' or ','; 0 if nothing tells, so that 1,234 and 1.234 are both in doubt
	point   bool // 1.234 has a decimal point, whatever decimal is
}

// parse reads a finite number.
func (s style) parse(cell []byte) (float64, bool) {
	if s.point || s.decimal == '.' {
		if value, ok := parsePlain(cell, '.'); ok {
			return value, true
		}
	}
	if s.decimal != 0 {
		return parseMarked(cell, s.decimal)
	}
	withPoint, ok := parseMarked(cell, '.')
	withComma, too := parseMarked(cell, ',')
	return withPoint, ok && too && withPoint == withComma
}

func parseMarked(cell []byte, decimal byte) (float64, bool) {
	if value, ok := parsePlain(cell, decimal); ok {
		return value, true
	}
	var buffer [40]byte
	return parsePlain(ungroup(buffer[:0], cell, decimal), '.')
}

// isNumber reports whether the cell is a number under either decimal mark.
func isNumber(cell []byte) bool {
	_, ok := parseMarked(cell, '.')
	if !ok {
		_, ok = parseMarked(cell, ',')
	}
	return ok
}

// tell returns the decimal mark under which alone the cell is a number, or 0.
func tell(cell []byte) byte {
	if bytes.IndexByte(cell, '.') < 0 && bytes.IndexByte(cell, ',') < 0 {
		return 0
	}
	_, point := parseMarked(cell, '.')
	switch _, comma := parseMarked(cell, ','); {
	case point == comma:
		return 0
	case point:
		return '.'
	}
	return ','
}

// meantAsNumber reports whether the cell is a number, perhaps an infinite one
// or one dressed as $5, 5%, (5) or 5-. A column of these is no category.
func meantAsNumber(cell []byte) bool {
	bare := bytes.TrimFunc(cell, func(r rune) bool {
		return r == '%' || r == '(' || r == ')' || r == '-' || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r)
	})
	return isNumber(bare) || bytes.EqualFold(bare, []byte("inf")) || bytes.EqualFold(bare, []byte("infinity"))
}

// ungroup appends the cell in ASCII, with a decimal point and without its marks
// between thousands. It returns nil if those are out of place.
func ungroup(plain, cell []byte, decimal byte) []byte {
	var mark rune
	digits, whole := 0, true // digits since the last mark; whether this is the whole part
	for len(cell) > 0 {
		r, size := utf8.DecodeRune(cell)
		cell = cell[size:]
		switch {
		case r == '−' || r == '–':
			r = '-'
		case r >= '！' && r <= '～': // full-width forms
			r += '!' - '！'
		}
		switch {
		case r >= '0' && r <= '9':
			digits++
		case r == rune(decimal) || r == 'e' || r == 'E' || r == '+' || r == '-':
			if whole && mark != 0 && digits != 3 || digits == 0 && r > '9' && whole {
				return nil
			}
			whole = whole && digits == 0 && r != rune(decimal)
			if r == rune(decimal) {
				r = '.'
			}
		case whole && strings.ContainsRune(".,'’ \u00a0\u202f\u2009", r):
			first := mark == 0 && digits >= 1 && digits <= 3 && plain[len(plain)-digits] != '0'
			lakh := r == ',' && digits == 2 // 12,34,567
			if !first && (r != mark || digits != 3 && !lakh) {
				return nil
			}
			mark, digits = r, 0
			continue
		default:
			return nil
		}
		plain = append(plain, byte(r))
	}
	if whole && mark != 0 && digits != 3 {
		return nil
	}
	return plain
}

// fives holds the powers of 5 that fit in 63 bits.
var fives = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// parsePlain reads a sign, digits, a decimal mark and an exponent, and rounds correctly.
// With strconv alone, reading a large table takes about three times the work, and is slower than pandas.
func parsePlain(cell []byte, decimal byte) (float64, bool) {
	i, sign := 0, uint64(0)
	if len(cell) > 0 && (cell[0] == '-' || cell[0] == '+') {
		i, sign = 1, uint64(cell[0]>>2&1)<<63 // the bit in which '-' and '+' differ
	}
	var mantissa uint64
	start, places := i, 0
	for ; i < len(cell) && cell[i]-'0' < 10; i++ {
		mantissa = 10*mantissa + uint64(cell[i]-'0')
	}
	digits := i - start
	if i < len(cell) && cell[i] == decimal {
		i++
		for start = i; mantissa == 0 && digits <= 1 && i < len(cell) && cell[i] == '0'; {
			i++
		}
		zeros := i - start
		for ; i < len(cell) && cell[i]-'0' < 10; i++ {
			mantissa = 10*mantissa + uint64(cell[i]-'0')
		}
		places = i - start
		digits += places - max(zeros-1, 0)
	}
	switch {
	case digits == 0 || i < len(cell) && cell[i]|0x20 != 'e':
		return 0, false
	case i < len(cell) || digits > 19 || places >= len(fives):
		value, err := strconv.ParseFloat(strings.Replace(string(cell), string(decimal), ".", 1), 64)
		return value, err == nil && bytes.IndexByte(cell, '_') < 0
	}
	return math.Float64frombits(math.Float64bits(quotient(mantissa, places)) | sign), true
}

// quotient returns m/10ᵏ = (m/5ᵏ)·2⁻ᵏ. The integer division gives at least 62
// bits and the remainder sets the lowest, so one rounding gives the nearest float.
func quotient(m uint64, k int) float64 {
	if m == 0 || k == 0 {
		return float64(m)
	}
	up, down := bits.LeadingZeros64(m), bits.LeadingZeros64(fives[k])
	m <<= up
	q, remainder := bits.Div64(m>>2, m<<62, fives[k]<<down)
	if remainder != 0 {
		q |= 1
	}
	return float64(int64(q)) * math.Float64frombits(uint64(1023-62-up+down-k)<<52)
}

// marks are the texts that stand for a missing value.
type marks struct {
	always  map[string]bool
	numeric map[string]bool // among numbers only, as they are fair labels
}

func newMarks(own []string) marks {
	set := func(texts ...string) map[string]bool {
		members := map[string]bool{}
		for _, text := range texts {
			members[strings.TrimSpace(text)] = true
		}
		return members
	}
	if own != nil {
		return marks{always: set(own...)}
	}
	return marks{
		always:  set("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", `\N`, "?"),
		numeric: set("na", "Na", "n.a.", "NAN", "-nan", "Null", "None", "none", "missing", ".", "..", "-", "--", "–", "—"),
	}
}

func (m marks) label(cell []byte) bool  { return len(cell) == 0 || m.always[string(cell)] }
func (m marks) number(cell []byte) bool { return m.label(cell) || m.numeric[string(cell)] }
