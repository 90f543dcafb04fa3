package table

import (
	"context"
	"errors"
	"io"
	"os"
)

const (
	chunkSize = 1 << 18
	// A file up to this size is copied to memory and closed.
	smallFile = 16 << 20
)

var errChanged = errors.New("the file changed while it was in use")

// store holds bytes in a file, or in chunks so that growing never copies.
type store struct {
	size int64

	file *os.File
	info os.FileInfo

	chunks [][]byte
	limit  int64 // of memory
	beside int64 // memory that is taken already
}

// gather keeps in memory what write produces, up to the limit.
func gather(limit, beside int64, write func(io.Writer) error) (*store, error) {
	s := &store{limit: limit, beside: beside}
	return s, write(s)
}

// slurp copies r to memory.
func slurp(ctx context.Context, r io.Reader, limit, beside int64) (*store, error) {
	return gather(limit, beside, func(w io.Writer) error {
		for ctx.Err() == nil {
			if _, err := io.CopyN(w, r, 16*chunkSize); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

func (s *store) Write(p []byte) (int, error) {
	if s.beside+s.size+int64(len(p)) > s.limit {
		return 0, tooLarge("the text", s.limit)
	}
	for rest := p; len(rest) > 0; {
		if s.size%chunkSize == 0 {
			s.chunks = append(s.chunks, make([]byte, chunkSize))
		}
		n := copy(s.chunks[s.size/chunkSize][s.size%chunkSize:], rest)
		rest, s.size = rest[n:], s.size+int64(n)
	}
	return len(p), nil
}

func (s *store) ReadAt(p []byte, offset int64) (int, error) {
	if s.file != nil {
		n, err := s.file.ReadAt(p, offset)
		if s.changed() {
			return 0, errChanged
		}
		return n, err
	}
	n := 0
	for n < len(p) {
		if offset < 0 || offset >= s.size {
			return n, io.EOF
		}
		chunk := s.chunks[offset/chunkSize][offset%chunkSize:]
		copied := copy(p[n:], chunk[:min(int64(len(chunk)), s.size-offset)])
		n, offset = n+copied, offset+int64(copied)
	}
	return n, nil
}

// changed reports whether the file is no longer the one that was first seen.
func (s *store) changed() bool {
	now, err := s.file.Stat()
	return err == nil && (!os.SameFile(now, s.info) || now.Size() != s.size || !now.ModTime().Equal(s.info.ModTime()))
}

func (s *store) reader() io.Reader { return io.NewSectionReader(s, 0, s.size) }

// head returns the first n bytes, or fewer. A failure shows at the next full read.
func (s *store) head(n int) string {
	head := make([]byte, n)
	n, _ = s.ReadAt(head, 0)
	return string(head[:n])
}

// held returns the bytes of memory in use.
func (s *store) held() int64 {
	if s == nil || s.file != nil {
		return 0
	}
	return s.size
}

func (s *store) close() error {
	if s == nil || s.file == nil {
		return nil
	}
	if err := s.file.Close(); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}
