// Command doctables rewrites the tables of numbers in the README and docs/ from
// results/. Its arguments are the command that runs pith.
// A table stands between a directive and <!-- end -->:
//
//	<!-- scorecard -->   what `pith scorecard` writes
//	<!-- means EXPERIMENT CASE METRIC,… X,… METHOD[=PUBLISHED,…] … -->
package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/manual"
	"github.com/pith/pith/internal/markdown"
)

var block = regexp.MustCompile(`(?s)<!-- (scorecard|means [^>]*?) -->\n.*?<!-- end -->`)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: doctables PITH")
		os.Exit(2)
	}
	stale, err := stalePages(project{".", os.Args[1:]})
	for page, text := range stale {
		if err == nil {
			err = atomicfile.WriteBytes(page, []byte(text))
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "doctables:", err)
		os.Exit(1)
	}
}

// stalePages returns the new text of each page whose tables are out of date.
func stalePages(p project) (map[string]string, error) {
	pages, err := manual.Pages(p.root)
	if err != nil {
		return nil, err
	}
	stale := map[string]string{}
	for _, page := range pages {
		old, err := os.ReadFile(page)
		if err != nil {
			return nil, err
		}
		text, err := refresh(string(old), p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", page, err)
		}
		if text != string(old) {
			stale[page] = text
		}
	}
	return stale, nil
}

func refresh(page string, from project) (string, error) {
	for _, match := range block.FindAllStringSubmatch(page, -1) {
		text, err := from.build(strings.Fields(match[1]))
		if err != nil {
			return "", fmt.Errorf("%s: %w", match[1], err)
		}
		page = strings.ReplaceAll(page, match[0], "<!-- "+match[1]+" -->\n"+text+"<!-- end -->")
	}
	return page, nil
}

func (p project) build(directive []string) (string, error) {
	if directive[0] == "scorecard" {
		return p.scorecard()
	}
	rows, err := p.means(directive[1:])
	return markdown.Table(rows, strings.NewReplacer("|", `\|`).Replace), err
}
