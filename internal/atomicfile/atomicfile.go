// Package atomicfile writes files that readers see whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// newFileMode is that of os.Create and of a shell's >, before the umask.
const newFileMode = 0o666

// Write replaces the file at path with what write produces. On an error, any
// earlier file stays as it was. The folder must exist.
func Write(path string, write func(io.Writer) error) error {
	var batch Batch
	defer batch.Discard()
	if err := batch.Stage(path, write); err != nil {
		return err
	}
	return batch.Commit()
}

// WriteBytes replaces the file at path with data, as [Write] does.
func WriteBytes(path string, data []byte) error {
	return Write(path, Bytes(data))
}

// Bytes returns a function that writes data, for [Batch.Stage].
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Batch replaces several files, none before all have been written in full.
// The zero value is an empty batch.
type Batch struct {
	staged []staged
}

type staged struct{ temp, path string }

// Stage writes the next content of path to a temporary file beside it, or beside
// the target of a symbolic link. The file keeps its mode; a new one heeds the
// umask. A device, a pipe or an open descriptor is written to at once.
func (b *Batch) Stage(path string, write func(io.Writer) error) error {
	err := b.stage(path, write)
	if cause, ok := err.(*fs.PathError); ok { //nolint:errorlint // A wrapped one has more to say.
		err = cause.Err // the temporary name would only confuse
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func (b *Batch) stage(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target, err := resolve(path)
	switch {
	case err != nil:
		return err
	case old == nil:
		return b.stageFile(target, newFileMode, false, write)
	case old.IsDir():
		return errors.New("not a regular file")
	case old.Mode().IsRegular() && !isDescriptor(target):
		return b.stageFile(target, old.Mode().Perm(), true, write)
	}
	// Appending keeps what a shell's >> has put there.
	stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return cmp.Or(fill(stream, write), stream.Close())
}

// stageFile gives the file the mode less the umask, or the exact mode.
func (b *Batch) stageFile(path string, mode fs.FileMode, exact bool, write func(io.Writer) error) error {
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:10]+".tmp")
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if exact {
		err = file.Chmod(mode)
	}
	if err := cmp.Or(err, fill(file, write), file.Sync(), file.Close()); err != nil {
		_ = os.Remove(temp)
		return err
	}
	b.staged = append(b.staged, staged{temp, path})
	return nil
}

// resolve follows symbolic links to a file, which need not exist yet, or to a descriptor.
func resolve(path string) (string, error) {
	dir, name := filepath.Split(path)
	dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil || isDescriptor(path) {
		return path, nil //nolint:nilerr // It is no link.
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target // Join would cancel a .. that follows a link.
	}
	return resolve(target)
}

// isDescriptor matches where /dev/stdout and its like lead, on Linux and on macOS.
var isDescriptor = regexp.MustCompile(`^/(proc/\d+|dev)/fd/\d+$`).MatchString

func fill(file *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(file)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// Commit renames the staged files into place, in the order of staging.
func (b *Batch) Commit() error {
	for len(b.staged) > 0 {
		if err := os.Rename(b.staged[0].temp, b.staged[0].path); err != nil {
			return err
		}
		b.staged = b.staged[1:]
	}
	return nil
}

// Discard removes whatever is staged and not committed.
func (b *Batch) Discard() {
	for _, s := range b.staged {
		_ = os.Remove(s.temp)
	}
	b.staged = nil
}

// Check refuses a path that cannot be written, or that is one of some inputs. The input "-" is standard input.
func Check(path string, inputs []string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	existing, _ := os.Stat(path)
	if existing == nil {
		return nil
	}
	if existing.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	}
	for _, input := range inputs {
		source, err := os.Stat(input)
		if input == "-" {
			source, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(source, existing) {
			return fmt.Errorf("%s is an input, and would be lost", path)
		}
	}
	return nil
}
