package main

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/pith/pith/harness/cli"
	"github.com/pith/pith/internal/terminal"
	"github.com/pith/pith/subset"
)

// option matches a library's name for an option, or else quoted text, which is the user's own.
var option = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\[(?:[A-Z][a-z]+)+\]`)

// spell writes each [OptionName] in a message as the flag --option-name.
func spell(text string) string {
	return option.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		flag := "-"
		for _, letter := range strings.Trim(match, "[]") {
			if unicode.IsUpper(letter) {
				flag += "-"
			}
			flag += string(unicode.ToLower(letter))
		}
		return flag
	})
}

// runE makes a command speak in flags, and treats any error as bad usage or
// input unless the run itself failed.
func runE(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		defer collectOften()()
		err := run(cmd, args)
		if err == nil {
			return nil
		}
		spelt := errors.New(spell(err.Error()))
		if errors.Is(err, subset.ErrFailed) {
			return spelt
		}
		return cli.Usage(spelt)
	}
}

// collectOften keeps garbage from growing as large as the data before it is collected.
func collectOften() (restore func()) {
	previous := debug.SetGCPercent(20)
	// The collector counts this unused block as data, so it does not run without pause on a small table.
	ballast := make([]byte, 64<<20)
	return func() {
		runtime.KeepAlive(ballast)
		debug.SetGCPercent(previous)
	}
}

// watch returns a bar for a command's work, and the functions through which a spec tells of
// warnings and of progress. The last is nil where there is no one to watch.
func watch(cmd *cobra.Command) (bar *terminal.Bar, warn func(subset.Warning), report func(subset.Progress)) {
	bar = terminal.NewBar(cmd.ErrOrStderr())
	warn = func(w subset.Warning) {
		bar.Hide()
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", spell(w.Text))
	}
	if terminal.Is(cmd.ErrOrStderr()) {
		report = func(at subset.Progress) { bar.Report(at.Stage, at.Done) }
	}
	return bar, warn, report
}
