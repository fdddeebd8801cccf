package slices

import (
	"cmp"
	"iter"
	"sort"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

// These give Go's very permutation, as package sort has the same algorithm. Like it, they sort
// up to 12 elements by insertion; doing that here lets a short slice stay out of the heap.

func Sort[S ~[]E, E cmp.Ordered](x S) {
	if len(x) <= 12 {
		sortByInsertion(x, cmp.Less[E])
	} else {
		support.Sort(x)
	}
}

func SortFunc[S ~[]E, E any](x S, compare func(a, b E) int) {
	if len(x) <= 12 {
		sortByInsertion(x, func(a, b E) bool { return compare(a, b) < 0 })
	} else {
		sort.Slice(x, func(i, j int) bool { return compare(x[i], x[j]) < 0 })
	}
}

func SortStableFunc[S ~[]E, E any](x S, compare func(a, b E) int) {
	sort.SliceStable(x, func(i, j int) bool { return compare(x[i], x[j]) < 0 })
}

func sortByInsertion[S ~[]E, E any](x S, less func(a, b E) bool) {
	for i := 1; i < len(x); i++ {
		for j := i; j > 0 && less(x[j], x[j-1]); j-- {
			x[j], x[j-1] = x[j-1], x[j]
		}
	}
}

func IsSorted[S ~[]E, E cmp.Ordered](x S) bool { return IsSortedFunc(x, cmp.Compare[E]) }

func IsSortedFunc[S ~[]E, E any](x S, compare func(a, b E) int) bool {
	i := len(x) - 1
	for i > 0 && compare(x[i], x[i-1]) >= 0 {
		i--
	}
	return i <= 0
}

func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	values := Collect(seq)
	Sort(values)
	return values
}

func SortedFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	values := Collect(seq)
	SortFunc(values, compare)
	return values
}

func SortedStableFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	values := Collect(seq)
	SortStableFunc(values, compare)
	return values
}
