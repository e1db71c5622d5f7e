package kubetest

import "syscall"

// dieWithParent keeps a test that panics from leaving servers behind.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
