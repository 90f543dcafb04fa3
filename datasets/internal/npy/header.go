package npy

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// The header is parsed here because npyio refuses version 3 and Python 2's shapes,
// and allocates whatever length a damaged header claims.

const (
	// Magic starts every .npy file.
	Magic     = "\x93NUMPY"
	maxHeader = 1 << 20 // NumPy's own headers of plain arrays have some 128 bytes.
)

var (
	descrEntry   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	fortranEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

type header struct {
	// kind is NumPy's code for the type, such as f8: a letter and the bytes in a value.
	kind    string
	order   binary.ByteOrder
	fortran bool
	shape   []int
	start   int64 // the bytes before the values
}

func (h header) valueBytes() int64 { return int64(h.kind[1] - '0') }

// count returns the number of values. As an int, a false claim could overflow.
func (h header) count() float64 {
	count := 1.0
	for _, size := range h.shape {
		count *= float64(size)
	}
	return count
}

var errTrailing = errors.New("more follows the array, but the file must hold just one")

// check compares the header with the file's size in bytes. It accepts minDimensions, or one more.
func (h header) check(size int64, minDimensions int) error {
	switch n, promised := len(h.shape), h.count()*float64(h.valueBytes()); {
	case n != minDimensions && n != minDimensions+1:
		return fmt.Errorf("the array has %d dimensions, not %d or %d", n, minDimensions, minDimensions+1)
	case size == UnknownSize:
	case promised > float64(size-h.start):
		return fmt.Errorf("truncated: the header promises %.0f bytes, but only %d bytes follow", promised, size-h.start)
	case promised < float64(size-h.start):
		return errTrailing
	}
	return nil
}

// readHeader leaves r at the first value, and checks the header.
func readHeader(r io.Reader, size int64, minDimensions int) (h header, err error) {
	start := make([]byte, len(Magic)+2)
	_, startErr := io.ReadFull(r, start)
	if !strings.HasPrefix(string(start), Magic) {
		return h, errors.New("not a .npy file; write one array with numpy.save")
	}
	version := start[len(Magic)]
	countBytes := map[byte]int{1: 2, 2: 4, 3: 4}[version]
	if startErr == nil && countBytes == 0 {
		return h, fmt.Errorf("unknown .npy version %d", version)
	}
	var count [4]byte
	_, countErr := io.ReadFull(r, count[:countBytes])
	claimed := binary.LittleEndian.Uint32(count[:])
	if claimed > maxHeader {
		return h, fmt.Errorf("damaged .npy header: it claims to be %d bytes long", claimed)
	}
	text := make([]byte, claimed)
	if _, err := io.ReadFull(r, text); cmp.Or(startErr, countErr, err) != nil {
		return h, errors.New("truncated within the .npy header")
	}
	if h, err = parseHeader(string(text)); err != nil {
		return h, err
	}
	h.start = int64(len(start) + countBytes + len(text))
	return h, h.check(size, minDimensions)
}

func parseHeader(text string) (header, error) {
	descr, fortran, shape := descrEntry.FindStringSubmatch(text), fortranEntry.FindStringSubmatch(text), shapeEntry.FindStringSubmatch(text)
	if descr == nil || fortran == nil || shape == nil {
		return header{}, errors.New("damaged .npy header: it needs descr, fortran_order and shape")
	}
	h := header{kind: strings.TrimLeft(descr[1], "<>|="), order: binary.LittleEndian, fortran: fortran[1] == "True"}
	if decoders[h.kind] == nil {
		return header{}, fmt.Errorf("the array has type %.20q; save it as float64, float32 or integers", cmp.Or(descr[1], "records"))
	}
	if descr[1][0] == '>' {
		h.order = binary.BigEndian
	}
	for field := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		size, err := strconv.Atoi(strings.TrimSuffix(field, "L")) // Python 2 wrote 3L.
		if err != nil || size < 1 {
			return header{}, fmt.Errorf("the array is empty or damaged: its shape is (%.60s)", shape[1])
		}
		h.shape = append(h.shape, size)
	}
	return h, nil
}
