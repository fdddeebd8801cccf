package script

import (
	"os"
	"os/exec"
	"syscall"
)

// The console sends Ctrl-C to the program itself; this process only outlives it.
var forwarded = []os.Signal{os.Interrupt}

// startWith starts cmd with more open files, whose handles it first tells announce.
func startWith(cmd *exec.Cmd, files []*os.File, announce func([]uintptr)) error {
	self, err := syscall.GetCurrentProcess()
	if err != nil {
		return err
	}
	handles, fds := make([]syscall.Handle, len(files)), make([]uintptr, len(files))
	for i, f := range files {
		if err := syscall.DuplicateHandle(self, syscall.Handle(f.Fd()), self, &handles[i], 0, true, syscall.DUPLICATE_SAME_ACCESS); err != nil {
			return err
		}
		defer func() { _ = syscall.CloseHandle(handles[i]) }() // the program has its own by then
		fds[i] = uintptr(handles[i])
	}
	announce(fds)
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return cmd.Start()
}

func isFromTerminal(os.Signal) bool { return true }
