package table

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// nullPartition is Hive's name for a missing value.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// file is a part of a table that is yet to be read.
type file struct {
	path       string
	info       os.FileInfo // nil for standard input
	partitions []field
}

func (f file) name() string {
	if f.path == "-" {
		return "standard input"
	}
	return f.path
}

// Expand replaces each folder among the paths with the files that [Files] would read there.
// It leaves out what cannot be listed, which [Source.Open] reports.
func Expand(paths ...string) (expanded []string) {
	for _, path := range paths {
		files, _ := walk(path, nil)
		for _, f := range files {
			expanded = append(expanded, f.path)
		}
	}
	return expanded
}

// listFiles expands the folders, and refuses parts that cannot be read twice, that would count twice, or that may hold dead rows.
func listFiles(paths []string) ([]file, error) {
	var files []file
	for _, path := range paths {
		found, err := walk(path, nil)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: this folder has no files", path)
		}
		files = append(files, found...)
	}
	bySize := map[int64][]os.FileInfo{}
	for _, f := range files {
		if len(files) == 1 {
			break
		}
		if f.info == nil || !f.info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s cannot be a part of a table, since each part is read twice; save it as a file", f.path)
		}
		size := f.info.Size()
		if slices.ContainsFunc(bySize[size], func(other os.FileInfo) bool { return os.SameFile(f.info, other) }) {
			return nil, fmt.Errorf("%s is given twice", f.path)
		}
		bySize[size] = append(bySize[size], f.info)
	}
	return files, refuseLakehouses(files)
}

// walk returns the file at path, or those under it in the order of their names.
func walk(path string, partitions []field) ([]file, error) {
	if path == "-" {
		return []file{{path: path}}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: errors.Unwrap(err)}
	}
	if !info.IsDir() {
		return []file{{path, info, partitions}}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, entry := range entries {
		name, inner := entry.Name(), partitions
		key, value, keyed := strings.Cut(name, "=")
		if name[0] == '.' || name[0] == '_' && !keyed {
			continue
		}
		below := filepath.Join(path, name)
		if info, err := os.Stat(below); err == nil && info.IsDir() && keyed && key != "" {
			inner = append(slices.Clip(partitions), partitionField(key, value))
		}
		found, err := walk(below, inner)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

func partitionField(key, value string) field {
	unescape := func(text string) string {
		if plain, err := url.PathUnescape(text); err == nil {
			return plain
		}
		return text // a bare percent sign
	}
	if value == nullPartition {
		value = ""
	}
	cell := []byte(unescape(value))
	return field{name: tidy(unescape(key)), style: pointField.style, typing: typedOther, cell: func(int) []byte { return cell }}
}

// addPartitions makes columns of those that the file does not hold itself.
func (p *part) addPartitions(partitions []field) {
	var added []string
	for _, f := range partitions {
		if !slices.Contains(namesOf(p.fields), f.name) {
			p.fields, added = append(p.fields, f), append(added, f.name)
		}
	}
	if added != nil {
		p.remarks = append(p.remarks, "partitioned by "+list(added))
	}
}
