// Package emit writes a coreset's weighted model for Stan, PyMC, brms or base R.
package emit

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"strings"
	"text/template"
)

//go:embed templates
var sources embed.FS

// Languages lists what Files can write.
func Languages() []string { return []string{"stan", "pymc", "brms", "r"} }

var suffixes = map[string][]string{"stan": {".stan", ".data.json"}, "pymc": {".py", ".data.json"}, "brms": {".brms.R"}, "r": {".R"}}

// Suffixes names the files of some models in a language. They must be saved under
// one stem, which is how the Python script finds its data.
func Suffixes(language string, models int) (all []string) {
	for i := range models {
		for _, suffix := range suffixes[language] {
			all = append(all, numbered(i, suffix))
		}
	}
	return all
}

// numbered starts the suffixes of the second model with _2, and so on.
func numbered(model int, suffix string) string {
	if model == 0 {
		return suffix
	}
	return fmt.Sprint("_", model+1, suffix)
}

// Check refuses a model that a language does not cover.
func Check(language, family string, varying bool) error {
	switch f, known := families[family]; {
	case suffixes[language] == nil:
		return fmt.Errorf("unknown language %q; choose from %s", language, strings.Join(Languages(), ", "))
	case !known:
		return fmt.Errorf("unknown model %q", family)
	case language == "r" && (varying || !f.inBaseR):
		return errors.New("r covers the gaussian, linear, logistic and poisson models, without varying intercepts; brms covers all")
	}
	return nil
}

// Files returns the files of some models by their [Suffixes].
func Files(language string, models ...Model) (map[string][]byte, error) {
	templates, err := template.New("").Funcs(template.FuncMap{
		"number": number, "numbers": numbers, "quote": quote, "quoteR": quoteR,
		"replace": strings.ReplaceAll, "next": func(i int) int { return i + 1 },
	}).ParseFS(sources, "templates/*")
	if err != nil {
		return nil, err
	}
	files := make(map[string][]byte)
	for i, m := range models {
		if err := Check(language, m.Family, m.Varying != nil); err != nil {
			return nil, err
		}
		if err := m.validate(); err != nil {
			return nil, err
		}
		for _, suffix := range suffixes[language] {
			var content bytes.Buffer
			if err := templates.ExecuteTemplate(&content, "model"+suffix+".tmpl", view{m, families[m.Family]}); err != nil {
				return nil, err
			}
			files[numbered(i, suffix)] = content.Bytes()
		}
	}
	return files, nil
}
