// Package emit names the files of an emitted model, and tells pith's own from a user's.
package emit

import "fmt"

// Languages lists those in which a model can be written.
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
