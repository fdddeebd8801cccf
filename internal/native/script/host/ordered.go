package host

import (
	"go/token"
	"iter"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
)

// The library's functions over cmp.Ordered, for element types that may be Int.
// Each is named for its package and its original.

// CmpCompare is cmp.Compare.
func CmpCompare[T comparable](x, y T) int {
	if n, ok := any(x).(exact.Int); ok {
		return exact.Cmp(n, any(y).(exact.Int))
	}
	switch {
	case CmpLess(x, y):
		return -1
	case CmpLess(y, x):
		return 1
	}
	return 0
}

// CmpLess is cmp.Less.
func CmpLess[T comparable](x, y T) bool { return isNaN(x) && !isNaN(y) || Holds(token.LSS, x, y) }

func isNaN[T comparable](x T) bool { return x != x } //nolint:staticcheck // that is what a NaN is

// SlicesSort is slices.Sort.
func SlicesSort[S ~[]E, E comparable](x S) { slices.SortFunc(x, CmpCompare[E]) }

// SlicesIsSorted is slices.IsSorted.
func SlicesIsSorted[S ~[]E, E comparable](x S) bool { return slices.IsSortedFunc(x, CmpCompare[E]) }

// SlicesSorted is slices.Sorted.
func SlicesSorted[E comparable](seq iter.Seq[E]) []E { return slices.SortedFunc(seq, CmpCompare[E]) }

// SlicesCompare is slices.Compare.
func SlicesCompare[S ~[]E, E comparable](a, b S) int { return slices.CompareFunc(a, b, CmpCompare[E]) }

// SlicesBinarySearch is slices.BinarySearch.
func SlicesBinarySearch[S ~[]E, E comparable](x S, target E) (int, bool) {
	return slices.BinarySearchFunc(x, target, CmpCompare[E])
}

// SlicesMin is slices.Min.
func SlicesMin[S ~[]E, E comparable](x S) E { return reduce("slices.Min", x, AnyMin[E]) }

// SlicesMax is slices.Max.
func SlicesMax[S ~[]E, E comparable](x S) E { return reduce("slices.Max", x, AnyMax[E]) }

func reduce[E any](name string, x []E, pick func(E, E) E) E {
	if len(x) == 0 {
		panic(name + ": empty list")
	}
	best := x[0]
	for _, e := range x[1:] {
		best = pick(best, e)
	}
	return best
}
