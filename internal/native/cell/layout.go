package cell

import (
	"fmt"
	"reflect"
	"strings"
)

// layouts writes Go types that are stored, passed and compared as the real ones
// are. Pointers, maps, channels and funcs are all P, and a slice inside another
// type forgets its element, so no layout is recursive.
type layouts struct {
	names        map[string]string // of structs, by their text
	declarations strings.Builder
}

// of returns the type of a slot.
func (l *layouts) of(t reflect.Type) string {
	if t.Kind() == reflect.Slice {
		return "[]" + l.inner(t.Elem())
	}
	return l.inner(t)
}

// inner returns the type of a field or an element.
func (l *layouts) inner(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		return "P"
	case reflect.Slice:
		return "[]struct{}"
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.inner(t.Elem()))
	case reflect.Interface:
		if t.NumMethod() > 0 {
			return "iface"
		}
		return "any"
	case reflect.Struct:
		return l.structure(t)
	}
	return t.Kind().String()
}

func (l *layouts) structure(t reflect.Type) string {
	text := "struct{ "
	for f := range t.Fields() {
		text += fieldName(f) + " " + l.inner(f.Type) + "; "
	}
	if l.names == nil {
		l.names = map[string]string{}
	}
	if l.names[text] == "" {
		l.names[text] = fmt.Sprint("S", len(l.names))
		fmt.Fprintf(&l.declarations, "type %s = %s}\n", l.names[text], text)
	}
	return l.names[text]
}

func fieldName(f reflect.StructField) string {
	if f.Name == "_" { // == passes over it
		return "_"
	}
	return fmt.Sprint("F", f.Index[0])
}

func (l *layouts) signature(params, results []reflect.Type) string {
	each := func(types []reflect.Type) string {
		var names []string
		for _, t := range types {
			names = append(names, l.of(t))
		}
		return list(names)
	}
	return fmt.Sprintf("func(%s) (%s)", each(params), each(results))
}

// convert returns x, whose type is written from, as one written to.
func convert(x, from, to string) string {
	if from == to {
		return x
	}
	return fmt.Sprintf("cast[%s](%s)", to, x)
}

// selector returns what follows a value of type t to name its part at the given offset.
func (l *layouts) selector(t reflect.Type, offset uintptr, part reflect.Type) (string, bool) {
	if offset == 0 && l.of(t) == l.of(part) {
		return "", true
	}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Offset == offset && field.Name != "_" && l.inner(field.Type) == l.of(part) {
				return "." + fieldName(field), true
			}
		}
	}
	return "", false
}
