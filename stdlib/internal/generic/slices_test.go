package generic_test

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/internal/exact"
	ourcmp "github.com/bezout-lab/bezout/stdlib/internal/generic/cmp"
	ours "github.com/bezout-lab/bezout/stdlib/internal/generic/slices"
	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

type floats []float64

// A trial is the arguments for one call. v may be part of s.
type trial struct {
	s, v floats
	i, j int
	e    float64
}

func newTrial(seed int64) trial {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	element := func() float64 {
		if r.IntN(20) == 0 {
			return []float64{math.NaN(), math.Copysign(0, -1)}[r.IntN(2)]
		}
		return float64(r.IntN(9)) / 2
	}
	slice := func(most int) floats {
		if r.IntN(12) == 0 {
			return nil
		}
		s := make(floats, r.IntN(most))
		for i := range s {
			s[i] = element()
		}
		return s[:r.IntN(len(s)+1)]
	}
	c := trial{s: slice([]int{4, 12, 90}[r.IntN(3)]), v: slice(8), e: element()}
	c.i, c.j = r.IntN(len(c.s)+3)-1, r.IntN(len(c.s)+3)-1
	if r.IntN(3) == 0 {
		end := r.IntN(len(c.s) + 1)
		c.v = c.s[r.IntN(end+1):end]
	}
	return c
}

// outcome describes a call's results or panic, and what it left of s.
func outcome(seed int64, call func(trial) any) (text string) {
	c := newTrial(seed)
	defer func() {
		if v := recover(); v != nil {
			text = fmt.Sprint("panic: ", v)
		}
	}()
	result := call(c)
	if s, ok := result.(floats); ok {
		result = fmt.Sprint(s, s == nil, s[len(s):cap(s)])
	}
	return fmt.Sprint(result, c.s[:cap(c.s)])
}

func byFloor(a, b float64) int    { return cmp.Compare(math.Floor(a), math.Floor(b)) }
func sameFloor(a, b float64) bool { return byFloor(a, b) == 0 }
func isLarge(e float64) bool      { return e > 2.5 }
func both[A, B any](a A, b B) any { return fmt.Sprint(a, b) }

func take[V any](n int, seq iter.Seq[V]) (taken []string) {
	for v := range seq {
		if taken = append(taken, fmt.Sprint(v)); len(taken) == n {
			break
		}
	}
	return taken
}

func take2[K, V any](n int, seq iter.Seq2[K, V]) []string {
	return take(n, func(yield func(any) bool) { seq(func(k K, v V) bool { return yield(both(k, v)) }) })
}

// pair makes a test of our function against the original.
func pair[F any](t *testing.T, name string, ours, original F, call func(F, trial) any) {
	t.Helper()
	for seed := range int64(1500) {
		got := outcome(seed, func(c trial) any { return call(ours, c) })
		want := outcome(seed, func(c trial) any { return call(original, c) })
		if got != want {
			t.Errorf("%s of %+v:\n got %s\nwant %s", name, newTrial(seed), got, want)
			return
		}
	}
}

type (
	comparer  = func(a, b float64) int
	equaler   = func(a, b float64) bool
	predicate = func(float64) bool
	values    = iter.Seq[float64]
)

