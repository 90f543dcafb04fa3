package manual

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"
)

// fragment makes a file of some statements, with the variables that the manual's prose takes for granted.
const fragment = `package example
import (%s)
func _(ctx context.Context, x *mat.Dense, y []float64, k int, samples [][]int) error {
{
//line %s:%d
%s}
return nil
}`

// compiler type-checks examples against the checkout's packages.
type compiler struct {
	files    *token.FileSet
	packages types.Importer
	// imports has every package that a fragment may use.
	imports string
}

func newCompiler(t *testing.T) compiler {
	t.Helper()
	c, exports := compiler{files: token.NewFileSet()}, map[string]string{}
	for _, line := range goList(t, "-export", "-deps", "-f", "{{.ImportPath}} {{.DepOnly}} {{.Export}}",
		"./algorithms/...", "./datasets/...", "./harness/...", "./subset",
		"context", "fmt", "math/rand/v2", "slices", "gonum.org/v1/gonum/mat") {
		fields := strings.SplitN(line, " ", 3)
		exports[fields[0]] = fields[2]
		if fields[1] == "false" && !strings.Contains(fields[0], "/internal/") {
			c.imports += fmt.Sprintf("%q\n", fields[0])
		}
	}
	c.packages = importer.ForCompiler(c.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	return c
}

// compile returns a block's errors. A fragment may leave a variable unused.
func (c compiler) compile(page string, b block) (all error) {
	source, whole := fmt.Sprintf(fragment, c.imports, page, b.line, b.code), strings.HasPrefix(b.code, "package ")
	if whole {
		source = fmt.Sprintf("//line %s:%d\n%s", page, b.line, b.code)
	}
	file, err := parser.ParseFile(c.files, "example.go", source, 0)
	if err != nil {
		return err
	}
	config := types.Config{Importer: c.packages, Error: func(err error) {
		if whole || !strings.Contains(err.Error(), " and not used") {
			all = errors.Join(all, err)
		}
	}}
	_, _ = config.Check("example", c.files, []*ast.File{file}, nil)
	return all
}

func TestEveryGoExampleCompiles(t *testing.T) {
	c := newCompiler(t)
	for _, page := range pages(t) {
		for _, b := range blocks(read(t, page)) {
			if b.language == "" {
				t.Errorf("%s:%d: the block has no language, so nothing checks it; mark output as text", page, b.line)
			} else if b.language == "go" && b.runBy == "" {
				if err := c.compile(page, b); err != nil {
					t.Error(err)
				}
			}
		}
	}

	for code, want := range map[string]string{
		"subset.Absent(ctx)\n":             "page.md:3: undefined: subset.Absent",
		"r, err := amp.Estimate(ctx, y)\n": "not enough arguments",
		"package main\nimport \"fmt\"\n":   "not used",
		"if true {\n":                      "expected",
	} {
		err := c.compile("page.md", blocks("Text.\n```go\n" + code + "```\n")[0])
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", code, err, want)
		}
	}
}
