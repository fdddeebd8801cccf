package session

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// shellCommand prepares a command line that stops, with its children, when ctx
// is done.
func shellCommand(ctx context.Context, line string, _ bool) *exec.Cmd {
	command := exec.CommandContext(ctx, cmp.Or(os.Getenv("COMSPEC"), "cmd.exe"))
	// cmd.exe does not undo the quoting that exec gives to arguments.
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + line + `"`}
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
	return command
}

// tie has a command's processes ended when this one ends, which closes its handle
// of their job. Once the command has ended, that holds only if they are to stay tied.
func tie(pid int) (ended func(stayTied bool)) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func(bool) {}
	}
	limit := func(flags uint32) {
		var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		info.BasicLimitInformation.LimitFlags = flags
		_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	}
	limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	if process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid)); err == nil {
		_ = windows.AssignProcessToJobObject(job, process) // it may have ended already
		_ = windows.CloseHandle(process)
	}
	return func(stayTied bool) {
		if !stayTied {
			limit(0)
			_ = windows.CloseHandle(job)
		}
	}
}

func cpuTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // a constant
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	ticks := int64(kernel.HighDateTime+user.HighDateTime)<<32 + int64(kernel.LowDateTime) + int64(user.LowDateTime)
	return time.Duration(ticks) * 100 * time.Nanosecond
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_ = process.Release()
	}
	return err == nil
}
