//go:build interop

package interop

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestScriptRunsUnderAModulesName(t *testing.T) {
	o := coreset(t, randTable(t, 10), "--size 40 --model poisson --formula mdvis~xage --emit pymc")
	folder := filepath.Dir(o.stem)
	for _, module := range []string{"random", "json", "numpy", "pymc"} {
		must(t, os.Link(o.stem+".py", filepath.Join(folder, module+".py")))
	}
	must(t, os.Link(o.stem+".data.json", filepath.Join(folder, "random.data.json")))
	t.Chdir(folder)
	if summary, _ := run(t, "python", "random.py"); !bytes.Contains(summary, []byte("theta[xage]")) {
		t.Errorf("the summary is %s", summary)
	}
}
