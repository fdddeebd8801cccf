//go:build !unix

package main

import "os"

// peakMemory is 0, for unknown.
func peakMemory(*os.ProcessState) float64 { return 0 }

// A process cannot be paused here, so it runs alongside.
func pause(*os.Process)  {}
func resume(*os.Process) {}
