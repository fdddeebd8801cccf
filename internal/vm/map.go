package vm

import (
	"reflect"

	"github.com/bezout-lab/bezout/internal/task"
)

// MakeMap sets dst to a new map with room for the int hint.
func (b *Builder) MakeMap(dst, hint Slot) {
	t := b.Type(dst)
	entry := int(t.Key().Size()+t.Elem().Size()) + 1
	b.supply(op(OpOther, dst, hint), func(f *Frame) {
		// A hint is only a hint, so one that would not fit in memory is cut down.
		room := min(*at[int](f, hint), 4*task.SmallAllocation/entry)
		f.slots[dst].Value().Set(reflect.MakeMapWithSize(t, max(room, 0)))
	})
}

func (b *Builder) key(m, key Slot) Slot { return b.View(key, b.Type(m).Key()) }

// MapIndex sets dst to m[key].
func (b *Builder) MapIndex(dst, m, key Slot) {
	key, dst = b.key(m, key), b.View(dst, b.Type(m).Elem())
	b.statement(op(OpMapIndex, dst, m, key), dst, "v%d = v%d[v%d]", dst, m, key)
}

// MapLookup sets dst, ok = m[key].
func (b *Builder) MapLookup(dst, ok, m, key Slot) {
	key, dst, ok = b.key(m, key), b.View(dst, b.Type(m).Elem()), b.View(ok, reflect.TypeFor[bool]())
	b.Zero(dst) // on a miss, yaegi leaves it alone
	b.statement(Op{Kind: OpMapIndex, Out: slots(dst, ok), In: slots(m, key)}, None, "v%d, v%d = v%d[v%d]", dst, ok, m, key)
}

// MapStore sets m[key] to x.
func (b *Builder) MapStore(m, key, x Slot) {
	key, x = b.key(m, key), b.View(x, b.Type(m).Elem())
	b.statement(op(OpMapStore, None, m, key, x), None, "v%d[v%d] = v%d", m, key, x)
}

// MapDelete deletes m[key].
func (b *Builder) MapDelete(m, key Slot) {
	key = b.key(m, key)
	b.supply(op(OpMapDelete, None, m, key), func(f *Frame) { f.slots[m].Value().SetMapIndex(f.slots[key].Value(), reflect.Value{}) })
}

// MapRange starts an iteration over m, which must keep its value until that ends.
func (b *Builder) MapRange(m Slot) (iterator Slot) {
	iterator = b.Local(reflect.TypeFor[reflect.MapIter]())
	b.supply(op(OpMapRange, iterator, m), func(f *Frame) { at[reflect.MapIter](f, iterator).Reset(f.slots[m].Value()) })
	return iterator
}

// MapNext sets ok to whether the iteration has another entry, and key and
// value, either of which may be None, to that entry.
func (b *Builder) MapNext(ok, key, value, iterator Slot) {
	b.supply(Op{Kind: OpMapNext, Out: slots(ok, key, value), In: slots(iterator)}, func(f *Frame) {
		entries := at[reflect.MapIter](f, iterator)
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
