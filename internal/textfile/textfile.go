// Package textfile reads users' text. It is UTF-8, unless its byte-order mark or the
// user says otherwise. Nothing is guessed, since the same bytes are "Łódź" in
// Windows-1250 and "£ódŸ" in Windows-1252.
package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// InvalidError gives the first line, from 1, that is not UTF-8.
type InvalidError struct{ Line int }

func (e InvalidError) Error() string {
	return fmt.Sprintf("line %d is not UTF-8 text; save the file as UTF-8", e.Line)
}

// Encoding looks up a name of the web, or Python's spelling of it. For UTF-8,
// which "" also means, it returns [encoding.Nop].
func Encoding(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		found, err = htmlindex.Get(strings.NewReplacer("utf16", "utf-16", "-sig", "", "-", "").Replace(strings.ToLower(name)))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("unknown encoding %q; try utf-8, utf-16le, windows-1252, windows-1251, shift_jis or gbk", name)
	case found == unicode.UTF8:
		return encoding.Nop, nil // The decoder of UTF-8 would hide invalid bytes.
	}
	return found, nil
}

// Decode converts r to UTF-8. A byte-order mark overrides the encoding, and is dropped.
func Decode(r io.Reader, from encoding.Encoding) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(from.NewDecoder()))
}

// Check returns an [InvalidError] unless all of r is UTF-8.
func Check(r io.Reader) error {
	const chunkSize = 1 << 16
	buffered := bufio.NewReaderSize(r, chunkSize)
	var feeds, returns int // Lines may end in either.
	for {
		chunk, err := buffered.Peek(chunkSize)
		if err == nil {
			chunk = chunk[:lastRuneStart(chunk)] // The last character may go on in the next chunk.
		} else if !errors.Is(err, io.EOF) {
			return err
		}
		valid := utf8.Valid(chunk)
		if !valid {
			end, _, _ := encoding.UTF8Validator.Transform(make([]byte, len(chunk)), chunk, true)
			chunk = chunk[:end]
		}
		if feeds += bytes.Count(chunk, []byte{'\n'}); feeds == 0 {
			returns += bytes.Count(chunk, []byte{'\r'})
		}
		if !valid {
			return InvalidError{Line: 1 + cmp.Or(feeds, returns)}
		}
		if err != nil {
			return nil //nolint:nilerr // It is the end of the text.
		}
		_, _ = buffered.Discard(len(chunk)) // These bytes are in the buffer.
	}
}

func lastRuneStart(text []byte) int {
	at := len(text) - 1
	for at > len(text)-utf8.UTFMax && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// Advise adds to an [InvalidError] that the option [Encoding] would also mend it.
func Advise(err error) error {
	if !errors.As(err, new(InvalidError)) {
		return err
	}
	return fmt.Errorf("%w, or name its encoding, as in [Encoding] windows-1252 for Western Europe and the Americas", err)
}

// Read returns a file of at most limit bytes as UTF-8, with every line ended by \n.
func Read(path, encodingName string, limit int64) (string, error) {
	from, err := Encoding(encodingName)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // Only read.
	limited := &io.LimitedReader{R: file, N: limit + 1}
	text, err := io.ReadAll(Decode(limited, from))
	if err != nil {
		return "", err
	}
	if limited.N == 0 {
		return "", fmt.Errorf("%s is larger than the limit of %d KiB for such a file", path, limit>>10)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return "", fmt.Errorf("%s has zero bytes, as binary data and UTF-16 without a byte-order mark do; save it as UTF-8", path)
	}
	if err := Check(bytes.NewReader(text)); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}
