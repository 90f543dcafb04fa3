package table

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pith/pith/internal/textenc"
)

// Read opens the table at path, or in o.Stdin if the path is "-". It finds the
// rows and checks their shape, but parses no column.
func Read(ctx context.Context, path string, o Options) (*Table, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	t := &textFile{source: path, missing: newMarks(o.Missing), memory: memoryLimit(o.MaxMemory), text: new(store)}
	var err error
	if path == "-" {
		t.source = "standard input"
		err = t.receive(ctx, o.stdin())
	} else if err = t.open(ctx, path); err != nil {
		return nil, err
	}
	if err == nil {
		err = t.load(ctx, o)
	}
	if err != nil {
		_ = t.text.close() // it was only read
		return nil, fmt.Errorf("%s: %w", t.source, err)
	}
	return &Table{t}, nil
}

// Check reports options that no file could satisfy.
func (o Options) Check() error {
	switch {
	case o.Separator >= 0x80 || o.Separator != 0 && strings.IndexByte("\"\r\n", o.Separator) >= 0:
		return fmt.Errorf("--separator cannot be %q", o.Separator)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return fmt.Errorf("--decimal is %q, but must be a point or a comma", o.Decimal)
	case o.Skip < 0:
		return fmt.Errorf("--skip is %d, but must not be negative", o.Skip)
	case o.HeaderRows < 0:
		return fmt.Errorf("[HeaderRows] is %d, but must not be negative", o.HeaderRows)
	case o.HeaderRows > 0 && o.Header == NoHeader:
		return errors.New("[HeaderRows] contradicts [Header] no")
	case o.MaxMemory < 0:
		return errors.New("--max-memory must not be negative")
	}
	seen := map[string]bool{}
	for _, name := range o.Names {
		if seen[tidy(name)] {
			return fmt.Errorf("--names has %q twice", name)
		}
		seen[tidy(name)] = true
	}
	if o.Encoding != "" {
		if _, err := textenc.Canonical(o.Encoding); err != nil {
			return fmt.Errorf("--encoding: %w", err)
		}
	}
	return nil
}

func (o Options) stdin() io.Reader {
	if o.Stdin == nil {
		return os.Stdin
	}
	return o.Stdin
}

func (t *textFile) open(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() && info.Size() > min(smallFile, t.memory/8) {
		t.text = &store{file: file, info: info, size: info.Size()}
		return nil
	}
	if err == nil && info.IsDir() {
		err = errors.New("this is a folder, not a table")
	}
	if err == nil {
		err = t.receive(ctx, file)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

const gzipMagic = "\x1f\x8b"

// receive takes in a stream. It unpacks gzip as it comes, so that an endless one soon meets the limit.
func (t *textFile) receive(ctx context.Context, r io.Reader) (err error) {
	buffered := bufio.NewReaderSize(r, chunkSize)
	if head, _ := buffered.Peek(len(gzipMagic)); string(head) != gzipMagic {
		return t.replace(slurp(ctx, buffered, t.memory, 0))
	}
	t.remark("gzip")
	unpacked, err := gzip.NewReader(buffered)
	if err == nil {
		err = t.replace(slurp(ctx, unpacked, t.memory, 0))
	}
	if err != nil {
		return fmt.Errorf("unpacking gzip: %w", err)
	}
	return nil
}

// replace swaps the bytes for a converted form of them.
func (t *textFile) replace(next *store, err error) error {
	if err != nil {
		return err
	}
	previous := t.text
	t.text = next
	return previous.close()
}

func (t *textFile) load(ctx context.Context, o Options) error {
	if t.text.file != nil && t.text.head(len(gzipMagic)) == gzipMagic {
		if err := t.receive(ctx, t.text.reader()); err != nil {
			return err
		}
	}
	from, err := fromParquet, error(nil)
	if isParquet(t.text) && o.Sheet == "" {
		err = t.replace(gather(t.memory, t.text.held(), func(w io.Writer) error { return t.copyParquet(ctx, w) }))
	} else {
		from, err = t.convert(ctx, o)
	}
	if err != nil {
		return err
	}
	shape, err := t.survey(o, from)
	if err != nil {
		return err
	}
	return t.index(ctx, shape, o)
}
