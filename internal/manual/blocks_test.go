package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

// block is a piece of code on a page. An indented block is shell commands.
type block struct {
	language, code string
	// line is that of the code's start.
	line int
	// runBy is the test that a comment above the block names, as in <!-- run by TestX -->.
	runBy string
}

var blockPattern = regexp.MustCompile("(?m)^(?:<!-- run by (\\w+) -->\n\n?)?(?: *```(\\w*)\n((?s).*?)^ *```$|((?:    .*\n)+))")

func blocks(text string) (found []block) {
	for _, at := range blockPattern.FindAllStringSubmatchIndex(text, -1) {
		group := func(i int) string { return text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		language, code := group(2), 3
		if group(4) != "" {
			language, code = "sh", 4
		}
		found = append(found, block{language, group(code), 1 + strings.Count(text[:at[2*code]], "\n"), group(1)})
	}
	return found
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func pages(t *testing.T) []string {
	t.Helper()
	all, err := Pages(root)
	must(t, err)
	return all
}

// goList returns the lines that go list prints in the checkout.
func goList(t *testing.T, args ...string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	command.Dir, command.Stderr = root, t.Output()
	output, err := command.Output()
	must(t, err)
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// A block that names a test is left to it, so that test must exist. For Go code its file must name the page too.
func TestBlocksAreLeftOnlyToTestsThatExist(t *testing.T) {
	declaration, sources := regexp.MustCompile(`(?m)^func (Test\w+)\(`), map[string]string{}
	for _, folder := range goList(t, "-e", "-find", "-f", "{{.Dir}}", "./...") {
		files, err := filepath.Glob(filepath.Join(folder, "*_test.go"))
		must(t, err)
		for _, file := range files {
			source := read(t, file)
			for _, match := range declaration.FindAllStringSubmatch(source, -1) {
				sources[match[1]] = source
			}
		}
	}
	for _, page := range pages(t) {
		for _, b := range blocks(read(t, page)) {
			switch source, exists := sources[b.runBy]; {
			case b.runBy == "":
			case !exists:
				t.Errorf("%s:%d: there is no %s", page, b.line, b.runBy)
			case b.language == "go" && !strings.Contains(source, filepath.Base(page)):
				t.Errorf("%s:%d: %s does not read this page", page, b.line, b.runBy)
			}
		}
	}
}
