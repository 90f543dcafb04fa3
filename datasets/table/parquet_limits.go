package table

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errPage = errors.New("a page is not of the size that it claims")

// largestPages returns the bytes that a chunk's dictionary and its largest page
// take once decoded. It stops as soon as that passes the limit.
func largestPages(content *store, metadata *format.ColumnMetaData, limit int64) (int64, error) {
	start, codec := cmp.Or(metadata.DictionaryPageOffset, metadata.DataPageOffset), metadata.Codec
	section := io.NewSectionReader(content, start, metadata.TotalCompressedSize)
	chunk := bufio.NewReader(section)
	decoder := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(chunk))
	var dictionary, largest int64
	for {
		if _, err := chunk.Peek(1); errors.Is(err, io.EOF) {
			return dictionary + largest, nil
		}
		var page format.PageHeader
		if err := decoder.Decode(&page); err != nil {
			return 0, err
		}
		second := page.DataPageHeaderV2.V
		values := max(page.DataPageHeader.V.NumValues, second.NumValues, page.DictionaryPageHeader.V.NumValues)
		size := int64(max(page.UncompressedPageSize, page.CompressedPageSize)) + 8*int64(values)
		if page.DictionaryPageHeader.Valid {
			dictionary += size
		} else {
			largest = max(largest, size)
		}
		if dictionary+largest > limit {
			return dictionary + largest, nil
		}
		packed := int64(page.CompressedPageSize)
		levels := int64(second.DefinitionLevelsByteLength) + int64(second.RepetitionLevelsByteLength) // never compressed
		// The page is skipped, and only as much of it read as its check needs.
		end, err := section.Seek(packed-int64(chunk.Buffered()), io.SeekCurrent)
		if err != nil || end > section.Size() || levels < 0 || levels > packed || page.UncompressedPageSize < 0 {
			return 0, errPage
		}
		chunk.Reset(section)
		switch compressed := !second.IsCompressed.Valid || second.IsCompressed.V; {
		case compressed && levels < packed:
			if err := checkClaim(io.NewSectionReader(section, end-packed+levels, packed-levels), codec, int64(page.UncompressedPageSize)); err != nil {
				return 0, err
			}
		case compressed && codec == format.Snappy:
			return 0, unsupported("a Snappy page of version 2 that holds only nulls")
		}
	}
}

// checkClaim holds a page to its claimed size, as parquet-go would unpack it without bound.
func checkClaim(packed io.Reader, codec format.CompressionCodec, claim int64) error {
	var stream io.Reader
	switch codec {
	case format.Snappy:
		size, err := binary.ReadUvarint(bufio.NewReaderSize(packed, binary.MaxVarintLen64))
		if size > uint64(claim) {
			return errPage
		}
		return err
	case format.Lz4Raw:
		block, err := io.ReadAll(packed)
		if err == nil {
			_, err = lz4.UncompressBlock(block, make([]byte, claim))
		}
		return err
	case format.Brotli:
		stream = brotli.NewReader(packed)
	case format.Gzip:
		reader, err := gzip.NewReader(packed)
		if err != nil {
			return err
		}
		stream = reader
	case format.Zstd:
		reader, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<27))
		if err != nil {
			return err
		}
		defer reader.Close()
		stream = reader
	case format.Uncompressed:
		return nil
	case format.Lz4:
		return unsupported("Hadoop's LZ4 compression")
	default:
		return unsupported(codec.String() + " compression")
	}
	size, err := io.Copy(io.Discard, io.LimitReader(stream, claim+1))
	if size > claim {
		return errPage
	}
	return err
}
