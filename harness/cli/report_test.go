package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/cli"
)

// hostileLabel means something to HTML, Markdown, LaTeX, TOML and the shell.
const hostileLabel = `<script>document.title="x"</script><img src=/x> a"b;$(c) it's | %&_{}\^~# [z](y) \end{document} ² ρ μ ± ‖ é 字`

const markedPaper = `format = 1
seed = 1 # chosen: any will do
[toy]
trials = 8 # stated
quota = 20 # stated: in section 2
step = 0.1
label = "a # stated" # chosen: a name
sizes = [ # chosen: two are enough
  1, 2,
]
[other] # stated
trials = 2
quota = 1
step = 0.5
sizes = []
label = ''
`

// reportedApp is the toy, with text in every place that a report shows.
func reportedApp(text string) cli.App {
	e := toy(faults{})
	loss, share := harness.Series{Method: "descent", Metric: "loss"}, harness.Series{Method: "quota", Metric: "share"}
	e.Summary = text
	e.Data = func(parameters) ([]harness.Dataset, error) {
		return []harness.Dataset{{Name: text, Fingerprint: "f00", Credit: "by " + text}}, nil
	}
	e.Figure = func(parameters) harness.Figure {
		curve := harness.Curve{Series: share, Label: text, Published: []harness.Point{{X: 2, Y: 0.25}, {X: 3, Y: 0.5}}}
		return harness.Figure{Caption: text, Panels: []harness.Panel{{Title: text, XLabel: text, YLabel: text, Curves: []harness.Curve{curve}}}}
	}
	e.Claims = func(parameters) []harness.Claim {
		return []harness.Claim{
			{Name: "ends-low", Statement: "It ends low.", Source: "control", Left: loss, Constant: 1, X: []float64{10}},
			{Name: "is-low", Statement: text, Source: text, Left: loss, Constant: 1, X: []float64{0, 10}},
			{Name: text, Statement: "[It] is half.", Source: text, Left: share, Relation: harness.AlwaysEqual, Constant: 0.5, Tolerance: 0.4},
		}
	}
	e.Targets = func(parameters) []harness.Target {
		return []harness.Target{{Paper: text, Number: text, Data: text, Claims: []string{text, "is-low"}, Ours: "is-low"}}
	}
	a := withOther(app(e))
	a.Paper = strings.Replace(markedPaper, "two are enough", text, 1)
	return a
}

// enterHostileReport enters a new folder with a report that is full of hostileLabel.
func enterHostileReport(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	a := reportedApp(hostileLabel)
	a.References = []string{hostileLabel}
	var out strings.Builder
	if a.Main(t.Context(), []string{"run", "toy", "--out", ".", "--trials", "3", "--set", "label=" + hostileLabel}, &out, &out) != 0 {
		t.Fatal(&out)
	}
	expect(t, a, "report", 0)
}

func TestReportSaysWhatWasFound(t *testing.T) {
	t.Chdir(t.TempDir())
	a := reportedApp("plain")
	expect(t, a, "report", 2, "no results for toy, other")
	expect(t, a, "run toy", 0)
	must(t, os.RemoveAll("figures"))
	expect(t, a, "report --format pdf", 2, `unknown format "pdf"`)
	expect(t, a, "report --format markdown", 0)
	if written, _ := filepath.Glob("figures/report*"); len(written) != 1 {
		t.Errorf("--format markdown wrote %v", written)
	}
	contains(t, read(t, "figures/report.md"),
		"Of the 2 from the papers, 1 held, 1 failed and 0 stayed open.", "| control | 1 | 0 | 0 |", "**Not run:** other.",
		"(95% interval) | 8 | 10 |", "(95% interval, widened for 2 x) | 8 | 0 |", "| −0.300 (worst) | −0.300 to −0.300 (range of trials) |",
		"| plain | 2 | 0.25 | 0.200 ± 0 |", "| plain | 3 | 0.5 | not measured |",
		"| seed | 1 | chosen | any will do |\n| trials | 8 | stated |  |\n| quota | 20 | stated | in section 2 |\n| step | 0.1 | unmarked |  |\n"+
			`| label | "a \# stated" | chosen | a name |`+"\n"+`| sizes | \[1, 2\] | chosen | plain |`,
		"by plain", "    lab run toy\n    lab plot toy\n")

	expect(t, a, "report", 0)
	first := snapshot(t)
	expect(t, a, "report", 0)
	for path, content := range first {
		if read(t, path) != content {
			t.Errorf("a second report changed %s", path)
		}
	}

	write(t, "paper.toml", "[toy]\nquotas = 30\n")
	expect(t, a, "report", 2, `unknown key "quotas"`)
	write(t, "paper.toml", "[toy]\nquota = 30 # chosen\n")
	expect(t, reportedApp("reworded"), "report", 0)
	contains(t, read(t, "figures/report.md"), "| quota | 20 | overridden | paper.toml has 30 (chosen) |", "lab run toy --set quota=20\n", "now makes other claims")

	page := read(t, "figures/report.html")
	edit(t, "results/toy/trials.csv", `,0\.2$`, ",0.3")
	expect(t, a, "report", 1, "toy: the stored results are damaged")
	if read(t, "figures/report.html") != page {
		t.Error("a failed report replaced the page")
	}
}

