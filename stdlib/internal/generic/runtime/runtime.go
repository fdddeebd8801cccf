// Package runtime stands for the standard package of that name.
package runtime

import (
	"runtime"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

func AddCleanup[T, S any](ptr *T, cleanup func(S), arg S) runtime.Cleanup {
	if same, ok := any(arg).(*T); ok && same == ptr {
		panic("runtime.AddCleanup: ptr is equal to arg, cleanup will never run")
	}
	return support.AddCleanup(ptr, func() { cleanup(arg) })
}
