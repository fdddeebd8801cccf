package support

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

func address(pointer any) unsafe.Pointer { return reflect.ValueOf(pointer).UnsafePointer() }

// word is the variable that a **T or an *atomic.Pointer[T] points to.
func word(pointer any) *unsafe.Pointer { return (*unsafe.Pointer)(address(pointer)) }

// LoadPointer copies what an *atomic.Pointer[T] holds into a **T.
func LoadPointer(cell, into any) { *word(into) = atomic.LoadPointer(word(cell)) }

// SwapPointer exchanges the contents of an *atomic.Pointer[T] and a **T.
func SwapPointer(cell, with any) { *word(with) = atomic.SwapPointer(word(cell), *word(with)) }

// CompareAndSwapPointer is the method CompareAndSwap of an *atomic.Pointer[T].
func CompareAndSwapPointer(cell, old, value any) bool {
	return atomic.CompareAndSwapPointer(word(cell), address(old), address(value))
}
