package datasets

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"gonum.org/v1/gonum/mat"
)

// maxUnpacked bounds the memory that a compressed file may claim.
const maxUnpacked = 64 << 20

// Locate returns the folder that holds a data set's files, or "" for a bundled
// set. It does not read the files.
func Locate(name string) (string, error) {
	s, err := lookup(name)
	if err != nil {
		return "", err
	}
	return s.locate()
}

func (s source) locate() (string, error) {
	if s.Bundled {
		return "", nil
	}
	var folders []string
	if root := os.Getenv("PITH_DATA"); root != "" {
		folders = append(folders, filepath.Join(root, s.Name))
	}
	if cache, err := s.cacheDir(); err == nil {
		folders = append(folders, cache)
	}
	for _, dir := range folders {
		if s.isIn(dir) {
			return dir, nil
		}
	}
	return "", fmt.Errorf("%w: get %s with `pith data fetch %[2]s`", ErrMissing, s.Name)
}

// isIn counts a file that cannot be examined as present, so that reading it
// reports the real cause.
func (s source) isIn(dir string) bool {
	for _, path := range s.paths(dir) {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return false
		}
	}
	return true
}

func (s source) cacheDir() (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(root, "pith", "data", s.Name), nil
}

func (s source) paths(dir string) []string {
	paths := make([]string, len(s.parts))
	for i, p := range s.parts {
		paths[i] = filepath.Join(dir, p.name)
	}
	return paths
}

// loaded remembers the tables of each set by the folder that they came from.
// Failures are not remembered, since a fetch may mend them.
var loaded = struct {
	sync.Mutex
	tables map[[2]string][]*mat.Dense
}{tables: map[[2]string][]*mat.Dense{}}

// load returns a table for each part. They are shared, so never written to.
func (s source) load() ([]*mat.Dense, error) {
	dir, err := s.locate()
	if err != nil {
		return nil, err
	}
	loaded.Lock()
	defer loaded.Unlock()
	key := [2]string{s.Name, dir}
	if tables, ok := loaded.tables[key]; ok {
		return tables, nil
	}
	tables, err := s.read(dir)
	if err != nil {
		return nil, fmt.Errorf("%w (delete the file and run `pith data fetch %s`)", err, s.Name)
	}
	loaded.tables[key] = tables
	return tables, nil
}

func (s source) read(dir string) ([]*mat.Dense, error) {
	tables := make([]*mat.Dense, len(s.parts))
	for i, path := range s.paths(dir) {
		var raw []byte
		var err error
		if s.Bundled {
			raw, err = s.parts[i].embedded()
		} else {
			raw, err = os.ReadFile(path)
		}
		if err != nil {
			return nil, err
		}
		if tables[i], err = s.parts[i].parse(raw); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return tables, nil
}

func (p part) embedded() ([]byte, error) {
	return bundled.ReadFile("bundled/" + p.name)
}

func gunzip(raw []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		return nil, errors.New("not a gzip file")
	}
	return unpack(r, "the gzip file", maxUnpacked)
}

// unpack reads all that a compressed stream holds, up to a limit.
func unpack(r io.Reader, name string, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged or truncated: %w", name, err)
	}
	if int64(len(content)) > limit {
		return nil, fmt.Errorf("%s unpacks to more than %d bytes", name, limit)
	}
	return content, nil
}
