package rtype

import (
	"reflect"
	"unsafe"
)

// A Ref is an addressable reflect.Value whose address can be read and changed
// at no cost. It mirrors reflect.Value.
type Ref struct {
	typ  *header
	Addr unsafe.Pointer
	flag uintptr
}

const flagIndirect, flagAddressable = 1 << 7, 1 << 8

// At returns a reference to the value of type t at addr.
func At(t reflect.Type, addr unsafe.Pointer) Ref {
	return Ref{headerOf(t), addr, uintptr(t.Kind()) | flagIndirect | flagAddressable}
}

// Value returns r as reflect knows it.
func (r Ref) Value() reflect.Value { return *(*reflect.Value)(unsafe.Pointer(&r)) }

// Moved returns a reference of r's type to addr.
func (r Ref) Moved(addr unsafe.Pointer) Ref {
	r.Addr = addr
	return r
}

// New allocates a zero value of r's type.
func (r Ref) New() unsafe.Pointer { return allocateValue(r.typ) }

//go:linkname allocateValue reflect.unsafe_New
func allocateValue(t *header) unsafe.Pointer

// A Mover copies a value of one type.
type Mover func(to, from unsafe.Pointer)

// MoverOf returns the Mover for t.
func MoverOf(t reflect.Type) Mover {
	h := headerOf(t)
	switch {
	case t.Kind() == reflect.String:
		return move[string]
	case t.Kind() == reflect.Slice:
		return move[[]byte]
	case h.size == wordSize && h.pointerBytes != 0:
		return move[unsafe.Pointer]
	case h.size == wordSize && uintptr(h.align) == wordSize:
		return move[uintptr]
	case h.size == 1:
		return move[byte]
	}
	return func(to, from unsafe.Pointer) { Move(unsafe.Pointer(h), to, from) }
}

func move[T any](to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) }
