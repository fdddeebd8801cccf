package vm

import (
	"fmt"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// sliceHeader is the layout of a slice. A string is its first two words.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// A position is an index or a slice bound, which prints as its type would.
type position struct {
	n        int
	unsigned bool
}

func (f *Frame) position(s Slot, absent int) position {
	switch {
	case s == None:
		return position{n: absent}
	case f.slots[s].Value().CanUint():
		return position{int(f.slots[s].Value().Uint()), true}
	}
	return position{n: int(f.slots[s].Value().Int())}
}

// outOfRange words a failed bounds check as the runtime does: it leaves the
// limit out when the index is negative.
func outOfRange(index position, ifNegative, otherwise string, limit int) runtimeError {
	if index.n < 0 && !index.unsigned {
		return runtimeError("runtime error: " + fmt.Sprintf(ifNegative, index.n))
	}
	return runtimeError("runtime error: " + fmt.Sprintf(otherwise, uint(index.n), limit))
}

// Index returns an alias for x[i], where x is an array, a slice or a string.
func (b *Builder) Index(x, i Slot) Slot {
	elem := reflect.TypeFor[byte]()
	if t := b.Type(x); t.Kind() != reflect.String {
		elem = t.Elem()
	}
	dst := b.Alias(elem)
	b.statement(op(OpIndex, dst, x, i), dst, "v%d = v%d[v%d]", dst, x, i).explain = func(f *Frame) error {
		return outOfRange(f.position(i, 0), "index out of range [%d]", "index out of range [%d] with length %d", f.slots[x].Value().Len())
	}
	return dst
}

// Len sets the int dst to len(x).
func (b *Builder) Len(dst, x Slot) { b.statement(op(OpLen, dst, x), dst, "v%d = len(v%d)", dst, x) }

// Cap sets the int dst to cap(x).
func (b *Builder) Cap(dst, x Slot) { b.statement(op(OpCap, dst, x), dst, "v%d = cap(v%d)", dst, x) }

// Slice sets dst to x[low:high:limit], where x is an array, a slice or a
// string, and each bound is an int, a uint or None.
func (b *Builder) Slice(dst, x, low, high, limit Slot) {
	t := b.Type(x)
	kind, size, extent := t.Kind(), uintptr(1), "length"
	if kind != reflect.String {
		size = t.Elem().Size()
	}
	if kind == reflect.Slice {
		extent = "capacity"
	}
	bound := func(f *Frame, s Slot, absent int) int {
		if s == None {
			return absent
		}
		return *at[int](f, s)
	}
	b.supply(op(OpSlice, dst, x, low, high, limit), func(f *Frame) {
		var s sliceHeader
		switch kind {
		case reflect.Slice:
			s = *at[sliceHeader](f, x)
		case reflect.String:
			text := *at[string](f, x)
			s = sliceHeader{unsafe.Pointer(unsafe.StringData(text)), len(text), len(text)}
		default:
			s = sliceHeader{f.addr(x), t.Len(), t.Len()}
		}
		i, j, k := bound(f, low, 0), bound(f, high, s.len), bound(f, limit, s.cap)
		if uint(k) > uint(s.cap) || uint(j) > uint(k) || uint(i) > uint(j) {
			panic(badSlice(f.position(low, i), f.position(high, j), f.position(limit, k), s.cap, limit != None, extent))
		}
		if k > i { // an empty tail must not point past the array
			s.data = unsafe.Add(s.data, uintptr(i)*size)
		}
		if kind == reflect.String {
			*at[string](f, dst) = unsafe.String((*byte)(s.data), j-i)
		} else {
			*at[sliceHeader](f, dst) = sliceHeader{s.data, j - i, k - i}
		}
	})
}

func badSlice(i, j, k position, capacity int, threeIndex bool, extent string) runtimeError {
	const prefix = "slice bounds out of range "
	switch {
	case uint(k.n) > uint(capacity):
		return outOfRange(k, prefix+"[::%d]", prefix+"[::%d] with "+extent+" %d", capacity)
	case uint(j.n) > uint(k.n) && threeIndex:
		return outOfRange(j, prefix+"[:%d:]", prefix+"[:%d:%d]", k.n)
	case uint(j.n) > uint(k.n):
		return outOfRange(j, prefix+"[:%d]", prefix+"[:%d] with "+extent+" %d", k.n)
	case threeIndex:
		return outOfRange(i, prefix+"[%d::]", prefix+"[%d:%d:]", j.n)
	}
	return outOfRange(i, prefix+"[%d:]", prefix+"[%d:%d]", j.n)
}

// MakeSlice sets dst to a new slice with the given int length and capacity.
func (b *Builder) MakeSlice(dst, length, capacity Slot) {
	t := b.Type(dst)
	size := int64(t.Elem().Size())
	b.supply(op(OpMakeSlice, dst, length, capacity), func(f *Frame) {
		n, c := *at[int](f, length), *at[int](f, capacity)
		CheckMake(n, c, size)
		f.slots[dst].Value().Set(reflect.MakeSlice(t, n, c))
	})
}

// CheckMake fails unless a slice can be made of elements of the given size.
func CheckMake(length, capacity int, size int64) {
	tooMany := func(n int) bool { return n < 0 || float64(n)*float64(size) > 1<<48 }
	switch {
	case tooMany(length):
		panic(runtimeError("runtime error: makeslice: len out of range"))
	case tooMany(capacity) || capacity < length:
		panic(runtimeError("runtime error: makeslice: cap out of range"))
	}
	task.Reserve(int64(capacity), size)
}

// CheckGrowth fails unless a slice has room to grow to the given length.
func CheckGrowth(length, capacity int, size int64) {
	task.Reserve(int64(max(length, capacity+capacity/4)), size)
}

// SliceOf sets dst to a new slice of the given elements.
func (b *Builder) SliceOf(dst Slot, elements []Slot) {
	t, n := b.Type(dst), len(elements)
	size, move := t.Elem().Size(), rtype.MoverOf(t.Elem())
	b.supply(op(OpSliceOf, dst, elements...), func(f *Frame) {
		data := reflect.MakeSlice(t, n, n).UnsafePointer()
		for i, e := range elements {
			move(unsafe.Add(data, uintptr(i)*size), f.addr(e))
		}
		*at[sliceHeader](f, dst) = sliceHeader{data, n, n}
	})
}

// grown returns s with room for n more elements, as append would make it.
func grown(like rtype.Ref, s sliceHeader, n int, size uintptr) sliceHeader {
	CheckGrowth(s.len+n, s.cap, int64(size))
	like.Moved(unsafe.Pointer(&s)).Value().Grow(n)
	return s
}

// Append sets dst to append(x, elements...).
func (b *Builder) Append(dst, x Slot, elements []Slot) {
	elem := b.Type(x).Elem()
	size, move := elem.Size(), rtype.MoverOf(elem)
	b.supply(op(OpAppend, dst, append(slots(x), elements...)...), func(f *Frame) {
		s := *at[sliceHeader](f, x)
		if len(elements) > s.cap-s.len {
			s = grown(f.slots[x], s, len(elements), size)
		}
		for _, e := range elements {
			move(unsafe.Add(s.data, uintptr(s.len)*size), f.addr(e))
			s.len++
		}
		*at[sliceHeader](f, dst) = s
	})
}

// AppendAll sets dst to append(x, more...), where more is a slice or a string.
func (b *Builder) AppendAll(dst, x, more Slot) {
	size := b.Type(x).Elem().Size()
	more = b.copySource(x, more)
	b.supply(op(OpAppendAll, dst, x, more), func(f *Frame) {
		s, source := *at[sliceHeader](f, x), f.slots[more].Value()
		n := source.Len()
		if n > s.cap-s.len {
			s = grown(f.slots[x], s, n, size)
		}
		if n > 0 {
			tail := sliceHeader{unsafe.Add(s.data, uintptr(s.len)*size), n, n}
			reflect.Copy(f.slots[x].Moved(unsafe.Pointer(&tail)).Value(), source)
		}
		s.len += n
		*at[sliceHeader](f, dst) = s
	})
}

// copySource gives src the type that reflect.Copy wants for a copy into to.
func (b *Builder) copySource(to, src Slot) Slot {
	if b.Type(src).Kind() == reflect.String {
		return src
	}
	return b.View(src, b.Type(to))
}

// Copy sets the int count to copy(to, from).
func (b *Builder) Copy(count, to, from Slot) {
	from = b.copySource(to, from)
	b.supply(op(OpCopy, count, to, from), func(f *Frame) { *at[int](f, count) = reflect.Copy(f.slots[to].Value(), f.slots[from].Value()) })
}

// Clear clears the slice or map x.
func (b *Builder) Clear(x Slot) {
	if b.Type(x).Kind() == reflect.Map {
		b.clearMap(x)
		return
	}
	b.supply(op(OpClear, None, x), func(f *Frame) { f.slots[x].Value().Clear() })
}

// ArrayPointer sets dst to the address of the first n elements of the slice x.
func (b *Builder) ArrayPointer(dst, x Slot, n int) {
	b.supply(op(OpOther, dst, x), func(f *Frame) {
		s := at[sliceHeader](f, x)
		if s.len < n {
			panic(runtimeError(fmt.Sprintf(
				"runtime error: cannot convert slice with length %d to array or pointer to array with length %d", s.len, n)))
		}
		*at[unsafe.Pointer](f, dst) = s.data
	})
}

// NextRune sets r to the rune at the int offset in text, and moves the offset past it.
func (b *Builder) NextRune(r, text, offset Slot) {
	b.supply(Op{Kind: OpNextRune, Out: slots(r, offset), In: slots(text, offset)}, func(f *Frame) {
		i := at[int](f, offset)
		value, width := utf8.DecodeRuneInString((*at[string](f, text))[*i:])
		*at[rune](f, r) = value
		*i += width
	})
}
