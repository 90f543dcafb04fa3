// Package textenc turns text, as editors and spreadsheets save it, into UTF-8.
package textenc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

const (
	// UTF8 is the name of the encoding that needs no conversion.
	UTF8 = "UTF-8"
	// Mark is the byte-order mark, in UTF-8.
	Mark = "\uFEFF"

	window = 1 << 16 // the bytes by which UTF-16 and binary data are told
)

// ErrBinary is the error for bytes that are no text.
var ErrBinary = errors.New("this is binary data, not text")

// ReadFile returns a text file of at most limit bytes as UTF-8, with every line ended by \n.
func ReadFile(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // it was only read
	raw, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(raw)) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %d KiB for such a file", path, limit>>10)
	}
	name, err := Detect(bytes.NewReader(raw))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	decoder, err := Decoder(name)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(decoder, string(raw))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

// Detect names the encoding of r: UTF-32 by its mark, UTF-16 by its mark or its
// zero bytes, else UTF-8 if all of the text is valid as such, else Windows-1252.
func Detect(r io.Reader) (string, error) {
	buffered := bufio.NewReaderSize(r, window)
	peeked, _ := buffered.Peek(window) // a failure is met again in isUTF8
	head := string(peeked)
	var zeros [2]int // at even and odd places: digits, separators and line ends have one in UTF-16
	controls := 0
	for i, b := range peeked {
		if b == 0 {
			zeros[i%2]++
		} else if b < '\t' || b > '\r' && b < '\x1a' {
			controls++
		}
	}
	zerosAt := func(place int) bool {
		return len(head)%2 == 0 && zeros[place] > len(head)/16 && zeros[place] > 8*zeros[1-place]
	}
	switch {
	case strings.HasPrefix(head, "\xff\xfe\x00\x00"):
		return "UTF-32LE", nil
	case strings.HasPrefix(head, "\x00\x00\xfe\xff"):
		return "UTF-32BE", nil
	case strings.HasPrefix(head, "\xff\xfe"), zerosAt(1):
		return "UTF-16LE", nil
	case strings.HasPrefix(head, "\xfe\xff"), zerosAt(0):
		return "UTF-16BE", nil
	case controls > 1+len(head)/50, zeros[0]+zeros[1] > len(head)/2: // more than stray ones explain
		return "", ErrBinary
	}
	switch valid, err := isUTF8(buffered); {
	case valid || err != nil:
		return UTF8, err
	case strings.HasPrefix(head, Mark):
		return "", errors.New("the text is marked as UTF-8, but some of it is in another encoding")
	}
	return "Windows-1252", nil
}

// isUTF8 is many times as fast as x/text's validator, which would slow a large table by a quarter.
func isUTF8(r *bufio.Reader) (bool, error) {
	for {
		chunk, err := r.Peek(window)
		if errors.Is(err, io.EOF) {
			return utf8.Valid(chunk), nil
		} else if err != nil {
			return false, err
		}
		whole := window - 1 // the last character may go on in the next chunk
		for whole > window-utf8.UTFMax && !utf8.RuneStart(chunk[whole]) {
			whole--
		}
		if !utf8.Valid(chunk[:whole]) {
			return false, nil
		}
		_, _ = r.Discard(whole) // these bytes are in the buffer
	}
}

// Canonical checks the name of an encoding, and returns [UTF8] for any of its spellings.
func Canonical(name string) (string, error) {
	if found, _ := lookup(name); found == unicode.UTF8 {
		return UTF8, nil
	}
	_, err := Decoder(name)
	return name, err
}

// Decoder converts from the named encoding to UTF-8. A byte-order mark overrides the name, and is dropped.
func Decoder(name string) (transform.Transformer, error) {
	switch strings.ToLower(name) { // BOMOverride would take these for UTF-16
	case "utf-32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder(), nil
	case "utf-32be":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewDecoder(), nil
	}
	found, err := lookup(name)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; try utf-8, utf-16le, windows-1252, windows-1251, shift_jis or gbk", name)
	}
	return unicode.BOMOverride(found.NewDecoder()), nil
}

// lookup takes the names of the web, and Python's spellings of them.
func lookup(name string) (encoding.Encoding, error) {
	if found, err := htmlindex.Get(name); err == nil {
		return found, nil
	}
	return htmlindex.Get(strings.NewReplacer("utf16", "utf-16", "-sig", "", "-", "").Replace(strings.ToLower(name)))
}
