package cli_test

import (
	"testing"

	"github.com/spf13/cobra"
)

func TestAPanicIsReportedAsABug(t *testing.T) {
	a := app(toy(faults{}))
	a.Commands = []*cobra.Command{{Use: "crash", RunE: func(*cobra.Command, []string) error { panic("out of range") }}}
	expect(t, a, "crash", 1, "this is a bug", "out of range", "panic_test.go")
}
