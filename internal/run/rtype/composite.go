package rtype

import (
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// A Field is a member of a struct type.
type Field struct {
	Name, PkgPath, Tag string
	Type               reflect.Type
	Embedded           bool
	// Open lets reflection call the field's methods although it is unexported.
	Open bool
}

// Struct returns a struct type. If no field is embedded or open, equal
// arguments give the same type; otherwise each call makes a new one.
func Struct(fields []Field) reflect.Type {
	plain := make([]reflect.StructField, len(fields))
	for i, f := range fields {
		plain[i] = reflect.StructField{Name: f.Name, PkgPath: f.PkgPath, Tag: reflect.StructTag(f.Tag), Type: f.Type}
	}
	t := reflect.StructOf(plain)
	if !slices.ContainsFunc(fields, func(f Field) bool { return f.Embedded || f.Open }) {
		return t
	}
	s := *(*structDescriptor)(Descriptor(t))
	s.fields = slices.Clone(s.fields)
	members := make([]string, len(fields))
	for i, f := range fields {
		s.fields[i].name = name{text: f.Name, tag: f.Tag, embedded: f.Embedded, exported: f.Open || token.IsExported(f.Name)}.encode()
		members[i] = f.Type.String()
		if !f.Embedded {
			members[i] = f.Name + " " + members[i]
		}
		if f.Tag != "" {
			members[i] += " " + strconv.Quote(f.Tag)
		}
	}
	s.rename("struct { " + strings.Join(members, "; ") + " }")
	register(unsafe.Pointer(&s))
	return FromDescriptor(unsafe.Pointer(&s))
}

// Interface returns a new interface type with at least one method.
func Interface(methods []Method) reflect.Type {
	t := interfaceDescriptor{header: *headerOf(reflect.TypeFor[error]())}
	var members []string
	for _, m := range sorted(methods) {
		t.methods = append(t.methods, interfaceEntry{m.nameOffset(), register(Descriptor(m.Type))})
		member := m.Name + strings.TrimPrefix(m.Type.String(), "func")
		if m.PkgPath != "" {
			member = m.PkgPath[strings.LastIndex(m.PkgPath, "/")+1:] + "." + member
		}
		members = append(members, member)
	}
	t.rename("interface { " + strings.Join(members, "; ") + " }")
	register(unsafe.Pointer(&t))
	return FromDescriptor(unsafe.Pointer(&t))
}

// methodTable mirrors internal/abi.ITab.
type methodTable struct {
	_, dynamic *header
	_          uint32
	first      uintptr
}

//go:linkname findTable runtime.getitab
func findTable(iface, dynamic unsafe.Pointer, mayFail bool) unsafe.Pointer

// Table returns the first word of a value of the interface type iface that
// holds the given dynamic type, or nil if that type lacks a method.
func Table(iface reflect.Type, dynamic unsafe.Pointer) unsafe.Pointer {
	if iface.NumMethod() == 0 {
		return dynamic
	}
	return findTable(Descriptor(iface), dynamic, true)
}

// PanicMissingMethod raises the runtime's error for a failed assertion to iface.
func PanicMissingMethod(iface reflect.Type, dynamic unsafe.Pointer) {
	findTable(Descriptor(iface), dynamic, false)
}

// Dynamic returns the descriptor of the type in an interface with methods,
// given the interface's first word.
func Dynamic(table unsafe.Pointer) unsafe.Pointer {
	return unsafe.Pointer((*methodTable)(table).dynamic)
}

// MethodOffset is where the first word of an interface keeps the code address of method i.
func MethodOffset(i int) uintptr { return unsafe.Offsetof(methodTable{}.first) + uintptr(i)*wordSize }

// MethodAt returns method i of a table as a func value. Its first parameter is
// the interface's data word.
func MethodAt(table unsafe.Pointer, i int) unsafe.Pointer {
	code := unsafe.Add(table, MethodOffset(i))
	if target := entryTarget(*(*uintptr)(code)); target != nil {
		return target
	}
	return code // a func value is the address of a code pointer
}
