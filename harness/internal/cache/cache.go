// Package cache keeps each finished trial in a file, so that a run can resume and
// several machines can share one. Files arrive by renaming and carry a checksum,
// so there are no locks, and nothing waits for the disk.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/pith/pith/internal/atomicfile"
)

// Dir is the folder of a cache.
type Dir string

// The tag tells backup programs to pass a folder by, and tells [Dir.Clear] that it is ours.
const (
	tagFile = "CACHEDIR.TAG"
	tag     = "Signature: 8a477f597d28d172789f06886806bc55\n# Finished trials of experiments. They can be computed again.\n"
)

func (d Dir) trials() string { return filepath.Join(string(d), "trials") }

func (d Dir) plans() string { return filepath.Join(string(d), "plans") }

// Jobs returns the folder of cluster jobs' scripts and logs.
func (d Dir) Jobs() string { return filepath.Join(string(d), "jobs") }

func (d Dir) tagged() bool {
	content, _ := os.ReadFile(filepath.Join(string(d), tagFile))
	return string(content) == tag
}

// prepare makes the cache, which git will ignore. It refuses a folder that holds
// anything else, whose files would be hidden from git and could be cleared.
func (d Dir) prepare() error {
	if err := os.MkdirAll(string(d), 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(string(d))
	if err != nil {
		return err
	}
	// The tag is written first and read last, as another run may be here too.
	if !d.tagged() {
		for _, entry := range entries {
			if ours, _ := filepath.Match("*"+tagFile+"*", entry.Name()); !ours {
				return fmt.Errorf("%s is not a cache, and is not empty", d)
			}
		}
		if err := atomicfile.WriteBytes(filepath.Join(string(d), tagFile), []byte(tag)); err != nil {
			return err
		}
	}
	ignore := filepath.Join(string(d), ".gitignore")
	if _, err := os.Stat(ignore); err == nil {
		return nil
	}
	return atomicfile.WriteBytes(ignore, []byte("*\n"))
}

// Clear removes the trials, plans and logs, and returns how many bytes they held.
func (d Dir) Clear() (size int64, err error) {
	if _, err := os.Stat(string(d)); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if !d.tagged() {
		return 0, fmt.Errorf("%s is not a cache, so nothing was removed", d)
	}
	for _, dir := range []string{d.trials(), d.plans(), d.Jobs()} {
		_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				size += info.Size()
			}
			return nil
		})
		if err := os.RemoveAll(dir); err != nil {
			return 0, err
		}
	}
	return size, nil
}

// CopyProgram writes out the running executable.
func CopyProgram(w io.Writer) error {
	// Linux keeps the running file here, even once a new build has taken its name.
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		var path string
		if path, err = os.Executable(); err == nil {
			file, err = os.Open(path)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot read this program's own file: %w", err)
	}
	_, err = io.Copy(w, file)
	return errors.Join(err, file.Close())
}

// buildID returns a hash of the running executable.
var buildID = sync.OnceValues(func() (string, error) {
	hash := sha256.New()
	err := CopyProgram(hash)
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
})
