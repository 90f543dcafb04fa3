// Package emit writes a coreset's weighted model for Stan, PyMC or R.
package emit

import (
	"bytes"
	"embed"
	"fmt"
	"strings"
	"text/template"
)

//go:embed templates
var sources embed.FS

// Languages lists what Files can write.
func Languages() []string { return []string{"stan", "pymc", "r"} }

// Suffixes names the files of a language: .stan and .data.json for stan, .py and
// .data.json for pymc, and .R for r. They must be saved under one stem, which is
// how the Python script finds its data.
func Suffixes(language string) []string {
	return map[string][]string{"stan": {".stan", ".data.json"}, "pymc": {".py", ".data.json"}, "r": {".R"}}[language]
}

// Files returns the files of a model by their [Suffixes].
func Files(language string, m Model) (map[string][]byte, error) {
	suffixes := Suffixes(language)
	if suffixes == nil {
		return nil, fmt.Errorf("unknown language %q; choose from %s", language, strings.Join(Languages(), ", "))
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	templates, err := template.New("").Funcs(template.FuncMap{
		"number": number, "numbers": numbers, "quote": quote, "quoteR": quoteR,
	}).ParseFS(sources, "templates/*")
	if err != nil {
		return nil, err
	}
	files := make(map[string][]byte)
	for _, suffix := range suffixes {
		var content bytes.Buffer
		if err := templates.ExecuteTemplate(&content, "model"+suffix+".tmpl", view{m}); err != nil {
			return nil, err
		}
		files[suffix] = content.Bytes()
	}
	return files, nil
}
