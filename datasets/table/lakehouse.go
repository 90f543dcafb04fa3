package table

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// lakehouse is a format that keeps deleted and overwritten rows in its Parquet
// files. Only its log says which rows are live, and pith does not read that.
type lakehouse struct {
	name string
	// The log is a folder at the table's root. If its name is a common one, a file in it must match entry.
	log   string
	entry *regexp.Regexp
	// export is Python that saves the live rows.
	export string
}

var lakehouses = []lakehouse{
	{"a Delta Lake", "_delta_log", nil, `deltalake.DeltaTable(path).to_pandas().to_parquet("live.parquet")`},
	{"an Iceberg", "metadata", regexp.MustCompile(`^(v\d+|\d{5,}-.+)(\.gz)?\.metadata\.json(\.gz)?$`), `catalog.load_table(name).scan().to_pandas().to_parquet("live.parquet")`},
	{"a Hudi", ".hoodie", nil, `spark.read.format("hudi").load(path).write.parquet("live")`},
}

// refuseLakehouses looks for a log in every folder above the files, so it also
// finds a table of which only a partition, or a shell's list of files, was named.
func refuseLakehouses(files []file) error {
	seen := map[string]bool{}
	for _, f := range files {
		// A lone CSV file or workbook is no part of such a table, wherever it lies. Trino's parts have no extension.
		if extension, _ := extensionOf(f.path); f.info == nil || len(files) == 1 && extension != ".parquet" && extension != "" {
			continue
		}
		named, err := filepath.Abs(f.path)
		if err != nil {
			return err
		}
		linked, _ := filepath.EvalSymlinks(named) // empty for a pipe
		for _, path := range []string{named, linked} {
			for folder := filepath.Dir(path); path != "" && !seen[folder]; folder = filepath.Dir(folder) {
				seen[folder] = true
				if i := slices.IndexFunc(lakehouses, func(l lakehouse) bool { return l.hasRoot(folder) }); i >= 0 {
					return fmt.Errorf("%s is %s table, whose files may hold deleted and overwritten rows; save its live rows outside that folder, as with %s in Python, and give pith those",
						folder, lakehouses[i].name, lakehouses[i].export)
				}
			}
		}
	}
	return nil
}

func (l lakehouse) hasRoot(folder string) bool {
	log := filepath.Join(folder, l.log)
	if l.entry == nil {
		_, err := os.Stat(log)
		return err == nil
	}
	entries, _ := os.ReadDir(log) // Most folders have none.
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return l.entry.MatchString(e.Name()) })
}
