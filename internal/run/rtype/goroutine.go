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
	return Height(unsafe.Pointer(&here))
}

// Height is the distance of p, which is on the calling goroutine's stack, from
// the stack's base. Unlike p, it stays the same when the stack is moved.
//
//go:nosplit
//go:norace
func Height(p unsafe.Pointer) int { return int(goroutine().high - uintptr(p)) }

// AtHeight is the inverse of Height.
//
//go:nosplit
//go:norace
func AtHeight(height int) unsafe.Pointer {
	return unsafe.Add(*(*unsafe.Pointer)(unsafe.Pointer(&goroutine().high)), -height)
}

// FindInGoroutine returns the offset of the word that set stores, in the runtime's record of the calling goroutine.
// The word must follow two distinct probes: another may equal one of them by chance, as
// the stack's upper bound does when a probe lies just past the stack.
func FindInGoroutine(set func(unsafe.Pointer), first, second unsafe.Pointer) (offset uintptr, ok bool) {
	const searched = 400 // the record is larger
	follows := func(probe unsafe.Pointer) bool {
		set(probe)
		return *(*uintptr)(unsafe.Add(unsafe.Pointer(goroutine()), offset)) == uintptr(probe)
	}
	for ; offset < searched; offset += wordSize {
		if follows(first) && follows(second) {
			return offset, true
		}
	}
	return 0, false
}
