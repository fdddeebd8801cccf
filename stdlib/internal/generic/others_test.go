package generic_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	ourerrors "github.com/bezout-lab/bezout/stdlib/internal/generic/errors"
	ouriter "github.com/bezout-lab/bezout/stdlib/internal/generic/iter"
	ourmaps "github.com/bezout-lab/bezout/stdlib/internal/generic/maps"
	ourrand "github.com/bezout-lab/bezout/stdlib/internal/generic/math/rand/v2"
	ourreflect "github.com/bezout-lab/bezout/stdlib/internal/generic/reflect"
	oursort "github.com/bezout-lab/bezout/stdlib/internal/generic/sort"
	oursync "github.com/bezout-lab/bezout/stdlib/internal/generic/sync"
	ouratomic "github.com/bezout-lab/bezout/stdlib/internal/generic/sync/atomic"
)

type (
	table   map[int]float64
	entries = iter.Seq2[int, float64]
)

func tableOf(s floats) table {
	if s == nil {
		return nil
	}
	return maps.Collect(slices.All(s))
}

func TestSearch(t *testing.T) {
	pair(t, "Search", oursort.Search, sort.Search, func(f func(int, func(int) bool) int, c trial) any {
		var asked []int
		found := f([]int{c.i, math.MaxInt}[c.j&1], func(i int) bool { asked = append(asked, i); return i%7 > 2 || i >= c.j })
		return both(found, asked)
	})
}

func TestMaps(t *testing.T) {
	pair(t, "All", ourmaps.All[table], maps.All, func(f func(table) entries, c trial) any {
		return both(maps.Collect(f(tableOf(c.s))), len(take2(c.i, f(tableOf(c.s)))))
	})
	pair(t, "Keys", ourmaps.Keys[table], maps.Keys, func(f func(table) iter.Seq[int], c trial) any {
		return both(slices.Sorted(f(tableOf(c.s))), len(take(c.i, f(tableOf(c.s)))))
	})
	pair(t, "Values", ourmaps.Values[table], maps.Values, func(f func(table) values, c trial) any {
		return both(slices.Sorted(slices.Values(take(-1, f(tableOf(c.s))))), len(take(c.i, f(tableOf(c.s)))))
	})
	pair(t, "Collect", ourmaps.Collect[int, float64], maps.Collect, func(f func(entries) map[int]float64, c trial) any {
		return fmt.Sprintf("%#v", f(slices.All(c.s)))
	})
	pair(t, "Clone", ourmaps.Clone[table], maps.Clone, func(f func(table) table, c trial) any {
		m := tableOf(c.s)
		clone := f(m)
		clear(m)
		return fmt.Sprintf("%#v", clone)
	})
	pair(t, "Insert", ourmaps.Insert[table], maps.Insert, func(f func(table, entries), c trial) any {
		m := tableOf(c.s)
		f(m, slices.All(c.v))
		return m
	})
	pair(t, "Copy", ourmaps.Copy[table, table], maps.Copy, func(f func(dst, src table), c trial) any {
		m := tableOf(c.s)
		f(m, tableOf(c.v))
		return m
	})
	pair(t, "DeleteFunc", ourmaps.DeleteFunc[table], maps.DeleteFunc, func(f func(table, func(int, float64) bool), c trial) any {
		m := tableOf(c.s)
		f(m, func(k int, v float64) bool { return k == c.i || isLarge(v) })
		return m
	})
	pair(t, "Equal", ourmaps.Equal[table, table], maps.Equal, func(f func(a, b table) bool, c trial) any { return f(tableOf(c.s), tableOf(c.v)) })
	pair(t, "EqualFunc", ourmaps.EqualFunc[table, table], maps.EqualFunc, func(f func(table, table, equaler) bool, c trial) any {
		return f(tableOf(c.s), tableOf(c.v), sameFloor)
	})
}

// logged yields s, panics at a value of 4, and logs what happens.
func logged(s floats, log *[]any) entries {
	return func(yield func(int, float64) bool) {
		defer func() { *log = append(*log, "end") }()
		for i, e := range s {
			if e == 4 {
				panic("four")
			}
			if *log = append(*log, "yield"); !yield(i, e) {
				return
			}
		}
	}
}

