// Package weak stands for the standard package of that name.
package weak

import (
	"weak"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

// Pointer is only the receiver of its method, which is given the standard Pointer. Either is one word.
type Pointer[T any] struct{ _ *byte }

func (p Pointer[T]) Value() *T {
	var strong *T
	support.Strengthen(&p, &strong)
	return strong
}

func Make[T any](ptr *T) weak.Pointer[T] {
	var p weak.Pointer[T]
	support.Weaken(ptr, &p)
	return p
}
