// Package manual finds the pages of the manual. Its tests keep the promise that what the manual shows works:
// its links, its Go examples and names, and its commands.
package manual

import (
	"io/fs"
	"path/filepath"
)

// Pages lists the README and every page under docs/, in the checkout at root.
func Pages(root string) ([]string, error) {
	pages := []string{filepath.Join(root, "README.md")}
	err := filepath.WalkDir(filepath.Join(root, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	})
	return pages, err
}
