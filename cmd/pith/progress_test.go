//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestATerminalShowsProgressAndCtrlCStopsTheWork(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "wide.csv", string(wideTable(6000, 120)))
	command := exec.CommandContext(t.Context(), "pith", strings.Fields("coreset wide.csv --model logistic --response y --size 2000 -o o.csv")...)
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close() //nolint:errcheck // Nothing is lost with it.
	shown, lines := false, bufio.NewScanner(terminal)
	for lines.Scan() {
		if !shown && strings.Contains(lines.Text(), "choosing rows") {
			shown = true
			_, _ = terminal.WriteString("\x03") // The exit status tells whether it arrived.
		}
	}
	_ = command.Wait() // The exit status is read below.
	if _, err := os.Stat("o.csv"); !shown || command.ProcessState.ExitCode() != 130 || err == nil {
		t.Errorf("a bar was shown: %t; %v; the output: %v", shown, command.ProcessState, err)
	}
}
