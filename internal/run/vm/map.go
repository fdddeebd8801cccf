package vm

import (
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// MakeMap sets dst to a new map with room for the int hint.
func (b *Builder) MakeMap(dst, hint Slot) {
	t := b.Type(dst)
	entry := int(t.Key().Size()+t.Elem().Size()) + 1
	b.supply(op(OpMakeMap, dst, hint), func(f *Frame) {
		// A hint is only a hint, so one that would not fit in memory is cut down.
		room := min(*at[int](f, hint), 4*task.SmallAllocation/entry)
		f.slots[dst].Value().Set(reflect.MakeMapWithSize(t, max(room, 0)))
	})
}

func (b *Builder) key(m, key Slot) Slot { return b.View(key, b.Type(m).Key()) }

// claim starts an operation on the map in m. It returns the map's word, since
// another goroutine may assign to m meanwhile.
func (f *Frame) claim(m Slot, access task.Access) (unsafe.Pointer, *task.Claim) {
	word := *at[unsafe.Pointer](f, m)
	return word, task.ClaimMap(word, access)
}

// finder returns a function that sets dst to m[key], and reports whether that was present.
func (b *Builder) finder(dst, m, key Slot) func(*Frame) bool {
	t, move := rtype.Descriptor(b.Type(m)), rtype.MoverOf(b.Type(dst))
	return func(f *Frame) bool {
		word, claim := f.claim(m, task.Reading)
		defer claim.Release(task.Reading)
		elem := rtype.MapFind(t, word, f.addr(key))
		if elem == nil {
			f.slots[dst].Value().SetZero()
			return false
		}
		move(f.addr(dst), elem)
		return true
	}
}

// MapIndex sets dst to m[key].
func (b *Builder) MapIndex(dst, m, key Slot) {
	key, dst = b.key(m, key), b.View(dst, b.Type(m).Elem())
	find := b.finder(dst, m, key)
	b.supply(op(OpMapIndex, dst, m, key), func(f *Frame) { find(f) })
}

// MapLookup sets dst, ok = m[key].
func (b *Builder) MapLookup(dst, ok, m, key Slot) {
	key, dst, ok = b.key(m, key), b.View(dst, b.Type(m).Elem()), b.View(ok, reflect.TypeFor[bool]())
	find := b.finder(dst, m, key)
	b.supply(Op{Kind: OpMapIndex, Out: slots(dst, ok), In: slots(m, key)}, func(f *Frame) { *at[bool](f, ok) = find(f) })
}

// MapStore sets m[key] to x.
func (b *Builder) MapStore(m, key, x Slot) {
	key, x = b.key(m, key), b.View(x, b.Type(m).Elem())
	t := rtype.Descriptor(b.Type(m))
	b.supply(op(OpMapStore, None, m, key, x), func(f *Frame) {
		word, claim := f.claim(m, task.Writing)
		defer claim.Release(task.Writing)
		rtype.MapSet(t, word, f.addr(key), f.addr(x))
	})
}

// MapDelete deletes m[key].
func (b *Builder) MapDelete(m, key Slot) {
	key = b.key(m, key)
	t := rtype.Descriptor(b.Type(m))
	b.supply(op(OpMapDelete, None, m, key), func(f *Frame) {
		word, claim := f.claim(m, task.Writing)
		defer claim.Release(task.Writing)
		rtype.MapDelete(t, word, f.addr(key))
	})
}

func (b *Builder) clearMap(m Slot) {
	b.supply(op(OpClear, None, m), func(f *Frame) {
		_, claim := f.claim(m, task.Writing)
		defer claim.Release(task.Writing)
		f.slots[m].Value().Clear()
	})
}

// A mapIteration is the state of a range over a map.
type mapIteration struct {
	entries reflect.MapIter
	word    unsafe.Pointer // the map's
}

// MapRange starts an iteration over m, which must keep its value until that ends.
func (b *Builder) MapRange(m Slot) (iterator Slot) {
	iterator = b.Local(reflect.TypeFor[mapIteration]())
	b.supply(op(OpMapRange, iterator, m), func(f *Frame) {
		iteration := at[mapIteration](f, iterator)
		iteration.entries.Reset(f.slots[m].Value())
		iteration.word = *at[unsafe.Pointer](f, m)
	})
	return iterator
}

// MapNext sets ok to whether the iteration has another entry, and key and
// value, either of which may be None, to that entry.
func (b *Builder) MapNext(ok, key, value, iterator Slot) {
	b.supply(Op{Kind: OpMapNext, Out: slots(ok, key, value), In: slots(iterator)}, func(f *Frame) {
		iteration := at[mapIteration](f, iterator)
		defer task.ClaimMap(iteration.word, task.Reading).Release(task.Reading)
		entries := &iteration.entries
		more := entries.Next()
		*at[bool](f, ok) = more
		if more && key != None {
			f.slots[key].Value().SetIterKey(entries)
		}
		if more && value != None {
			f.slots[value].Value().SetIterValue(entries)
		}
	})
}
