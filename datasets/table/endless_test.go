package table

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

func TestAnEndlessGzipStreamMeetsTheLimitUnpacked(t *testing.T) {
	const limit = 1 << 20
	stream, sink := io.Pipe()
	sent := make(chan int)
	go func() {
		packer, rows, total := gzip.NewWriter(sink), []byte(strings.Repeat("1,2,3\n", 10_000)), 0
		for ; total < 100*limit; total += len(rows) {
			if _, err := packer.Write(rows); err != nil || packer.Flush() != nil {
				break
			}
		}
		_ = sink.Close()
		sent <- total
	}()
	_, err := Files(Options{Stdin: stream, MaxMemory: limit}, "-").Open(t.Context())
	_ = stream.Close()
	if total := <-sent; err == nil || !strings.Contains(err.Error(), "memory limit") || total > 10*limit {
		t.Errorf("after %d bytes: %v", total, err)
	}
}
