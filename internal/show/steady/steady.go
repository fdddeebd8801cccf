// Package steady lets library code read a cell's values while its goroutines run.
//
// The runtime ends the process when it finds a map being read during a write.
// A cell's own code claims a map for each operation, but fmt, encoding/json and
// our displays do not. So they are given copies, each made under a claim.
package steady

import (
	"reflect"
	"unsafe"
)

// Package task replaces these two before the program starts.
var (
	// Shared reports whether another goroutine might be writing to a map.
	Shared = func() bool { return false }
	// CopyMap copies a map, while every other use of it waits.
	CopyMap func(m reflect.Value) reflect.Value
)

// Map returns m, or a copy of it, which is safe to range over. Maps within it are not.
func Map(m reflect.Value) reflect.Value {
	if m.IsNil() || !Shared() {
		return m
	}
	return CopyMap(m)
}

// Len is v.Len. For a map it reads one word, which is safe while a goroutine writes.
//
//go:norace
func Len(v reflect.Value) int {
	if v.Kind() != reflect.Map {
		return v.Len()
	}
	m := v.UnsafePointer()
	return len(*(*map[int]int)(unsafe.Pointer(&m)))
}

// Printed returns v with a copy of each map that fmt would reach. Like fmt, it
// follows only an outermost pointer. It leaves alone each value whose type
// writesItself, unless that lies in an unexported field.
func Printed(v any, writesItself func(reflect.Type) bool) any {
	return (&copier{writesItself: writesItself}).all(v)
}

// Encoded is Printed for an encoder, which follows every pointer, and takes
// addresses to call methods.
func Encoded(v any, writesItself func(reflect.Type) bool) any {
	return (&copier{followsPointers: true, writesItself: func(t reflect.Type) bool {
		return writesItself(t) || writesItself(reflect.PointerTo(t))
	}}).all(v)
}

// JSON returns what package json can safely encode in place of v.
func JSON(v any) any {
	return Encoded(v, func(t reflect.Type) bool {
		return t.Implements(reflect.TypeFor[interface{ MarshalJSON() ([]byte, error) }]()) ||
			t.Implements(reflect.TypeFor[interface{ MarshalText() ([]byte, error) }]())
	})
}

// MaxDepth is the deepest nesting that is looked into. It is far below what
// overflows the stack in fmt.
const MaxDepth = 100_000

type copier struct {
	followsPointers bool
	writesItself    func(reflect.Type) bool
	copies          map[reference]reflect.Value // so that a cycle is copied as a cycle
}

type reference struct {
	typ    reflect.Type
	data   unsafe.Pointer
	length int
}

func (c *copier) all(v any) any {
	if v == nil || !Shared() || !mayHoldMap(reflect.TypeOf(v)) {
		return v
	}
	c.copies = map[reference]reflect.Value{}
	return c.copy(reflect.ValueOf(v), 0, true).Interface()
}

func (c *copier) copy(v reflect.Value, depth int, exported bool) reflect.Value {
	if v.Kind() == reflect.Interface && !v.IsNil() {
		v = v.Elem()
	}
	t := v.Type()
	if !mayHoldMap(t) || depth > MaxDepth || exported && c.writesItself(t) {
		return v
	}
	if k := t.Kind(); k == reflect.Struct || k == reflect.Array {
		duplicate := reflect.New(t).Elem()
		duplicate.Set(v)
		c.parts(duplicate, depth, exported)
		return duplicate
	}
	if v.IsNil() || t.Kind() == reflect.Pointer && !c.followsPointers && (depth > 0 || !IsComposite(t.Elem().Kind())) {
		return v
	}

	key := reference{typ: t, data: v.UnsafePointer()}
	if t.Kind() == reflect.Slice {
		key.length = v.Len()
	}
	if duplicate, seen := c.copies[key]; seen {
		return duplicate
	}
	switch t.Kind() {
	case reflect.Map:
		c.copies[key] = CopyMap(v)
	case reflect.Slice:
		c.copies[key] = reflect.AppendSlice(reflect.MakeSlice(t, 0, v.Len()), v)
	default:
		c.copies[key] = reflect.New(t.Elem()).Convert(t)
	}
	if duplicate := c.copies[key]; t.Kind() == reflect.Pointer {
		duplicate.Elem().Set(c.copy(v.Elem(), depth+1, exported))
	} else if mayHoldMap(t.Elem()) {
		c.parts(duplicate, depth, exported)
	}
	return c.copies[key]
}

// parts replaces each part of v, which is ours to change, by its copy.
func (c *copier) parts(v reflect.Value, depth int, exported bool) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if visible := field.IsExported() || field.Anonymous; visible || !c.followsPointers {
				value = reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem()
				value.Set(c.copy(value, depth+1, exported && (field.IsExported() || c.followsPointers)))
			}
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			if value := v.MapIndex(key); value.IsValid() { // a NaN cannot be found again
				v.SetMapIndex(key, c.copy(value, depth+1, exported))
			}
		}
	default:
		for i := range v.Len() {
			v.Index(i).Set(c.copy(v.Index(i), depth+1, exported))
		}
	}
}
