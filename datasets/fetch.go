package datasets

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"time"

	"github.com/pith/pith/internal/atomicfile"
)

// Fetch makes sure that a data set is on disk, and returns the paths of its
// files. A sound copy in $PITH_DATA or the user's cache is left as it is.
// Otherwise the set goes to the cache: from the program if it is bundled, or else
// from its publisher. Nothing is written until every file has arrived with the
// right content.
func Fetch(ctx context.Context, name string) ([]string, error) {
	s, err := lookup(name)
	if err != nil {
		return nil, err
	}
	return fetcher{timeout: 2 * time.Minute, maxBytes: 16 << 20}.fetch(ctx, s)
}

// fetcher holds the limits on the download of one file, and on what is taken out of an archive.
type fetcher struct {
	timeout  time.Duration
	maxBytes int64
}

func (f fetcher) fetch(ctx context.Context, s source) ([]string, error) {
	cache, cacheErr := s.cacheDir()
	if dir, err := s.locate(); err == nil && !s.Bundled {
		_, err := s.read(dir)
		if err == nil {
			return s.paths(dir), nil
		}
		if dir != cache {
			return nil, fmt.Errorf("%w; this copy in PITH_DATA would hide a download, so remove it first", err)
		}
	}
	if cacheErr != nil {
		return nil, fmt.Errorf("no cache folder to put %s in: %w", s.Name, cacheErr)
	}
	contents := make([][]byte, len(s.parts))
	downloads := map[string][]byte{}
	for i, p := range s.parts {
		var err error
		if s.Bundled {
			contents[i], err = p.embedded()
		} else if contents[i], err = f.obtain(ctx, p, downloads); err != nil {
			err = fmt.Errorf("fetching %s: %w", p.url, err)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return nil, err
	}
	paths := s.paths(cache)
	var batch atomicfile.Batch
	defer batch.Discard()
	for i, file := range paths {
		if err := batch.Stage(file, atomicfile.Bytes(contents[i])); err != nil {
			return nil, err
		}
	}
	if err := batch.Commit(); err != nil {
		return nil, err
	}
	return paths, nil
}

// obtain returns a part's checked content. Parts may share an archive, so
// downloads remembers what each address gave.
func (f fetcher) obtain(ctx context.Context, p part, downloads map[string][]byte) (raw []byte, err error) {
	raw, ok := downloads[p.url]
	if !ok {
		if raw, err = f.download(ctx, p.url); err != nil {
			return nil, err
		}
		downloads[p.url] = raw
	}
	if p.archived {
		if raw, err = f.unzip(raw, p.name); err != nil {
			return nil, err
		}
	}
	if _, err := p.parse(raw); err != nil {
		return nil, fmt.Errorf("wrong content in %s: %w", p.name, err)
	}
	return raw, nil
}

// unzip returns the first file of the given name, in whichever folder. The
// archive's own names never become paths.
func (f fetcher) unzip(archive []byte, name string) ([]byte, error) {
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, fmt.Errorf("not a whole zip archive: %w", err)
	}
	at := slices.IndexFunc(r.File, func(file *zip.File) bool { return path.Base(file.Name) == name })
	if at < 0 {
		return nil, fmt.Errorf("the archive has no %s", name)
	}
	member, err := r.File[at].Open()
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	defer member.Close() //nolint:errcheck // Only read.
	return unpack(member, name, f.maxBytes)
}

func (f fetcher) download(ctx context.Context, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, f.timeout, fmt.Errorf("timed out after %v", f.timeout))
	defer cancel()
	raw, err := f.get(ctx, url)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return raw, err
}

func (f fetcher) get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	// Some servers label a .gz file as gzip-encoded, and Go would then unpack it.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // Only read.
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	raw, err := io.ReadAll(io.LimitReader(response.Body, f.maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("the download was cut short after %d bytes: %w", len(raw), err)
	}
	if int64(len(raw)) > f.maxBytes {
		return nil, fmt.Errorf("the file is larger than %d bytes", f.maxBytes)
	}
	return raw, nil
}
