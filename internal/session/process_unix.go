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

// tie has a command's process group killed when this process ends. Once the command
// has ended, that holds only if its background jobs are to stay tied.
func tie(pid int) (ended func(stayTied bool)) {
	// The watcher waits for the end of a pipe that only this process can write to.
	watcher := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -KILL 0")
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: pid}
	if _, err := watcher.StdinPipe(); err != nil || watcher.Start() != nil {
		return func(bool) {} // the group is empty already
	}
	gone := make(chan struct{})
	go func() {
		_ = watcher.Wait() // it always ends by a signal
		close(gone)
	}()
	return func(stayTied bool) {
		_ = watcher.Process.Kill() // it may have gone with its group
		if <-gone; stayTied {
			tie(pid) // only now can it be told whether the group has other members
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func isRunning(pid int) bool { return syscall.Kill(pid, 0) != syscall.ESRCH }
