package rtype

import (
	"fmt"
	"math/bits"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A method table holds bare code addresses, with no room for a closure. So the
// assembly has a row of identical stubs: stub i jumps to the closure targets[i].
// Being code, the row is shared by the whole process.

// An Entry is the address of a stub.
type Entry *byte

// These are as in the assembly. Stubs are aligned as functions are, which is how compiled code tells them from its own.
const entryCount, stubSize = 1 << 14, 16

var targets [entryCount]atomic.Pointer[byte]

var entries struct {
	sync.Mutex
	used     int
	released []int
}

func stubs() //nolint:unused // entered only through firstStub
func firstStub() unsafe.Pointer

// NewEntry returns code that calls the func value fn.
func NewEntry(fn reflect.Value) (Entry, error) {
	entries.Lock()
	defer entries.Unlock()
	i := entries.used
	switch {
	case i < entryCount:
		entries.used++
	case len(entries.released) > 0:
		i, entries.released = entries.released[0], entries.released[1:]
	default:
		return nil, fmt.Errorf("more than %d methods have been declared; %%reset frees them", entryCount/2)
	}
	targets[i].Store((*byte)(FuncPointer(fn)))
	return Entry(unsafe.Add(firstStub(), i*stubSize)), nil
}

// ReleaseEntry frees e, once no value of its type is left.
func ReleaseEntry(e Entry) {
	entries.Lock()
	defer entries.Unlock()
	Redirect(e, FuncPointer(reflect.ValueOf(func() { panic("method of a type that was reset") })))
	entries.released = append(entries.released, indexOf(e))
}

func indexOf(e Entry) int { return int(uintptr(unsafe.Pointer(e))-uintptr(firstStub())) / stubSize }

// Redirect makes e call another func value of the same signature.
func Redirect(e Entry, fn unsafe.Pointer) { targets[indexOf(e)].Store((*byte)(fn)) }

// entryTarget returns the func value behind a stub, or nil for other code.
func entryTarget(code uintptr) unsafe.Pointer {
	if i := (code - uintptr(firstStub())) / stubSize; i < entryCount {
		return unsafe.Pointer(targets[i].Load())
	}
	return nil
}

// Stubs describes the row to compiled code, which does as MethodAt does: stub i, at
// first + i<<shift, leads to the func value in word i of table.
func Stubs() (first uintptr, shift, count int, table unsafe.Pointer) {
	return uintptr(firstStub()), bits.TrailingZeros(stubSize), entryCount, unsafe.Pointer(&targets)
}

// FuncPointer returns the one word of the func value fn.
func FuncPointer(fn reflect.Value) unsafe.Pointer {
	boxed := fn.Interface()
	return (*Words)(unsafe.Pointer(&boxed)).Data
}