func TestSlicesSearch(t *testing.T) {
	pair(t, "Index", ours.Index[floats], slices.Index, func(f func(floats, float64) int, c trial) any { return f(c.s, c.e) })
	pair(t, "IndexFunc", ours.IndexFunc[floats], slices.IndexFunc, func(f func(floats, predicate) int, c trial) any { return f(c.s, isLarge) })
	pair(t, "Contains", ours.Contains[floats], slices.Contains, func(f func(floats, float64) bool, c trial) any { return f(c.s, c.e) })
	pair(t, "ContainsFunc", ours.ContainsFunc[floats], slices.ContainsFunc, func(f func(floats, predicate) bool, c trial) any { return f(c.s, isLarge) })
	pair(t, "Equal", ours.Equal[floats], slices.Equal, func(f func(a, b floats) bool, c trial) any { return f(c.s, c.v) })
	pair(t, "EqualFunc", ours.EqualFunc[floats, floats], slices.EqualFunc, func(f func(floats, floats, equaler) bool, c trial) any { return f(c.s, c.v, sameFloor) })
	pair(t, "Compare", ours.Compare[floats], slices.Compare, func(f func(a, b floats) int, c trial) any { return f(c.s, c.v) })
	pair(t, "CompareFunc", ours.CompareFunc[floats, floats], slices.CompareFunc, func(f func(floats, floats, comparer) int, c trial) any { return f(c.s, c.v, byFloor) })
	extreme := func(f func(floats) float64, c trial) any { return f(c.s) }
	pair(t, "Min", ours.Min[floats], slices.Min, extreme)
	pair(t, "Max", ours.Max[floats], slices.Max, extreme)
	extremeFunc := func(f func(floats, comparer) float64, c trial) any { return f(c.s, byFloor) }
	pair(t, "MinFunc", ours.MinFunc[floats], slices.MinFunc, extremeFunc)
	pair(t, "MaxFunc", ours.MaxFunc[floats], slices.MaxFunc, extremeFunc)
	pair(t, "BinarySearch", ours.BinarySearch[floats], slices.BinarySearch, func(f func(floats, float64) (int, bool), c trial) any {
		unsorted := both(f(c.s, c.e))
		slices.Sort(c.s)
		return both(unsorted, both(f(c.s, c.e)))
	})
	pair(t, "BinarySearchFunc", ours.BinarySearchFunc[floats, float64, float64], slices.BinarySearchFunc,
		func(f func(floats, float64, comparer) (int, bool), c trial) any { return both(f(c.s, c.e, byFloor)) })
}

func TestSlicesEdit(t *testing.T) {
	whole := func(f func(floats) floats, c trial) any { return f(c.s) }
	pair(t, "Clone", ours.Clone[floats], slices.Clone, whole)
	pair(t, "Clip", ours.Clip[floats], slices.Clip, whole)
	pair(t, "Compact", ours.Compact[floats], slices.Compact, whole)
	counted := func(f func(floats, int) floats, c trial) any { return f(c.s, c.i) }
	pair(t, "Grow", ours.Grow[floats], slices.Grow, counted)
	pair(t, "Repeat", ours.Repeat[floats], slices.Repeat, func(f func(floats, int) floats, c trial) any { return f(c.v, c.i) })
	pair(t, "Repeat", ours.Repeat[floats], slices.Repeat, func(f func(floats, int) floats, c trial) any { return f(floats{1, 2}, math.MaxInt) })
	pair(t, "Concat", ours.Concat[floats], slices.Concat, func(f func(...floats) floats, c trial) any { return f(c.s, nil, c.v) })
	pair(t, "Reverse", ours.Reverse[floats], slices.Reverse, func(f func(floats), c trial) any { f(c.s); return nil })
	pair(t, "Insert", ours.Insert[floats], slices.Insert, func(f func(floats, int, ...float64) floats, c trial) any { return f(c.s, c.i, c.v...) })
	pair(t, "Replace", ours.Replace[floats], slices.Replace, func(f func(floats, int, int, ...float64) floats, c trial) any { return f(c.s, c.i, c.j, c.v...) })
	pair(t, "Delete", ours.Delete[floats], slices.Delete, func(f func(floats, int, int) floats, c trial) any { return f(c.s, c.i, c.j) })
	pair(t, "DeleteFunc", ours.DeleteFunc[floats], slices.DeleteFunc, func(f func(floats, predicate) floats, c trial) any { return f(c.s, isLarge) })
	pair(t, "CompactFunc", ours.CompactFunc[floats], slices.CompactFunc, func(f func(floats, equaler) floats, c trial) any {
		return f(c.s, func(a, b float64) bool { return a-b < 1 })
	})
}

