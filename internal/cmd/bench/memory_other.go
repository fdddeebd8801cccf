//go:build !unix

package main

import "os"

// peakMemory is 0, for unknown.
func peakMemory(*os.ProcessState) float64 { return 0 }
