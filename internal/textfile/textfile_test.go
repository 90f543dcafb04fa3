package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "text")
	for _, c := range []struct{ raw, encoding, want string }{
		{"é=1\n", "", "é=1\n"},
		{"é=1\n", "utf8", "é=1\n"},
		{"\xef\xbb\xbfé=1\r\n", "UTF-8-sig", "é=1\n"},
		{"\xef\xbb\xbfé=1\r\n", "windows-1252", "é=1\n"},
		{"\xe9=1\r", "latin-1", "é=1\n"},
		{"\xff\xfe\xe9\x00=\x001\x00\n\x00", "", "é=1\n"},
		{"\xfe\xff\x00\xe9\x00=\x001\x00\n", "", "é=1\n"},
		{"\xe9\x00=\x001\x00\r\x00\n\x00", "utf16", "é=1\n"},
		{"a\r\n\xe9=1\r\n", "", "line 2 is not UTF-8"},
		{"a\rb\r\xe9", "utf-8", "line 3 is not UTF-8"},
		{"\xef\xbb\xbf\xe9", "", "line 1 is not UTF-8"},
		{"a\x00=\x001\x00", "", "zero bytes"},
		{strings.Repeat("a", 1025), "", "limit of 1 KiB"},
		{"a", "klingon", "unknown encoding"},
	} {
		if err := os.WriteFile(path, []byte(c.raw), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := Read(path, c.encoding, 1<<10); text != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.40q in %q gives %q, %v", c.raw, c.encoding, text, err)
		}
	}
}

func TestCheckJoinsCharactersAcrossChunks(t *testing.T) {
	for shift := range 6 {
		start := strings.Repeat("\n", 1<<16-shift)
		for end, want := range map[string]string{"": "<nil>", "😀é": "<nil>", "😀😀\xe9": fmt.Sprintf("line %d is", len(start)+1)} {
			if err := Check(strings.NewReader(start + end)); !strings.HasPrefix(fmt.Sprint(err), want) {
				t.Errorf("%q, %d bytes before the end of a chunk: %v", end, shift, err)
			}
		}
	}
}
