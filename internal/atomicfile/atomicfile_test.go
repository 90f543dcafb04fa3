package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	expect := func(want string) {
		t.Helper()
		got, err := os.ReadFile(path)
		entries, _ := os.ReadDir(dir)
		if err != nil || string(got) != want || len(entries) != 1 {
			t.Fatalf("read %q, %v among %v; want only %q", got, err, entries, want)
		}
	}
	for _, content := range []string{"first", "second"} {
		if err := WriteBytes(path, []byte(content)); err != nil {
			t.Fatal(err)
		}
		expect(content)
	}

	broken := errors.New("broken")
	err := Write(path, func(w io.Writer) error { return errors.Join(Bytes(make([]byte, 1<<16))(w), broken) })
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	expect("second")

	var batch Batch
	if err := batch.Stage(path, Bytes([]byte("third"))); err != nil {
		t.Fatal(err)
	}
	if batch.Stage(dir, Bytes(nil)) == nil || batch.Stage(filepath.Join(dir, "absent", "file"), Bytes(nil)) == nil {
		t.Error("staged a file that cannot be written")
	}
	batch.Discard()
	expect("second")
}
