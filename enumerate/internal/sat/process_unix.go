//go:build unix

package sat

import (
	"os/exec"
	"runtime"
	"syscall"
)

// detach gives a process its own group, so that Ctrl-C reaches only the parent,
// which then ends it in order.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

// runAttached runs a program so that nothing it starts outlives the call.
func runAttached(cmd *exec.Cmd) error {
	detach(cmd)
	dieWithParent(cmd.SysProcAttr)
	// The kernel takes the parent to be the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err := cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // fails if, as is usual, the group is empty
	}
	return err
}
