package rtype

import (
	"reflect"
	"unsafe"
)

// HashesAsCompiled reports whether a map made at run time with keys of type t
// hashes them as compiled code does, so that compiled code can use the map.
func HashesAsCompiled(t reflect.Type) bool {
	return headerOf(t).flags&flagRegular != 0 || t.Kind() != reflect.Struct && t.Kind() != reflect.Array && t.Kind() != reflect.Interface
}

// MapFind returns the address of m[*key], or nil. The map's type has descriptor t.
//
//go:linkname MapFind reflect.mapaccess
//go:noescape
func MapFind(t, m, key unsafe.Pointer) unsafe.Pointer

// MapSet sets m[*key] to *elem.
//
//go:linkname MapSet reflect.mapassign0
//go:noescape
func MapSet(t, m, key, elem unsafe.Pointer)

// MapDelete deletes m[*key].
//
//go:linkname MapDelete reflect.mapdelete
//go:noescape
func MapDelete(t, m, key unsafe.Pointer)
