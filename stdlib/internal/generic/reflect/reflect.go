// Package reflect stands for the standard package of that name.
package reflect

import "reflect"

func TypeFor[T any]() reflect.Type {
	var pointer *T
	return reflect.TypeOf(pointer).Elem()
}

func TypeAssert[T any](v reflect.Value) (T, bool) {
	value, ok := v.Interface().(T)
	return value, ok
}
