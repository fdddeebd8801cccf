package rtype

import "unsafe"

// stackBounds is the start of the runtime's record of a goroutine; cgo relies on it too.
type stackBounds struct{ low, high uintptr }

func goroutine() *stackBounds

// GoroutineID tells the calling goroutine from every other that is alive.
func GoroutineID() uintptr { return uintptr(unsafe.Pointer(goroutine())) }

// StackBytes is how much stack the calling goroutine is using.
func StackBytes() int {
	var here byte
	return int(goroutine().high - uintptr(unsafe.Pointer(&here)))
}

// StackBytesIfOn is StackBytes without a call, if the caller is the goroutine
// with the given id. The runtime never frees its record of one.
func StackBytesIfOn(id uintptr) (used int, ok bool) {
	var here byte
	at, stack := uintptr(unsafe.Pointer(&here)), *(**stackBounds)(unsafe.Pointer(&id))
	return int(stack.high - at), stack.low <= at && at < stack.high
}