func TestPull(t *testing.T) {
	drive := func(c trial, log *[]any, next func() any, stop func()) any {
		defer stop()
		for i := range c.i + 2 {
			if *log = append(*log, next()); i == c.j {
				stop()
			}
		}
		return fmt.Sprint(*log)
	}
	pair(t, "Pull", ouriter.Pull[float64], iter.Pull, func(f func(values) (func() (float64, bool), func()), c trial) any {
		var log []any
		next, stop := f(func(yield predicate) { logged(c.s, &log)(func(_ int, e float64) bool { return yield(e) }) })
		return drive(c, &log, func() any { return both(next()) }, stop)
	})
	pair(t, "Pull2", ouriter.Pull2[int, float64], iter.Pull2, func(f func(entries) (func() (int, float64, bool), func()), c trial) any {
		var log []any
		next, stop := f(logged(c.s, &log))
		return drive(c, &log, func() any { return fmt.Sprint(next()) }, stop)
	})
}

func TestOnce(t *testing.T) {
	pair(t, "OnceValue", oursync.OnceValue[float64], sync.OnceValue, func(f func(func() float64) func() float64, c trial) any {
		get := f(func() float64 { c.s[0]++; return c.s[0] })
		return both(get(), get())
	})
	pair(t, "OnceValues", oursync.OnceValues[int, float64], sync.OnceValues, func(f func(func() (int, float64)) func() (int, float64), c trial) any {
		get := f(func() (int, float64) { c.s[0]++; return c.i, c.s[0] })
		return both(both(get()), both(get()))
	})
}

func TestAsType(t *testing.T) {
	cause := &fs.PathError{Err: io.EOF}
	for _, err := range []error{nil, io.EOF, cause, fmt.Errorf("%w", cause), errors.Join(io.EOF, cause)} {
		if got, want := both(ourerrors.AsType[*fs.PathError](err)), both(errors.AsType[*fs.PathError](err)); got != want {
			t.Errorf("%v: got %v, want %v", err, got, want)
		}
	}
}

func TestReflect(t *testing.T) {
	if ourreflect.TypeFor[error]() != reflect.TypeFor[error]() || ourreflect.TypeFor[floats]() != reflect.TypeFor[floats]() {
		t.Error("TypeFor is wrong")
	}
	for _, v := range []reflect.Value{reflect.ValueOf(1), reflect.ValueOf(io.EOF), reflect.ValueOf([]any{2}).Index(0), reflect.ValueOf([]any{nil}).Index(0)} {
		got := both(both(ourreflect.TypeAssert[int](v)), both(ourreflect.TypeAssert[error](v)))
		if want := both(both(reflect.TypeAssert[int](v)), both(reflect.TypeAssert[error](v))); got != want {
			t.Errorf("%v: got %v, want %v", v, got, want)
		}
	}
}

func TestN(t *testing.T) {
	seen := map[time.Duration]bool{}
	for range 1000 {
		seen[ourrand.N(time.Duration(3))] = true
	}
	if got := slices.Sorted(maps.Keys(seen)); !slices.Equal(got, []time.Duration{0, 1, 2}) {
		t.Errorf("N(3) gave %v", got)
	}
	if got := outcome(0, func(trial) any { return ourrand.N(0) }); got != "panic: invalid argument to N" {
		t.Error(got)
	}
}

func TestAtomicPointer(t *testing.T) {
	var original atomic.Pointer[int]
	p := (*ouratomic.Pointer[int])(unsafe.Pointer(&original))
	a, b := new(1), new(2)
	if p.Store(a); original.Load() != a || p.Swap(b) != a || p.CompareAndSwap(a, nil) || p.Load() != b {
		t.Error("lost track of the pointer")
	}
	if !p.CompareAndSwap(b, nil) || original.Load() != nil {
		t.Error("CompareAndSwap did not swap")
	}
}
