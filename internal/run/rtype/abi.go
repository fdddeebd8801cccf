// Package rtype makes real Go types at run time: named, recursive, with
// unexported fields and with methods, none of which package reflect can make.
//
// A value of such a type is no different from a compiled one, so fmt, sort,
// encoding/json and type assertions treat it exactly as under the compiler.
// The price is that this package mirrors the runtime's type descriptors. Its
// tests pin every layout, and [Supported] checks them in the running binary.
package rtype

import (
	"encoding/binary"
	"hash/fnv"
	"reflect"
	"unsafe"
)

// An offset names a string, type or function in the runtime's table of those
// made at run time.
type offset int32

// header mirrors internal/abi.Type.
type header struct {
	size, pointerBytes      uintptr
	hash                    uint32
	flags                   uint8
	align, fieldAlign, kind uint8
	equal                   func(a, b unsafe.Pointer) bool
	gcData                  *byte
	text, pointerToThis     offset
}

const (
	flagUncommon  = 1 << 0
	flagExtraStar = 1 << 1
	flagNamed     = 1 << 2
	flagRegular   = 1 << 3
	flagDirect    = 1 << 5
)

// uncommon follows the descriptor of a type that has a name or methods.
type uncommon struct {
	pkgPath         offset
	count, exported uint16
	methodsAt, _    uint32
}

type methodEntry struct{ name, signature, viaInterface, direct offset }

type interfaceEntry struct{ name, signature offset }

type fieldEntry struct {
	name *byte
	_    *header
	_    uintptr // the field's offset
}

type structDescriptor struct {
	header
	pkgPath *byte
	fields  []fieldEntry
}

type interfaceDescriptor struct {
	header
	pkgPath *byte
	methods []interfaceEntry
}

const wordSize = unsafe.Sizeof(uintptr(0))

// register keeps p alive for good and returns its offset. The runtime promises
// to keep this entry point (go.dev/issue/67401).
//
//go:linkname register reflect.addReflectOff
func register(p unsafe.Pointer) offset

// Words is the layout of an interface value.
type Words struct {
	// Table is the dynamic type for an empty interface, else a method table.
	Table unsafe.Pointer
	Data  unsafe.Pointer
}

// Descriptor returns the address by which the runtime knows t.
func Descriptor(t reflect.Type) unsafe.Pointer { return (*Words)(unsafe.Pointer(&t)).Data }

// FromDescriptor is the inverse of Descriptor.
func FromDescriptor(p unsafe.Pointer) reflect.Type {
	t := reflect.TypeFor[int]()
	(*Words)(unsafe.Pointer(&t)).Data = p
	return t
}

func headerOf(t reflect.Type) *header { return (*header)(Descriptor(t)) }

// IsDirect reports whether an interface holds a value of type t itself, and
// not a pointer to it.
func IsDirect(t reflect.Type) bool { return headerOf(t).flags&flagDirect != 0 }

// name is an identifier in the runtime's encoding.
type name struct {
	text, tag, pkgPath string
	exported, embedded bool
}

func (n name) encode() *byte {
	b := []byte{0}
	add := func(s string) { b = append(binary.AppendUvarint(b, uint64(len(s))), s...) }
	add(n.text)
	if n.exported {
		b[0] |= 1 << 0
	}
	if n.tag != "" {
		b[0] |= 1 << 1
		add(n.tag)
	}
	if n.pkgPath != "" {
		b[0] |= 1 << 2
		b = binary.NativeEndian.AppendUint32(b, uint32(name{text: n.pkgPath}.offset()))
	}
	if n.embedded {
		b[0] |= 1 << 3
	}
	return &b[0]
}

func (n name) offset() offset { return register(unsafe.Pointer(n.encode())) }

// rename makes h the header of a new type that prints as text.
func (h *header) rename(text string) {
	h.flags &^= flagUncommon | flagExtraStar | flagNamed
	h.text, h.pointerToThis = name{text: text}.offset(), 0
	sum := fnv.New32a()
	sum.Write(binary.AppendVarint([]byte(text), int64(h.text)))
	h.hash = sum.Sum32()
}
