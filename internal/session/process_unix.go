//go:build unix

package session

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// shellCommand prepares a command line that stops, with its children, when ctx
// is done.
func shellCommand(ctx context.Context, line string, onTerminal bool) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	if onTerminal {
		// It must stay in our process group to read the terminal, and so gets Ctrl-C
		// from there. WaitDelay ends it if that does not.
		command.Cancel = func() error { return nil }
		return command
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func isRunning(pid int) bool { return syscall.Kill(pid, 0) != syscall.ESRCH }
