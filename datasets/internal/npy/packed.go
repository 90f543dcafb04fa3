package npy

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// Format is the wrapping of an array.
type Format int

// The formats that Sniff tells apart.
const (
	Other Format = iota
	Plain
	Gzipped
	Archive
)

// SniffLength is how much of a file Sniff wants.
const SniffLength = 1 << 12

// Sniff tells the format from a file's first bytes.
func Sniff(head []byte) Format {
	const zipNameAt = 30
	if bytes.HasPrefix(head, []byte(Magic)) {
		return Plain
	}
	if unpacked, err := gzip.NewReader(bytes.NewReader(head)); err == nil {
		if start, _ := io.ReadAll(io.LimitReader(unpacked, int64(len(Magic)))); string(start) == Magic {
			return Gzipped
		}
	}
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) && len(head) > zipNameAt {
		end := zipNameAt + int(binary.LittleEndian.Uint16(head[26:]))
		if bytes.HasSuffix(head[:min(end, len(head))], []byte(".npy")) {
			return Archive
		}
	}
	return Other
}

// ReadGzipped is Read for a gzipped array.
func ReadGzipped(r io.Reader, limit int64) (*mat.Dense, error) {
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	return Read(unpacked, UnknownSize, limit)
}

// ReadArchive is Read for the named array of a .npz file, or for its only one.
func ReadArchive(r io.ReaderAt, size int64, name string, limit int64) (*mat.Dense, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, file := range archive.File {
		names = append(names, strings.TrimSuffix(file.Name, ".npy"))
	}
	at := slices.Index(names, name)
	if name == "" && len(names) == 1 {
		at = 0
	}
	if at < 0 {
		return nil, fmt.Errorf("its arrays are %.60q; choose one with [Array], or [TargetArray] for a target", names[:min(len(names), 20)])
	}
	array, err := archive.File[at].Open()
	if err != nil {
		return nil, err
	}
	defer array.Close() //nolint:errcheck // Only read.
	return Read(array, UnknownSize, limit)
}
