// Package support is the compiled half of the generic functions: the work that
// can be done without knowing a type parameter.
package support

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/exact"
)

// Sort is slices.Sort for a slice of any ordered type, or of Int or Rat.
func Sort(slice any) {
	v := reflect.ValueOf(slice)
	switch v.Type().Elem().Kind() {
	case reflect.Int:
		slices.Sort(view[int](v))
	case reflect.Int8:
		slices.Sort(view[int8](v))
	case reflect.Int16:
		slices.Sort(view[int16](v))
	case reflect.Int32:
		slices.Sort(view[int32](v))
	case reflect.Int64:
		slices.Sort(view[int64](v))
	case reflect.Uint, reflect.Uintptr:
		slices.Sort(view[uint](v))
	case reflect.Uint8:
		slices.Sort(view[uint8](v))
	case reflect.Uint16:
		slices.Sort(view[uint16](v))
	case reflect.Uint32:
		slices.Sort(view[uint32](v))
	case reflect.Uint64:
		slices.Sort(view[uint64](v))
	case reflect.Float32:
		slices.Sort(view[float32](v))
	case reflect.Float64:
		slices.Sort(view[float64](v))
	case reflect.String:
		slices.Sort(view[string](v))
	default:
		if v.Type().Elem() == reflect.TypeFor[exact.Rat]() {
			slices.SortFunc(view[exact.Rat](v), exact.CmpRat)
		} else {
			slices.SortFunc(view[exact.Int](v), exact.Cmp)
		}
	}
}

// view sees a slice as one of its elements' underlying type.
func view[E any](slice reflect.Value) []E {
	return unsafe.Slice((*E)(slice.UnsafePointer()), slice.Len())
}
