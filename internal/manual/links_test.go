package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func prose(t *testing.T, page string) string {
	t.Helper()
	return blockPattern.ReplaceAllString(read(t, page), "")
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(t *testing.T, page string) (names []string) {
	t.Helper()
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryLinkResolves(t *testing.T) {
	for _, page := range append(pages(t), filepath.Join(root, "CHANGELOG.md")) {
		for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(t, page), ""), -1) {
			path, anchor, target := match[1], match[2], page
			if strings.Contains(path, "://") {
				continue
			}
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, path)
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s links to %s#%s, but there is no such heading", page, path, anchor)
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	docs := filepath.Join(root, "docs")
	index := read(t, filepath.Join(docs, "README.md"))
	for _, page := range pages(t) {
		path, err := filepath.Rel(docs, page)
		must(t, err)
		if filepath.Base(page) != "README.md" && !strings.Contains(index, "]("+filepath.ToSlash(path)+")") {
			t.Errorf("docs/README.md does not list %s", path)
		}
	}
}
