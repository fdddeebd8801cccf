package rtype

import (
	"reflect"
	"unsafe"
)

// These are the runtime's own routines, which it keeps for outside users
// (go.dev/issue/67401). Each takes a type as its descriptor.

// A Slice is the layout of a slice.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// Allocate returns size bytes that hold values of type t.
//
//go:linkname Allocate runtime.mallocgc
func Allocate(size uintptr, t unsafe.Pointer, zeroed bool) unsafe.Pointer

// GrowSlice moves a slice to a larger array. The last added elements are left for the caller to set.
//
//go:linkname GrowSlice runtime.growslice
func GrowSlice(data unsafe.Pointer, newLength, oldCapacity, added int, elem unsafe.Pointer) Slice

// Move copies one value.
//
//go:linkname Move reflect.typedmemmove
//go:noescape
func Move(t, to, from unsafe.Pointer)

// Clear sets one value to zero.
//
//go:linkname Clear reflect.typedmemclr
//go:noescape
func Clear(t, p unsafe.Pointer)

//go:linkname copySlice reflect.typedslicecopy
//go:noescape
func copySlice(elem unsafe.Pointer, to, from Slice) int

// CopyElements copies n elements of the given size, and returns n.
func CopyElements(elem unsafe.Pointer, size uintptr, to, from unsafe.Pointer, n int) int {
	if (*header)(elem).pointerBytes != 0 {
		return copySlice(elem, Slice{to, n, n}, Slice{from, n, n})
	}
	copy(unsafe.Slice((*byte)(to), uintptr(n)*size), unsafe.Slice((*byte)(from), uintptr(n)*size))
	return n
}

// ClearElements sets n elements of the given size to zero.
func ClearElements(elem unsafe.Pointer, size uintptr, data unsafe.Pointer, n int) {
	if (*header)(elem).pointerBytes == 0 {
		clear(unsafe.Slice((*byte)(data), uintptr(n)*size))
		return
	}
	clear(unsafe.Slice((*unsafe.Pointer)(data), uintptr(n)*size/wordSize))
}

// TrySend sends *elem if that needs no waiting. The last argument must be true.
//
//go:linkname TrySend reflect.chansend0
//go:noescape
func TrySend(channel, elem unsafe.Pointer, _ bool) (sent bool)

// TryReceive receives into *elem if that needs no waiting. The second argument must be true.
//
//go:linkname TryReceive reflect.chanrecv
//go:noescape
func TryReceive(channel unsafe.Pointer, _ bool, elem unsafe.Pointer) (received, ok bool)

//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier uint32

// WriteBarrier is the address of a uint32 that is not zero while pointers must be stored by Go code.
func WriteBarrier() unsafe.Pointer { return unsafe.Pointer(&writeBarrier) }

// HasPointers reports whether the collector looks inside values of type t.
func HasPointers(t reflect.Type) bool { return headerOf(t).pointerBytes != 0 }

// IsPlain reports whether values of type t are equal just when their bytes are.
func IsPlain(t reflect.Type) bool { return headerOf(t).flags&flagRegular != 0 }

// Equal compares two values, and panics as == does.
func Equal(t, x, y unsafe.Pointer) bool { return (*header)(t).equal(x, y) }