func TestSlicesSort(t *testing.T) {
	pair(t, "Sort", ours.Sort[floats], slices.Sort, func(f func(floats), c trial) any { f(c.s); return nil })
	inPlace := func(f func(floats, comparer), c trial) any { f(c.s, byFloor); return nil }
	pair(t, "SortFunc", ours.SortFunc[floats], slices.SortFunc, inPlace)
	pair(t, "SortStableFunc", ours.SortStableFunc[floats], slices.SortStableFunc, inPlace)
	pair(t, "IsSorted", ours.IsSorted[floats], slices.IsSorted, func(f func(floats) bool, c trial) any { return f(c.s) })
	pair(t, "IsSortedFunc", ours.IsSortedFunc[floats], slices.IsSortedFunc, func(f func(floats, comparer) bool, c trial) any { return f(c.s, byFloor) })
	pair(t, "Sorted", ours.Sorted[float64], slices.Sorted, func(f func(values) []float64, c trial) any { return floats(f(slices.Values(c.s))) })
	collected := func(f func(values, comparer) []float64, c trial) any { return floats(f(slices.Values(c.s), byFloor)) }
	pair(t, "SortedFunc", ours.SortedFunc[float64], slices.SortedFunc, collected)
	pair(t, "SortedStableFunc", ours.SortedStableFunc[float64], slices.SortedStableFunc, collected)
}

func sortsAs[E int8 | int16 | int32 | int64 | int | uint8 | uint16 | uint32 | uint64 | uint | uintptr | float32](t *testing.T) {
	minusOne := -1
	s := []E{3, E(minusOne), 0, 100, 2}
	if ours.Sort(s); !slices.IsSorted(s) {
		t.Errorf("%T sorts as %[1]v", s)
	}
}

func TestSortOfEachKind(t *testing.T) {
	for _, test := range []func(*testing.T){
		sortsAs[int8], sortsAs[int16], sortsAs[int32], sortsAs[int64], sortsAs[int], sortsAs[uint8],
		sortsAs[uint16], sortsAs[uint32], sortsAs[uint64], sortsAs[uint], sortsAs[uintptr], sortsAs[float32],
	} {
		test(t)
	}
	type word string
	type ints []exact.Int
	words, numbers := []word{"b", "", "a"}, ints{exact.FromFloat(1e20), exact.FromInt(1), exact.FromFloat(-1e20)}
	ours.Sort(words)
	support.Sort(numbers)
	if got := fmt.Sprint(words, numbers); got != "[ a b] [-100000000000000000000 1 100000000000000000000]" {
		t.Error(got)
	}
}

func TestSlicesIterators(t *testing.T) {
	indexed := func(f func(floats) iter.Seq2[int, float64], c trial) any { return take2(c.i, f(c.s)) }
	pair(t, "All", ours.All[floats], slices.All, indexed)
	pair(t, "Backward", ours.Backward[floats], slices.Backward, indexed)
	pair(t, "Values", ours.Values[floats], slices.Values, func(f func(floats) values, c trial) any { return take(c.i, f(c.s)) })
	pair(t, "Chunk", ours.Chunk[floats], slices.Chunk, func(f func(floats, int) iter.Seq[floats], c trial) any {
		chunks := f(c.s, c.j)
		for chunk := range chunks {
			_ = append(chunk, -1) // must not reach the next chunk
		}
		return take(c.i, chunks)
	})
	pair(t, "AppendSeq", ours.AppendSeq[floats], slices.AppendSeq, func(f func(floats, values) floats, c trial) any { return f(c.s, slices.Values(c.v)) })
	pair(t, "Collect", ours.Collect[float64], slices.Collect, func(f func(values) []float64, c trial) any { return floats(f(slices.Values(c.s))) })
}

func TestCmp(t *testing.T) {
	pair(t, "Less", ourcmp.Less[float64], cmp.Less, func(f equaler, c trial) any { return both(f(c.e, c.s[0]), f(c.e, c.e)) })
	pair(t, "Compare", ourcmp.Compare[float64], cmp.Compare, func(f comparer, c trial) any { return both(f(c.e, c.s[0]), f(c.e, c.e)) })
	pair(t, "Or", ourcmp.Or[float64], cmp.Or, func(f func(...float64) float64, c trial) any { return f(c.v...) })
}
