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
	magic     = "\x93NUMPY"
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
}

// readHeader also returns the number of bytes before the data.
func readHeader(r io.Reader) (h header, length int64, err error) {
	start := make([]byte, len(magic)+2)
	_, startErr := io.ReadFull(r, start)
	if !strings.HasPrefix(string(start), magic) {
		return h, 0, errors.New("not a .npy file; write one array with numpy.save")
	}
	version := start[len(magic)]
	countBytes := map[byte]int{1: 2, 2: 4, 3: 4}[version]
	if startErr == nil && countBytes == 0 {
		return h, 0, fmt.Errorf("unknown .npy version %d", version)
	}
	var count [4]byte
	_, countErr := io.ReadFull(r, count[:countBytes])
	claimed := binary.LittleEndian.Uint32(count[:])
	if claimed > maxHeader {
		return h, 0, fmt.Errorf("damaged .npy header: it claims to be %d bytes long", claimed)
	}
	text := make([]byte, claimed)
	if _, err := io.ReadFull(r, text); cmp.Or(startErr, countErr, err) != nil {
		return h, 0, errors.New("truncated within the .npy header")
	}
	h, err = parseHeader(string(text))
	return h, int64(len(start) + countBytes + len(text)), err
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
