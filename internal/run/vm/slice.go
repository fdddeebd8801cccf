package vm

import (
	"math/bits"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// MakeSlice returns the array for a new slice. Its elements have the descriptor elem, and the given size.
func MakeSlice(elem unsafe.Pointer, size uintptr, length, capacity int) unsafe.Pointer {
	tooMany := func(n int) bool {
		high, bytes := bits.Mul64(uint64(n), uint64(size))
		return n < 0 || high != 0 || bytes > 1<<48
	}
	switch {
	case tooMany(length):
		Fault("runtime error: makeslice: len out of range")
	case tooMany(capacity) || capacity < length:
		Fault("runtime error: makeslice: cap out of range")
	case uintptr(capacity)*size >= task.SmallAllocation:
		task.Reserve(int64(capacity), int64(size))
	}
	return rtype.Allocate(uintptr(capacity)*size, elem, true)
}

// Grow returns s, lengthened by n elements for which it has no room, as append would make it.
func Grow(elem unsafe.Pointer, size uintptr, s rtype.Slice, n int) rtype.Slice {
	if count := max(s.Len+n, s.Cap+s.Cap/4); uintptr(count)*size >= task.SmallAllocation {
		task.Reserve(int64(count), int64(size))
	}
	return rtype.GrowSlice(s.Data, s.Len+n, s.Cap, n, elem)
}

// AppendAll returns s with the n elements at more after it.
func AppendAll(elem unsafe.Pointer, size uintptr, s rtype.Slice, more unsafe.Pointer, n int) rtype.Slice {
	old := s.Len
	if n > s.Cap-s.Len {
		s = Grow(elem, size, s, n)
	}
	if s.Len = old + n; n > 0 {
		rtype.CopyElements(elem, size, unsafe.Add(s.Data, uintptr(old)*size), more, n)
	}
	return s
}

func (c *Code) elemOf(s ir.Slot) (elem unsafe.Pointer, size uintptr) {
	return rtype.Descriptor(c.Type(s).Elem()), c.Type(s).Elem().Size()
}

func (c *Code) slice(op *ir.Op) func(*Frame) {
	dst, x, t := op.Out[0], op.In[0], c.Type(op.In[0])
	kind, size := t.Kind(), uintptr(1)
	if kind != reflect.String {
		size = t.Elem().Size()
	}
	return func(f *Frame) {
		var s rtype.Slice
		switch kind {
		case reflect.Slice:
			s = *at[rtype.Slice](f, x)
		case reflect.String:
			text := *at[string](f, x)
			s = rtype.Slice{Data: unsafe.Pointer(unsafe.StringData(text)), Len: len(text), Cap: len(text)}
		default:
			s = rtype.Slice{Data: f.addr(x), Len: t.Len(), Cap: t.Len()}
		}
		i, j, k := f.integer(op.In[1], 0).n, f.integer(op.In[2], s.Len).n, f.integer(op.In[3], s.Cap).n
		if uint(k) > uint(s.Cap) || uint(j) > uint(k) || uint(i) > uint(j) {
			PanicSlice(c, op, i, j, k, s.Cap)
		}
		if k > i { // an empty tail must not point past the array
			s.Data = unsafe.Add(s.Data, uintptr(i)*size)
		}
		if kind == reflect.String {
			*at[string](f, dst) = unsafe.String((*byte)(s.Data), j-i)
		} else {
			*at[rtype.Slice](f, dst) = rtype.Slice{Data: s.Data, Len: j - i, Cap: k - i}
		}
	}
}

func (c *Code) makeSlice(op *ir.Op) func(*Frame) {
	elem, size := c.elemOf(op.Out[0])
	return func(f *Frame) {
		length, capacity := *at[int](f, op.In[0]), *at[int](f, op.In[1])
		*at[rtype.Slice](f, op.Out[0]) = rtype.Slice{Data: MakeSlice(elem, size, length, capacity), Len: length, Cap: capacity}
	}
}

func (c *Code) sliceOf(op *ir.Op) func(*Frame) {
	elem, size := c.elemOf(op.Out[0])
	n, move := len(op.In), rtype.MoverOf(c.Type(op.Out[0]).Elem())
	return func(f *Frame) {
		data := MakeSlice(elem, size, n, n)
		for i, e := range op.In {
			move(unsafe.Add(data, uintptr(i)*size), f.addr(e))
		}
		*at[rtype.Slice](f, op.Out[0]) = rtype.Slice{Data: data, Len: n, Cap: n}
	}
}

func (c *Code) append(op *ir.Op) func(*Frame) {
	dst, x, elements := op.Out[0], op.In[0], op.In[1:]
	elem, size := c.elemOf(x)
	move := rtype.MoverOf(c.Type(x).Elem())
	return func(f *Frame) {
		s := *at[rtype.Slice](f, x)
		old := s.Len
		if len(elements) > s.Cap-s.Len {
			s = Grow(elem, size, s, len(elements))
		}
		s.Len = old + len(elements)
		for i, e := range elements {
			move(unsafe.Add(s.Data, uintptr(old+i)*size), f.addr(e))
		}
		*at[rtype.Slice](f, dst) = s
	}
}

// A sequence is the two words with which both a slice and a string start.
type sequence struct {
	data unsafe.Pointer
	len  int
}

func (c *Code) appendAll(op *ir.Op) func(*Frame) {
	elem, size := c.elemOf(op.In[0])
	return func(f *Frame) {
		more := *at[sequence](f, op.In[1])
		*at[rtype.Slice](f, op.Out[0]) = AppendAll(elem, size, *at[rtype.Slice](f, op.In[0]), more.data, more.len)
	}
}

func (c *Code) copy(op *ir.Op) func(*Frame) {
	elem, size := c.elemOf(op.In[0])
	return func(f *Frame) {
		to, from := *at[sequence](f, op.In[0]), *at[sequence](f, op.In[1])
		*at[int](f, op.Out[0]) = rtype.CopyElements(elem, size, to.data, from.data, min(to.len, from.len))
	}
}

func (c *Code) clear(op *ir.Op) func(*Frame) {
	x := op.In[0]
	if t := c.Type(x); t.Kind() == reflect.Map {
		return func(f *Frame) { MapClear(rtype.Descriptor(t), *at[unsafe.Pointer](f, x)) }
	}
	elem, size := c.elemOf(x)
	return func(f *Frame) { rtype.ClearElements(elem, size, at[sequence](f, x).data, at[sequence](f, x).len) }
}

func arrayPointer(op *ir.Op) func(*Frame) {
	return func(f *Frame) {
		s := at[sequence](f, op.In[0])
		if s.len < op.N {
			PanicShortSlice(s.len, op.N)
		}
		*at[unsafe.Pointer](f, op.Out[0]) = s.data
	}
}

// NextRune returns the rune of text at offset, and where it ends.
func NextRune(text string, offset int) (r rune, end int) {
	r, width := utf8.DecodeRuneInString(text[offset:])
	return r, offset + width
}

func nextRune(op *ir.Op) func(*Frame) {
	r, text, offset := op.Out[0], op.In[0], op.In[1]
	return func(f *Frame) {
		*at[rune](f, r), *at[int](f, offset) = NextRune(*at[string](f, text), *at[int](f, offset))
	}
}
