package datasets

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/datasets/table"
)

// pack returns a .npy of x by an independent writer, that gzipped, and a .npz that holds it under each name.
func pack(t *testing.T, x *mat.Dense, names ...string) (plain, gzipped, archive string) {
	var array, packed, zipped bytes.Buffer
	errs := []error{npyio.Write(&array, x)}
	packer, zipper := gzip.NewWriter(&packed), zip.NewWriter(&zipped)
	_, err := packer.Write(array.Bytes())
	for _, name := range names {
		entry, _ := zipper.Create(name + ".npy")
		_, err := entry.Write(array.Bytes())
		errs = append(errs, err)
	}
	for _, err := range append(errs, err, packer.Close(), zipper.Close()) {
		if err != nil {
			t.Fatal(err)
		}
	}
	return array.String(), packed.String(), zipped.String()
}

func saved(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryFormGivesTheSameMatrix(t *testing.T) {
	want := mat.NewDense(2, 2, []float64{1.5, -2, 3, 4.25})
	plain, gzipped, archive := pack(t, want, "x")
	for i, content := range []string{archive, plain, gzipped, "1.5,-2\n3,4.25\n", "\ufeffa;b\r\n1,5;-2\r\n3;4,25\r\n", ",a,b\n0,1.5,-2\n1,3,4.25\n", "1.5e0 -2\n3 4.25"} {
		for _, path := range []string{saved(t, content), "-"}[:min(i+1, 2)] {
			got, _, err := ReadMatrix(t.Context(), path, MatrixOptions{Options: table.Options{Stdin: strings.NewReader(content)}})
			if err != nil || !mat.Equal(got, want) {
				t.Errorf("form %d from %s: %v, %v", i, path, got, err)
			}
		}
	}
}

func TestReadMatrixRefusals(t *testing.T) {
	plain, gzipped, two := pack(t, mat.NewDense(2, 2, nil), "x", "y")
	if _, _, err := ReadMatrix(t.Context(), saved(t, two), MatrixOptions{Array: "y"}); err != nil {
		t.Error(err)
	}
	header := "{'descr': '<f8', 'fortran_order': False, 'shape': (1000000, 125000), }\n"
	terabyte := fmt.Sprintf("\x93NUMPY\x01\x00%c\x00%s", len(header), header)
	for content, words := range map[string]string{
		two: `["x" "y"]`, plain[:len(plain)-1]: "truncated", gzipped[:len(gzipped)-8] + "12345678": "checksum",
		terabyte: "truncated", "a,b\n1,2\n3,NA\n": `row 2, column "b"`, "a,b\n1,2\n3,x\n4,5\n": `"x"`,
	} {
		if _, _, err := ReadMatrix(t.Context(), saved(t, content), MatrixOptions{}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	for content, words := range map[string]string{terabyte: "[MaxMemory]", plain + "x": "must hold just one"} {
		if _, _, err := ReadMatrix(t.Context(), "-", MatrixOptions{Options: table.Options{Stdin: strings.NewReader(content)}}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("from a pipe: got %v, want %q", err, words)
		}
	}
}

func TestReadColumn(t *testing.T) {
	path := saved(t, "id;Cost;note\r\n1;2,5;a\r\n2;40;\r\n")
	if got, err := ReadColumn(t.Context(), path, "cost"); err != nil || !slices.Equal(got, []float64{2.5, 40}) {
		t.Errorf("got %v, %v", got, err)
	}
	for column, words := range map[string]string{"cots": "did you mean", "note": `"a"`} {
		if _, err := ReadColumn(t.Context(), path, column); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", column, err, words)
		}
	}
}
