//go:build unix

package script

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

var forwarded = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM}

// startWith starts cmd with more open files, whose descriptors it first tells announce.
func startWith(cmd *exec.Cmd, files []*os.File, announce func([]uintptr)) error {
	fds := make([]uintptr, len(files))
	for i := range fds {
		fds[i] = uintptr(3 + i)
	}
	announce(fds)
	cmd.ExtraFiles, cmd.SysProcAttr = files, diesWithParent()
	return cmd.Start()
}

// isFromTerminal reports whether s has a key, and this process is where keys go.
func isFromTerminal(s os.Signal) bool {
	if s != syscall.SIGINT && s != syscall.SIGQUIT {
		return false
	}
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer closeAll(tty)
	foreground, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	return err == nil && foreground == syscall.Getpgrp()
}
