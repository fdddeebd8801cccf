package printable

import (
	"fmt"
	"reflect"
	"unsafe"
)

// A revealed value prints as fmt prints it, but with each Int as its number.
type revealed struct {
	v           reflect.Value
	isOutermost bool
}

func (r revealed) Format(s fmt.State, verb rune) {
	write := func(text string) { _, _ = fmt.Fprint(s, text) } // fmt's buffer cannot fail
	format := func(v any) { _, _ = fmt.Fprintf(s, fmt.FormatString(s, verb), v) }
	list := func(opening, closing string, count int, item func(int) reflect.Value) {
		write(opening)
		for i := range count {
			if i > 0 {
				write(" ")
			}
			format(revealed{v: item(i)})
		}
		write(closing)
	}

	switch v, kind := r.v, r.v.Kind(); {
	case kind == reflect.Interface && !v.IsNil():
		format(revealed{v: v.Elem()})
	case v.Type() == intType || formatsItself(v):
		format(exported(v).Interface())
	case kind == reflect.Pointer && r.isOutermost:
		write("&")
		format(revealed{v: v.Elem()})
	case kind == reflect.Pointer:
		format(v.UnsafePointer())
	case kind == reflect.Struct:
		list("{", "}", v.NumField(), func(i int) reflect.Value {
			if verb == 'v' && s.Flag('+') {
				write(v.Type().Field(i).Name + ":")
			}
			return v.Field(i)
		})
	case kind == reflect.Map: // fmt knows how to sort one
		mirror := reflect.MakeMap(reflect.MapOf(v.Type().Key(), reflect.TypeFor[any]()))
		for key, value := range v.Seq2() {
			mirror.SetMapIndex(exported(key), reflect.ValueOf(revealed{v: value}))
		}
		format(mirror.Interface())
	case isComposite(kind) && v.Type().Elem().Kind() != reflect.Uint8:
		list("[", "]", v.Len(), v.Index)
	default:
		format(v)
	}
}

// exported lifts the restriction on a value that came from an unexported field.
func exported(v reflect.Value) reflect.Value {
	const readOnly = 3 << 5 // reflect's flagRO
	(*struct {
		_, _  unsafe.Pointer
		flags uintptr
	})(unsafe.Pointer(&v)).flags &^= readOnly
	return v
}
