package textenc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

// saved holds "é=1\n" as editors save it, and the name of each encoding.
var saved = map[string]string{
	"é=1\n":                            UTF8,
	"\xef\xbb\xbfé=1\r\n":              UTF8,
	"\xe9=1\r":                         "Windows-1252",
	"\xff\xfe\xe9\x00=\x001\x00\n\x00": "UTF-16LE",
	"\xe9\x00=\x001\x00\r\x00\n\x00":   "UTF-16LE",
	"\xfe\xff\x00\xe9\x00=\x001\x00\n": "UTF-16BE",
	"\x00\xe9\x00=\x001\x00\n":         "UTF-16BE",
	"\xff\xfe\x00\x00\xe9\x00\x00\x00=\x00\x00\x001\x00\x00\x00\n\x00\x00\x00": "UTF-32LE",
}

func decode(t *testing.T, raw string) (text, name string, err error) {
	path := filepath.Join(t.TempDir(), "text")
	if err := os.WriteFile(path, []byte(raw), 0o600); err != nil {
		t.Fatal(err)
	}
	name, _ = Detect(strings.NewReader(raw))
	text, err = ReadFile(path, 1<<20)
	return text, name, err
}

func TestSpellings(t *testing.T) {
	for name, want := range map[string]string{"utf8": UTF8, "UTF-8-sig": UTF8, "utf16": "utf16", "latin-1": "latin-1", "utf-32be": "utf-32be"} {
		if got, err := Canonical(name); got != want || err != nil {
			t.Errorf("%s is %s, %v", name, got, err)
		}
	}
}

func TestDecode(t *testing.T) {
	for raw, want := range saved {
		if text, name, err := decode(t, raw); text != "é=1\n" || name != want || err != nil {
			t.Errorf("%q gives %q, %s, %v", raw, text, name, err)
		}
	}
	for _, raw := range []string{"\xef\xbb\xbf\xe9", "\x7fELF\x02\x01\x01\x00\x03", strings.Repeat("\x00", 100)} {
		if _, name, err := decode(t, raw); err == nil {
			t.Errorf("%q is taken for %s", raw, name)
		}
	}
}

func TestDetectSeesPastItsWindow(t *testing.T) {
	for shift := range 6 {
		start := strings.Repeat("a", window-shift)
		for end, want := range map[string]string{"": UTF8, "😀é": UTF8, "😀😀\xe9": "Windows-1252"} {
			if name, err := Detect(strings.NewReader(start + end)); name != want || err != nil {
				t.Errorf("%q, %d bytes before the end of the window: %s, %v", end, shift, name, err)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for raw := range saved {
		f.Add([]byte(raw))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if text, _, err := decode(t, string(raw)); err == nil && (!utf8.ValidString(text) || strings.ContainsRune(text, '\r')) {
			t.Fatalf("%q gives %q", raw, text)
		}
	})
}
