package sat

import "syscall"

// dieWithParent covers the case that the worker itself is killed.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
