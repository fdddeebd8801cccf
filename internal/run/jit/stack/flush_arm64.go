package stack

import "unsafe"

func flushInstructions(start, end uintptr)

// flush makes the processors' instruction caches see new code.
func flush(memory []byte) {
	start := uintptr(unsafe.Pointer(&memory[0]))
	flushInstructions(start, start+uintptr(len(memory)))
}
