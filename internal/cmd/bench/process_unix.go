//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory is the most bytes that the process had resident.
func peakMemory(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return 1024 * peak
}

func pause(p *os.Process)  { _ = p.Signal(syscall.SIGSTOP) } // it may have ended
func resume(p *os.Process) { _ = p.Signal(syscall.SIGCONT) }
