//go:build unix

package atomicfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func expectFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	got, readErr := os.ReadFile(path)
	info, statErr := os.Lstat(path)
	must(t, readErr, statErr)
	if string(got) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v; want %q with %v", path, got, info.Mode(), content, mode)
	}
}

func TestModes(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for umask, want := range map[int]fs.FileMode{0o077: 0o600, 0o022: 0o644, 0o002: 0o664} {
		t.Chdir(t.TempDir())
		syscall.Umask(umask)
		must(t, WriteBytes("file", []byte("new")))
		expectFile(t, "file", "new", want)
		for _, old := range []fs.FileMode{0o600, 0o664} {
			must(t, os.Chmod("file", old), WriteBytes("file", []byte("next")))
			expectFile(t, "file", "next", old)
		}
	}
}

func TestLinksAreWrittenThrough(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o700), os.Symlink("a/b", "short"), os.Symlink("../target", "a/b/link"), os.Symlink("short/link", "first"))
	for _, content := range []string{"the link dangles", "the target exists"} {
		must(t, WriteBytes("first", []byte(content)))
		expectFile(t, "a/target", content, 0o600)
	}
	must(t, os.Symlink("loop", "loop"))
	if WriteBytes("loop", nil) == nil {
		t.Error("wrote to a link to itself")
	}
}

func TestPipeIsWrittenTo(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err, WriteBytes("pipe", []byte("rows")))
	got, err := io.ReadAll(reader)
	must(t, err, reader.Close())
	if string(got) != "rows" {
		t.Errorf("the pipe gave %q", got)
	}
}

// This is /dev/stdout under a shell's >>.
func TestDescriptorIsAppendedTo(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(t, err, Bytes([]byte("before "))(log), os.Symlink(fmt.Sprint("/dev/fd/", log.Fd()), "stdout"))
	must(t, WriteBytes("stdout", []byte("rows")), Bytes([]byte(" after"))(log), log.Close())
	expectFile(t, "log", "before rows after", 0o600)
}
