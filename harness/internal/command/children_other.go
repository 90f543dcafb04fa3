//go:build !unix

package command

import "os/exec"

// endWithChildren does nothing where there are no process groups.
func endWithChildren(*exec.Cmd) {}
