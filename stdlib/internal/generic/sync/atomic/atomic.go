// Package atomic stands for sync/atomic.
package atomic

import "github.com/bezout-lab/bezout/stdlib/internal/generic/support"

// Pointer is only the receiver of these methods, which are given the standard
// Pointer. Either is one word that holds the pointer.
type Pointer[T any] struct{ _ *T }

func (x *Pointer[T]) Load() *T {
	var value *T
	support.LoadPointer(x, &value)
	return value
}

func (x *Pointer[T]) Store(value *T) { support.SwapPointer(x, &value) }

func (x *Pointer[T]) Swap(value *T) *T {
	support.SwapPointer(x, &value)
	return value
}

func (x *Pointer[T]) CompareAndSwap(old, value *T) bool {
	return support.CompareAndSwapPointer(x, old, value)
}
