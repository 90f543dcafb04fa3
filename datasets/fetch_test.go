package datasets

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

var patient = fetcher{timeout: time.Minute, maxBytes: 4 << 20}

func zipped(text string) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.Bytes()
}

func digitLine(label, pixel string) string {
	return label + strings.Repeat(" "+pixel, uspsPixels) + " \n"
}

var (
	soundFile = zipped(digitLine("6", "0.5") + digitLine("0", "0"))
	toyPart   = uspsContent{counts: [10]int{0: 1, 6: 1}, pixelSum: 128}
	toy       = source{Info: Info{Name: "toy"}, parts: []part{{name: "a.gz", parse: toyPart.parse}, {name: "b.gz", parse: toyPart.parse}}}
)

// servedBy returns s with a server on loopback in place of its publisher.
func servedBy(t *testing.T, s source, handler http.HandlerFunc) source {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s.parts = slices.Clone(s.parts)
	for i := range s.parts {
		s.parts[i].url = server.URL + "/" + s.parts[i].name
	}
	return s
}

func send(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
}

func TestFetchDownloadsOnceAndMends(t *testing.T) {
	isolate(t)
	var requests atomic.Int32
	s := servedBy(t, toy, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Encoding", "gzip") // As some servers do for .gz files.
		send(soundFile)(w, r)
	})
	fetch := func(wantRequests int32) []string {
		t.Helper()
		paths, err := patient.fetch(t.Context(), s)
		check(t, err)
		if len(paths) != 2 || requests.Load() != wantRequests {
			t.Fatalf("got %q after %d requests, want %d", paths, requests.Load(), wantRequests)
		}
		for _, path := range paths {
			if got, err := os.ReadFile(path); !bytes.Equal(got, soundFile) {
				t.Errorf("%s differs: %v", path, err)
			}
		}
		return paths
	}
	fetch(2)
	paths := fetch(2)
	check(t, os.WriteFile(paths[1], soundFile[:20], 0o644))
	_, err := s.load()
	wantError(t, err, "b.gz: the gzip file is damaged or truncated")
	fetch(4)
	_, err = s.load()
	check(t, err)
}

func TestFailedFetchLeavesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"truncated file": {send(soundFile[:len(soundFile)-9]), "truncated"},
		"dropped connection": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(soundFile)))
			send(soundFile[:20])(w, r)
		}, "cut short after 20 bytes"},
		"wrong labels": {send(zipped(digitLine("5", "0.5") + digitLine("0", "0"))), "digits 0 to 9 number"},
		"wrong pixel":  {send(zipped(strings.Replace(digitLine("6", "0.5"), "0.5", "0.501", 1) + digitLine("0", "0"))), "sum to 128.001"},
		"NaN pixel":    {send(zipped(digitLine("6", "NaN") + digitLine("0", "0"))), "line 1: pixel 1"},
		"bad label":    {send(zipped(digitLine("10", "0"))), "not a digit"},
		"short line":   {send(zipped("6 0.5\n")), "2 fields"},
		"empty":        {send(nil), "not a gzip file"},
		"error page":   {send([]byte("<html>Please sign in</html>")), "not a gzip file"},
		"not found":    {http.NotFound, "404"},
		"silence":      {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "timed out"},
		"stall": {func(w http.ResponseWriter, r *http.Request) {
			send(soundFile[:20])(w, r)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}, "timed out"},
		"endless": {func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				send(make([]byte, 1<<16))(w, r)
			}
		}, "larger than"},
	} {
		t.Run(name, func(t *testing.T) {
			home := isolate(t)
			// The first file is sound, and must not be kept either.
			s := servedBy(t, toy, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/a.gz" {
					send(soundFile)(w, r)
				} else {
					c.handler(w, r)
				}
			})
			f := patient
			if c.want == "timed out" {
				f.timeout = 200 * time.Millisecond
			}
			_, err := f.fetch(t.Context(), s)
			wantError(t, err, c.want)
			if left, _ := fs.Glob(os.DirFS(home), "*"); len(left) > 0 {
				t.Errorf("left %q", left)
			}
		})
	}
}

func TestFetchStopsWhenCancelled(t *testing.T) {
	isolate(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := servedBy(t, toy, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := patient.fetch(ctx, s); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPithDataComesFirstAndIsNeverWritten(t *testing.T) {
	isolate(t)
	s := servedBy(t, toy, send(soundFile))
	_, err := patient.fetch(t.Context(), s)
	check(t, err)
	root := t.TempDir()
	t.Setenv("PITH_DATA", root)
	own := s.paths(filepath.Join(root, "toy"))
	check(t, os.Mkdir(filepath.Dir(own[0]), 0o755))
	for _, path := range own {
		check(t, os.WriteFile(path, soundFile, 0o644))
	}
	if paths, err := patient.fetch(t.Context(), s); !slices.Equal(paths, own) {
		t.Errorf("got %q, %v", paths, err)
	}
	check(t, os.WriteFile(own[0], []byte("junk"), 0o644))
	_, err = patient.fetch(t.Context(), s)
	wantError(t, err, "PITH_DATA")
}

func TestFingerprintFollowsValuesNotSpelling(t *testing.T) {
	of := func(raw []byte) string {
		isolate(t)
		s := servedBy(t, toy, send(raw))
		_, err := patient.fetch(t.Context(), s)
		check(t, err)
		tables, err := s.load()
		check(t, err)
		return fingerprint(tables)
	}
	if of(soundFile) != of(zipped(digitLine("6.0000", "0.5000")+digitLine("0.0000", "-0.0000")+"\r\n")) {
		t.Error("spelling changed the fingerprint")
	}
	if of(soundFile) == of(zipped(digitLine("0", "0")+digitLine("6", "0.5"))) {
		t.Error("the order of the rows did not change the fingerprint")
	}
}

func TestFetchRealUSPSFromLoopback(t *testing.T) {
	dir := require(t, "usps")
	want, err := Fingerprint("usps")
	check(t, err)
	home := isolate(t)
	paths, err := patient.fetch(t.Context(), servedBy(t, usps, http.FileServer(http.Dir(dir)).ServeHTTP))
	check(t, err)
	if got, err := Fingerprint("usps"); got != want || !strings.HasPrefix(paths[0], home) {
		t.Errorf("%q have fingerprint %q, want %q: %v", paths, got, want, err)
	}
}
