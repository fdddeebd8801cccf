package vm

import (
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// Fresh points the alias s at a new zero variable, which may outlive the call.
func (b *Builder) Fresh(s Slot) {
	size := b.Type(s).Size()
	b.supply(op(OpFresh, s), func(f *Frame) { f.slots[s].Addr = allocate(f.slots[s], size) })
}

// Zero sets dst to its zero value.
func (b *Builder) Zero(dst Slot) {
	b.supply(op(OpZero, dst), func(f *Frame) { f.slots[dst].Value().SetZero() })
}

// View returns x as a slot of type t, which must have the same layout.
func (b *Builder) View(x Slot, t reflect.Type) Slot {
	if b.Type(x) == t {
		return x
	}
	return b.Part(x, 0, t)
}

// Part returns an alias for the value of type t at the given offset in x.
func (b *Builder) Part(x Slot, offset uintptr, t reflect.Type) Slot {
	part := b.Alias(t)
	b.supply(op(OpPart, part, x).with(offset), func(f *Frame) { f.slots[part].Addr = unsafe.Add(f.addr(x), offset) })
	return part
}

// Deref returns an alias for the value of type t at the given offset from the pointer p.
func (b *Builder) Deref(p Slot, offset uintptr, t reflect.Type) Slot {
	target := b.Alias(t)
	b.supply(op(OpDeref, target, p).with(offset), func(f *Frame) {
		addr := *at[unsafe.Pointer](f, p)
		if addr == nil {
			panic(errNilPointer)
		}
		f.slots[target].Addr = unsafe.Add(addr, offset)
	})
	return target
}

// Address sets dst to the address of x, which must not be a Local or part of one.
func (b *Builder) Address(dst, x Slot) {
	b.supply(op(OpAddress, dst, x), func(f *Frame) { *at[unsafe.Pointer](f, dst) = f.addr(x) })
}

// Constant returns a slot that holds v and must not be written.
func (b *Builder) Constant(v reflect.Value) Slot {
	ref := rtype.At(v.Type(), nil)
	ref.Addr = ref.New()
	ref.Value().Set(v)
	return b.add(slot{typ: v.Type(), bound: ref.Addr, constant: true})
}
