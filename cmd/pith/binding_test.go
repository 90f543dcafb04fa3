package main

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith/subset"
)

// startBinding returns the running program, with the folder that it made and some data in it.
func startBinding(t *testing.T) (program *exec.Cmd, stdin io.WriteCloser, replies *json.Decoder, folder string) {
	t.Helper()
	program = exec.CommandContext(t.Context(), "pith", bindingWord)
	stdin, errIn := program.StdinPipe()
	stdout, errOut := program.StdoutPipe()
	replies = json.NewDecoder(stdout)
	if err := errors.Join(errIn, errOut, program.Start()); err != nil || replies.Decode(&folder) != nil {
		t.Fatal("no folder: ", err)
	}
	put(t, filepath.Join(folder, "data.csv"), "x\n1\n2\n4\n8\n")
	return program, stdin, replies, folder
}

func wantGone(t *testing.T, folder string) {
	t.Helper()
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s is still there", folder)
	}
}

func TestABindingGetsItsReplyAndLeavesNothing(t *testing.T) {
	program, stdin, replies, folder := startBinding(t)
	request, _ := json.Marshal(bindingRequest{Arguments: []string{"prototypes", filepath.Join(folder, "data.csv"), "--size=2"}})
	put(t, filepath.Join(folder, "request.json"), string(request))
	var reply bindingReply
	_, err := io.WriteString(stdin, "\n")
	if err := errors.Join(err, replies.Decode(&reply), program.Wait()); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(reply.Result, ".row,.weight,x\n") || !strings.Contains(string(reply.Report), `"size":2`) {
		t.Errorf("%s and %s", reply.Result, reply.Report)
	}
	wantGone(t, folder)
}

func TestTheProgramEndsWithItsCaller(t *testing.T) {
	program, stdin, _, folder := startBinding(t)
	if err := stdin.Close(); err != nil || program.Wait() == nil || program.ProcessState.ExitCode() != exitInterrupted {
		t.Error(err, program.ProcessState)
	}
	wantGone(t, folder)
}

func TestABindingLearnsWhichColumnsAreInUse(t *testing.T) {
	program, stdin, replies, folder := startBinding(t)
	put(t, filepath.Join(folder, "request.json"),
		`{"names": ["y", "log", "x", "w", "g"], "formulas": ["Y ~ log(x) + . - log - g"], "options": {"Weights": ["4"]}}`)
	var plan subset.Plan
	_, err := io.WriteString(stdin, "\n")
	if err := errors.Join(err, replies.Decode(&plan), stdin.Close()); err != nil || program.Wait() == nil {
		t.Fatal(err, program.ProcessState)
	}
	if plan.Formulas[0] != "y ~ log(x) + x" || strings.Join(plan.Columns, " ") != "w y x x" || plan.Responses[0] != "y" {
		t.Errorf("%+v", plan)
	}
}
