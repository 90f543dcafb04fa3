// Package cmdstan reads the draws of one vector from CmdStan's CSV output.
package cmdstan

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
)

// maxLine allows tens of millions of columns, and bounds what a file without line ends can take.
const maxLine = 1 << 30

var errCutShort = errors.New("the file stops in the middle of a line; has the sampler finished? If the file is whole, end it with a line feed")

// Chain is the rows of one file.
type Chain struct {
	variable string
	settings settings
	// places holds, for each of the file's columns, its index in the vector or -1.
	places []int
	length int
	// warmUp counts the leading rows that are no draws of the posterior.
	warmUp int
	rows   []row
}

// A row's fault is kept until the row is known not to be warm-up.
type row struct {
	values []float64
	fault  error
}

// Read parses the columns of a vector, or only counts the rows if variable is empty.
// The file may be compressed with gzip.
func Read(path, variable string) (*Chain, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	c, err := parse(file, variable)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func parse(r io.Reader, variable string) (*Chain, error) {
	text, err := uncompressed(r)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLine)
	lines.Split(wholeLines)
	c := &Chain{variable: variable, settings: make(settings)}
	number := 1
	for ; lines.Scan(); number++ {
		if err := c.add(lines.Bytes(), number); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	switch err := lines.Err(); {
	case err != nil:
		return nil, fmt.Errorf("line %d: %w", number, err)
	case c.places == nil:
		return nil, errors.New("no header line: the file is empty or holds only comments")
	case len(c.rows) == 0:
		return nil, errors.New("no draws follow the header")
	}
	return c, nil
}

// Draws returns the rows, at least one and all finite, but for warm-up and the first skip.
func (c *Chain) Draws(skip int) ([][]float64, error) {
	switch {
	case c.warmUp >= len(c.rows):
		return nil, errors.New("no draws follow the warm-up")
	case skip >= len(c.rows):
		return nil, fmt.Errorf("[LogLikSkip] is %d, but the chain has only %d draws", skip, len(c.rows))
	}
	var draws [][]float64
	for _, row := range c.rows[max(skip, c.warmUp):] {
		if row.fault != nil {
			return nil, row.fault
		}
		draws = append(draws, row.values)
	}
	return draws, nil
}

func uncompressed(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(3)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return gzip.NewReader(buffered)
	case string(start) == "\x93NU":
		return nil, errors.New("this is a NumPy array; its name must end in .npy")
	case string(start) == "\x89HD" || string(start) == "PK\x03":
		return nil, errors.New("this is a netCDF or zip file, not CmdStan's CSV; write the log-likelihood with numpy.save")
	}
	return buffered, nil
}

// wholeLines refuses a last line of data that has no end, since a number that is
// cut short is still a number.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if atEOF && bytes.IndexByte(data, '\n') < 0 {
		if rest := bytes.TrimSpace(data); len(rest) > 0 && rest[0] != '#' {
			return 0, nil, errCutShort
		}
	}
	return bufio.ScanLines(data, atEOF)
}

func (c *Chain) add(line []byte, number int) (err error) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	switch {
	case len(line) == 0:
	case line[0] == '#' && c.places == nil:
		c.settings.add(string(line[1:]))
	case line[0] == '#' && !c.isRow(line):
		// The sampler's own mark outranks the count, should warm-up have been cut out already.
		if bytes.Contains(line, []byte("Adaptation terminated")) {
			c.warmUp = min(c.warmUp, len(c.rows))
		}
	case c.places == nil:
		if c.places, c.length, err = locate(string(line), c.variable); err == nil {
			c.warmUp, err = c.settings.leadingRows()
		}
	case bytes.HasPrefix(line, []byte("lp__,")):
		err = errors.New("a second header; give each chain as a file of its own")
	case len(c.rows) < c.warmUp || c.variable == "":
		c.rows = append(c.rows, row{})
	default:
		values, fault := c.parseRow(line)
		if fault != nil {
			fault = fmt.Errorf("line %d: %w", number, fault)
		}
		c.rows = append(c.rows, row{values, fault})
	}
	return err
}

// isRow tells a row whose first cell is a spreadsheet's error, such as #NUM!, from a comment.
func (c *Chain) isRow(line []byte) bool {
	return len(c.places) > 1 && !bytes.HasPrefix(line, []byte("# ")) && bytes.Count(line, []byte(","))+1 == len(c.places)
}

func (c *Chain) parseRow(line []byte) ([]float64, error) {
	comma := []byte(",")
	if fields := bytes.Count(line, comma) + 1; fields != len(c.places) {
		return nil, fmt.Errorf("%d values, but the header has %d columns", fields, len(c.places))
	}
	draw := make([]float64, c.length)
	for _, place := range c.places {
		var field []byte
		field, line, _ = bytes.Cut(line, comma)
		if place < 0 {
			continue
		}
		v, err := strconv.ParseFloat(string(bytes.Trim(field, "\" \t")), 64)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("%s.%d is %.30q; it must be a finite number", c.variable, place+1, field)
		}
		draw[place] = v
	}
	return draw, nil
}
