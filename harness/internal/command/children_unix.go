//go:build unix

package command

import (
	"os/exec"
	"syscall"
)

// endWithChildren makes stopping a command stop the processes that it started too.
func endWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
