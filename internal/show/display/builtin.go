package display

import (
	"fmt"
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
)

// Builtin writes x as Go's print and println do, which call no methods.
func Builtin(x any) string {
	switch v := reflect.ValueOf(x); v.Kind() {
	case reflect.Slice:
		return fmt.Sprintf("[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return fmt.Sprintf("%#x", v.Pointer())
	case reflect.Invalid:
		return "(0x0,0x0)"
	case reflect.Struct, reflect.Array:
		if exact.TypeOf(v.Type()) != nil {
			return fmt.Sprint(x)
		}
		return Format(x) // the compiler would refuse it
	case reflect.String:
		return v.String()
	default:
		return fmt.Sprint(v.Convert(basicTypes[v.Kind()]))
	}
}
