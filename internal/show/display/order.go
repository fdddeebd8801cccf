package display

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

type entry struct{ key, value reflect.Value }

// leastEntries returns the n entries of m with the least keys, in order. It
// holds no more than 2n at a time.
func leastEntries(m reflect.Value, n int) []entry {
	var least []entry
	var bound reflect.Value // once valid, no greater key is among the least
	trim := func() {
		slices.SortStableFunc(least, func(a, b entry) int { return CompareKeys(a.key, b.key) })
		least = least[:min(n, len(least))]
	}
	key := reflect.New(m.Type().Key()).Elem()
	for it := steady.Map(m).MapRange(); it.Next(); {
		key.SetIterKey(it)
		if bound.IsValid() && CompareKeys(key, bound) >= 0 {
			continue
		}
		if least = append(least, entry{it.Key(), it.Value()}); len(least) == 2*n {
			trim()
			bound = least[n-1].key
		}
	}
	trim()
	return least
}

// CompareKeys orders two map keys of one type as fmt does, but exact numbers by value.
func CompareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		x, y := a.Complex(), b.Complex()
		return cmp.Or(cmp.Compare(real(x), real(y)), cmp.Compare(imag(x), imag(y)))
	}
	switch a.Kind() {
	case reflect.String:
		return cmp.Compare(a.String(), b.String())
	case reflect.Bool:
		return compareBools(a.Bool(), b.Bool())
	case reflect.Array:
		for i := range a.Len() {
			if c := CompareKeys(a.Index(i), b.Index(i)); c != 0 {
				return c
			}
		}
		return 0
	case reflect.Struct:
		switch x := a.Interface().(type) {
		case exact.Int:
			return exact.Cmp(x, b.Interface().(exact.Int))
		case exact.Rat:
			return exact.CmpRat(x, b.Interface().(exact.Rat))
		case exact.Mod:
			y := b.Interface().(exact.Mod)
			return cmp.Or(exact.Cmp(exact.Residue(x), exact.Residue(y)), exact.Cmp(x.Modulus(), y.Modulus()))
		}
		a, b = addressable(a), addressable(b)
		for i := range a.NumField() {
			if c := CompareKeys(field(a, i), field(b, i)); c != 0 {
				return c
			}
		}
		return 0
	case reflect.Interface:
		if a.IsNil() || b.IsNil() {
			return compareBools(!a.IsNil(), !b.IsNil())
		}
		if s, t := a.Elem().Type(), b.Elem().Type(); s != t {
			return cmp.Compare(reflect.ValueOf(s).Pointer(), reflect.ValueOf(t).Pointer())
		}
		return CompareKeys(a.Elem(), b.Elem())
	default:
		return cmp.Compare(a.Pointer(), b.Pointer())
	}
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
