package printable

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

// A revealed value prints as fmt prints it, but treats each exact number as a number.
type revealed struct {
	v reflect.Value
	style
	isOutermost bool
}

func (r revealed) Format(s fmt.State, verb rune) {
	write := func(text string) { _, _ = fmt.Fprint(s, text) } // fmt's buffer cannot fail
	format := func(v any) { _, _ = fmt.Fprintf(s, fmt.FormatString(s, verb), v) }
	part := func(v reflect.Value) { revealed{v: v, style: r.style}.Format(s, verb) }
	list := func(opening, closing string, count int, item func(int)) {
		write(opening)
		for i := range count {
			if i > 0 {
				write(" ")
			}
			item(i)
		}
		write(closing)
	}

	switch v, kind := r.v, r.v.Kind(); {
	case kind == reflect.Interface && !v.IsNil():
		part(v.Elem())
	case exact.TypeOf(v.Type()) != nil || v.CanInterface() && r.callsMethod(v.Type()):
		format(exported(v).Interface())
	case kind == reflect.Pointer && r.isOutermost:
		write("&")
		part(v.Elem())
	case kind == reflect.Pointer:
		format(v.UnsafePointer())
	case kind == reflect.Struct:
		list("{", "}", v.NumField(), func(i int) {
			if verb == 'v' && s.Flag('+') {
				write(v.Type().Field(i).Name + ":")
			}
			part(v.Field(i))
		})
	case kind == reflect.Map:
		var entries [][2]reflect.Value
		for key, value := range v.Seq2() {
			entries = append(entries, [2]reflect.Value{key, value})
		}
		slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return display.CompareKeys(exported(a[0]), exported(b[0])) })
		list("map[", "]", len(entries), func(i int) {
			part(entries[i][0])
			write(":")
			part(entries[i][1])
		})
	case steady.IsComposite(kind) && v.Type().Elem().Kind() != reflect.Uint8:
		list("[", "]", v.Len(), func(i int) { part(v.Index(i)) })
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