func TestReportedCommandRepeatsTheRun(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip(err)
	}
	enterHostileReport(t)
	markdown := read(t, "figures/report.md")
	contains(t, markdown, `\<script\>document.title="x"\</script\>\<img src=/x\> a"b;\$(c) it's \| %\&\_{}\\^\~\# \[z\](y)`)

	line := regexp.MustCompile(`(?m)^    lab (run .*)$`).FindStringSubmatch(markdown)[1]
	words, err := exec.CommandContext(t.Context(), shell, "-c", `printf '%s\n' `+line+" --out again").Output()
	must(t, err)
	var out strings.Builder
	if reportedApp(hostileLabel).Main(t.Context(), strings.Split(strings.TrimSpace(string(words)), "\n"), &out, &out) != 0 {
		t.Fatal(&out)
	}
	if got, want := read(t, "again/results/toy/manifest.toml"), read(t, "results/toy/manifest.toml"); got != want {
		t.Errorf("%s gave\n%s\nwant\n%s", line, got, want)
	}
}

// reportTool finds a program that a slow test needs.
func reportTool(t *testing.T, names ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("PITH_REQUIRE_TOOLS") == "1" {
		t.Fatalf("%s is not on PATH", names[0])
	}
	t.Skipf("%s is not on PATH", names[0])
	return ""
}

// enterRealReport enters a new folder with the report on the project's own
// results. It goes through the program, as the harness imports no experiment.
func enterRealReport(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"results", "figures"} {
		must(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join("..", "..", name))))
	}
	if out, err := exec.CommandContext(t.Context(), "go", "run", "../../cmd/pith", "report", "--out", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Chdir(dir)
}

func TestReportCompilesInLaTeX(t *testing.T) {
	pdflatex := reportTool(t, "pdflatex")
	compile := func(t *testing.T, key string) (log string, err error) {
		t.Helper()
		write(t, "manuscript.tex", fmt.Sprintf(`\documentclass{article}
\usepackage{array,booktabs,longtable}
\input{figures/report-numbers}
\begin{document}
\reportvalue{%s} \typeout{value=\reportvalue{%[1]s}.}
\input{figures/report-tables}
\end{document}
`, key))
		out, err := exec.CommandContext(t.Context(), pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "manuscript.tex").CombinedOutput()
		return string(out), err
	}
	sound := func(t *testing.T, key, value string) {
		t.Helper()
		log, err := compile(t, key)
		if err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		contains(t, log, "value="+value+".", "Output written")
		// A label that ended the document early would leave no entry for the last table.
		contains(t, read(t, "manuscript.aux"), ":parameters}")
		if strings.Contains(read(t, "manuscript.log"), "Missing character") {
			t.Error("a character is missing from the fonts")
		}
	}
	t.Run("real", func(t *testing.T) {
		enterRealReport(t)
		sound(t, "sparse-l2/parameter/first_step/value", "0.008")
		if strings.Contains(read(t, "figures/report-tables.tex"), "U+") {
			t.Error("a character of the project's own text has no LaTeX")
		}
	})
	t.Run("hostile", func(t *testing.T) {
		enterHostileReport(t)
		sound(t, "toy/paper/quota/share/2/mean", "0.200")
		if log, err := compile(t, "toy/absent"); err == nil || !strings.Contains(log, "No value has the key toy/absent") {
			t.Errorf("an unknown key gave %v\n%s", err, log)
		}
	})
}
