// Package unique stands for the standard package of that name.
package unique

import (
	"unique"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

// Handle is only the receiver of its method, which is given the standard Handle.
// Either is one word that points to the value.
type Handle[T comparable] struct{ value *T }

func (h Handle[T]) Value() T { return *h.value }

func Make[T comparable](value T) unique.Handle[T] {
	var handle unique.Handle[T]
	support.Intern(&value, &handle)
	return handle
}
