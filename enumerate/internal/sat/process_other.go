//go:build !unix

package sat

import "os/exec"

// detach does nothing on a system without process groups.
func detach(*exec.Cmd) {}

func runAttached(cmd *exec.Cmd) error { return cmd.Run() }
