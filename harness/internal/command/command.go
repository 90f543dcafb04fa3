// Package command runs a program that the user has named as a method.
package command

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// The time limit of one call, in seconds.
const defaultSeconds, maxSeconds = 600, 1e9

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._+-]*$`)

// Table is a method as a configuration describes it.
type Table struct {
	Command []string `toml:"command"`
	Honours []string `toml:"honours"`
	// Files are further files on which its answers depend.
	Files     []string `toml:"files"`
	TimeLimit *float64 `toml:"time_limit"`
}

// Command is a method that is a program. What it runs is never stored, so one
// that was read from results or from a plan cannot be run.
type Command struct {
	Name    string   `toml:"name"`
	Honours []string `toml:"honours,omitempty"`
	// Fingerprint changes with the arguments, the program and the files that it is given.
	Fingerprint string `toml:"fingerprint"`

	args  []string
	dir   string
	limit time.Duration
}

// New checks a table, and reads the files that it names. The command will run in
// dir, where relative paths start.
func New(name string, t Table, dir string) (Command, error) {
	seconds := *cmp.Or(t.TimeLimit, new(float64(defaultSeconds)))
	switch {
	case !namePattern.MatchString(name):
		return Command{}, errors.New("a method's name has letters, digits and . _ + -")
	case len(t.Command) == 0:
		return Command{}, errors.New(`command must list a program and its arguments, such as ["python3", "method.py"]`)
	case !(seconds > 0 && seconds <= maxSeconds):
		return Command{}, fmt.Errorf("time_limit is %g, but must be above 0 and at most %g seconds", seconds, maxSeconds)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Command{}, err
	}
	c := Command{Name: name, Honours: t.Honours, args: slices.Clone(t.Command), dir: dir, limit: time.Duration(seconds * float64(time.Second))}
	program := t.Command[0]
	if filepath.Base(program) != program {
		program = c.locate(program)
	}
	if c.args[0], err = exec.LookPath(program); err != nil {
		return Command{}, err
	}
	c.Fingerprint, err = c.fingerprint(t)
	return c, err
}

// Same reports whether two commands give the same answers under the same name.
func (c Command) Same(other Command) bool {
	return c.Name == other.Name && c.Fingerprint == other.Fingerprint
}

// Runnable reports whether the command came from a configuration.
func (c Command) Runnable() bool { return c.args != nil }

func (c Command) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}

func (c Command) fingerprint(t Table) (string, error) {
	paths := slices.Concat(c.args[:1], t.Files)
	for _, arg := range c.args[1:] {
		if info, err := os.Stat(c.locate(arg)); err == nil && info.Mode().IsRegular() {
			paths = append(paths, arg)
		}
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q", t.Command, t.Honours)
	for _, path := range paths {
		file, err := os.Open(c.locate(path))
		if err != nil {
			return "", err
		}
		size, err := io.Copy(hash, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return "", err
		}
		fmt.Fprintf(hash, " %d ", size)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16]), nil
}
