package rtype

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Versions knows which types have been replaced. A run-time type cannot gain
// a method, so a cell that adds one makes a new version with the same layout.
type Versions struct {
	// Epoch counts the calls of Set. Compiled code tests it.
	Epoch  atomic.Uint32
	latest atomic.Pointer[map[reflect.Type]reflect.Type]
}

// Set gives the latest version of each type that has more than one, the latest included.
func (v *Versions) Set(latest map[reflect.Type]reflect.Type) {
	v.latest.Store(&latest)
	v.Epoch.Add(1)
}

// Latest returns t, written with the latest versions.
func (v *Versions) Latest(t reflect.Type) reflect.Type {
	if !v.Has(t) {
		return t
	} else if latest := (*v.latest.Load())[t]; latest != nil {
		return latest
	}
	switch t.Kind() {
	case reflect.Pointer:
		return reflect.PointerTo(v.Latest(t.Elem()))
	case reflect.Slice:
		return reflect.SliceOf(v.Latest(t.Elem()))
	case reflect.Array:
		return reflect.ArrayOf(t.Len(), v.Latest(t.Elem()))
	}
	return reflect.MapOf(v.Latest(t.Key()), v.Latest(t.Elem()))
}

// Has reports whether t has more than one version.
func (v *Versions) Has(t reflect.Type) bool {
	switch latest := v.latest.Load(); {
	case latest == nil:
		return false
	case (*latest)[t] != nil:
		return true
	case t.Name() != "":
		return false
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return v.Has(t.Elem())
	case reflect.Map:
		return v.Has(t.Key()) || v.Has(t.Elem())
	}
	return false
}

// LatestDescriptor is Latest for descriptors.
func (v *Versions) LatestDescriptor(descriptor unsafe.Pointer) unsafe.Pointer {
	return Descriptor(v.Latest(FromDescriptor(descriptor)))
}
