//go:build unix

package stack

// flush has nothing to do: an x86 processor sees new code by itself.
func flush([]byte) {}
