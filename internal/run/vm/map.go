package vm

import (
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// These functions take the descriptor t of a map's type and the map's word m.
// Each claims the map, so that a race on it ends the cell and not the process.

// MakeMap returns a new map with room for hint entries. If last is not nil, it holds the
// map that the caller made before, if any, which is no longer in use.
func MakeMap(t unsafe.Pointer, hint int, last *unsafe.Pointer) unsafe.Pointer {
	if last != nil {
		if *last == nil || !rtype.EmptyIfSmall(t, *last) {
			*last = MakeMap(t, hint, nil)
		}
		return *last
	}
	if hint > 0 { // a hint is only a hint, so one that would not fit in memory is cut down
		table := rtype.FromDescriptor(t)
		hint = min(hint, 4*task.SmallAllocation/int(table.Key().Size()+table.Elem().Size()+1))
	}
	return rtype.MakeMap(t, max(hint, 0), nil)
}

// MapFind returns the address of m[*key], or nil.
func MapFind(t, m, key unsafe.Pointer) unsafe.Pointer {
	defer task.ClaimMap(m, task.Reading).Release(task.Reading)
	return rtype.MapFind(t, m, key)
}

// MapFindWord looks up a key of eight plain bytes. If that is missing, elem points to a zero.
func MapFindWord(t, m unsafe.Pointer, key uint64) (elem unsafe.Pointer, found bool) {
	claim := task.ClaimMap(m, task.Reading)
	elem, found = rtype.MapFindWord(t, m, key)
	claim.Release(task.Reading)
	return elem, found
}

// MapFindString is MapFindWord for a key that is a string.
func MapFindString(t, m unsafe.Pointer, key string) (elem unsafe.Pointer, found bool) {
	claim := task.ClaimMap(m, task.Reading)
	elem, found = rtype.MapFindString(t, m, key)
	claim.Release(task.Reading)
	return elem, found
}

// MapStore sets m[*key] to *elem.
func MapStore(t, m, key, elem unsafe.Pointer) {
	defer task.ClaimMap(m, task.Writing).Release(task.Writing)
	rtype.MapSet(t, m, key, elem)
}

// MapPlaceWord makes an entry for a key of eight plain bytes, and returns the address of its value.
func MapPlaceWord(t, m unsafe.Pointer, key uint64) unsafe.Pointer {
	defer task.ClaimMap(m, task.Writing).Release(task.Writing)
	return rtype.MapPlaceWord(t, m, key)
}

// MapPlaceString is MapPlaceWord for a key that is a string.
func MapPlaceString(t, m unsafe.Pointer, key string) unsafe.Pointer {
	defer task.ClaimMap(m, task.Writing).Release(task.Writing)
	return rtype.MapPlaceString(t, m, key)
}

// MapDelete deletes m[*key].
func MapDelete(t, m, key unsafe.Pointer) {
	defer task.ClaimMap(m, task.Writing).Release(task.Writing)
	rtype.MapDelete(t, m, key)
}

// MapClear deletes all of m's entries.
func MapClear(t, m unsafe.Pointer) {
	defer task.ClaimMap(m, task.Writing).Release(task.Writing)
	rtype.MapClear(t, m)
}

// MapNext returns the addresses of the iterator's next entry; key is nil at the end.
func MapNext(iterator *rtype.MapIterator) (key, elem unsafe.Pointer) {
	claim := task.ClaimMap(iterator.Map(), task.Reading)
	key, elem = iterator.Next()
	claim.Release(task.Reading)
	return key, elem
}

func (c *Code) makeMap(op *ir.Op) func(*Frame) {
	t := rtype.Descriptor(c.Type(op.Out[0]))
	return func(f *Frame) { *at[unsafe.Pointer](f, op.Out[0]) = MakeMap(t, *at[int](f, op.In[0]), nil) }
}

func (c *Code) mapIndex(op *ir.Op) func(*Frame) {
	dst, ok, m, key := op.Out[0], op.Out[1], op.In[0], op.In[1]
	t, move := rtype.Descriptor(c.Type(m)), rtype.MoverOf(c.Type(dst))
	return func(f *Frame) {
		elem := MapFind(t, *at[unsafe.Pointer](f, m), f.addr(key))
		if elem == nil {
			f.slots[dst].Value().SetZero()
		} else {
			move(f.addr(dst), elem)
		}
		if ok != ir.None {
			*at[bool](f, ok) = elem != nil
		}
	}
}

func (c *Code) mapStore(op *ir.Op) func(*Frame) {
	m, key, x, t := op.In[0], op.In[1], op.In[2], rtype.Descriptor(c.Type(op.In[0]))
	return func(f *Frame) { MapStore(t, *at[unsafe.Pointer](f, m), f.addr(key), f.addr(x)) }
}

func (c *Code) mapDelete(op *ir.Op) func(*Frame) {
	m, key, t := op.In[0], op.In[1], rtype.Descriptor(c.Type(op.In[0]))
	return func(f *Frame) { MapDelete(t, *at[unsafe.Pointer](f, m), f.addr(key)) }
}

func (c *Code) mapRange(op *ir.Op) func(*Frame) {
	t := rtype.Descriptor(c.Type(op.In[0]))
	return func(f *Frame) {
		*at[*rtype.MapIterator](f, op.Out[0]) = rtype.NewMapIterator(t, *at[unsafe.Pointer](f, op.In[0]))
	}
}

func (c *Code) mapNext(op *ir.Op) func(*Frame) {
	setter := func(dst ir.Slot) func(*Frame, unsafe.Pointer) {
		if dst == ir.None {
			return func(*Frame, unsafe.Pointer) {}
		}
		move := rtype.MoverOf(c.Type(dst))
		return func(f *Frame, from unsafe.Pointer) { move(f.addr(dst), from) }
	}
	ok, setKey, setValue := op.Out[0], setter(op.Out[1]), setter(op.Out[2])
	return func(f *Frame) {
		key, elem := MapNext(*at[*rtype.MapIterator](f, op.In[0]))
		if *at[bool](f, ok) = key != nil; key != nil {
			setKey(f, key)
			setValue(f, elem)
		}
	}
}
