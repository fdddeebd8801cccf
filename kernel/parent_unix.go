//go:build unix

package kernel

import (
	"errors"
	"os"
	"syscall"
)

// parentProbe returns a function that reports whether the launcher has ended.
// A wrapper script may stand between it and the kernel, so both are watched.
func parentProbe(pid int) (gone func() bool) {
	missing := func() bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
	direct := os.Getppid()
	elsewhere := direct != 1 && missing() // we are no orphan, so pid is of another container
	return func() bool { return os.Getppid() != direct || !elsewhere && missing() }
}
