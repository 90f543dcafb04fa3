package table

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// lake makes a working folder with a partitioned table in lake/t, and one more file there.
func lake(t *testing.T, other string) {
	t.Helper()
	part := &fstest.MapFile{Data: []byte(parquetRows(struct{ X float64 }{1}))}
	t.Chdir(t.TempDir())
	if err := os.CopyFS("lake/t", fstest.MapFS{
		"data/yr=1/a.parquet": part, "data/yr=1/b.parquet": part, "data/yr=2/trino": part,
		"export.csv": {Data: []byte("x\n1\n")}, other: {},
	}); err != nil {
		t.Fatal(err)
	}
}

func TestLakehousesAreRefusedHoweverTheyAreNamed(t *testing.T) {
	for log, format := range map[string]string{
		"_delta_log/00000000000000000000.json":                              "Delta Lake",
		"metadata/v3.metadata.json":                                         "Iceberg",
		"metadata/v3.gz.metadata.json":                                      "Iceberg",
		"metadata/00001-8a14161c-65ad-45fc-b665-ec16dcbf647e.metadata.json": "Iceberg",
		".hoodie/hoodie.properties":                                         "Hudi",
	} {
		t.Run(log, func(t *testing.T) {
			lake(t, log)
			refused := func(paths string) {
				t.Helper()
				_, err := Files(Options{}, strings.Fields(paths)...).Open(t.Context())
				if err == nil || !strings.Contains(err.Error(), format+" table") || !strings.Contains(err.Error(), "save its live rows") {
					t.Errorf("%s: got %v, want a refusal of %s", paths, err, format)
				}
			}
			for _, paths := range []string{
				"lake", "lake/t", "lake/t/data", "lake/t/data/yr=1", "lake/t/data/yr=2/trino",
				"lake/t/data/yr=1/a.parquet", "lake/t/data/yr=1/a.parquet lake/t/data/yr=1/b.parquet",
			} {
				refused(paths)
			}
			if os.Symlink("lake/t/data", "link") == nil { // Windows may not allow it.
				refused("link")
			}
			if rows := open(t, Files(Options{}, "lake/t/export.csv")).Len(); rows != 1 {
				t.Errorf("a CSV file beside the table has %d rows", rows)
			}
			t.Chdir("lake/t/data/yr=1")
			refused(".")
		})
	}
}

func TestAFolderNamedMetadataIsNoLakehouse(t *testing.T) {
	lake(t, "metadata/2020.metadata.json")
	if rows := open(t, Files(Options{}, "lake/t/data")).Len(); rows != 3 {
		t.Errorf("got %d rows, want 3", rows)
	}
}
