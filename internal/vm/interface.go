package vm

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/rtype"
)

// Box sets the interface dst to x, as a value of the concrete type t.
func (b *Builder) Box(dst, x Slot, t reflect.Type) {
	table := rtype.Table(b.Type(dst), rtype.Descriptor(t))
	if table == nil {
		panic(fmt.Sprintf("%v does not implement %v", t, b.Type(dst)))
	}
	if rtype.IsDirect(t) {
		b.native(func(f *Frame) { *at[rtype.Words](f, dst) = rtype.Words{Table: table, Data: *at[unsafe.Pointer](f, x)} })
		return
	}
	like, size, move := rtype.At(t, nil), t.Size(), rtype.MoverOf(t)
	b.native(func(f *Frame) {
		data := allocate(like, size)
		move(data, f.addr(x))
		*at[rtype.Words](f, dst) = rtype.Words{Table: table, Data: data}
	})
}

// dynamicType returns a function that reads the interface x: the descriptor of
// the type in it, or nil, and its data word.
func (b *Builder) dynamicType(x Slot) func(*Frame) (dynamic, data unsafe.Pointer) {
	hasMethods := b.Type(x).NumMethod() > 0
	return func(f *Frame) (dynamic, data unsafe.Pointer) {
		w := at[rtype.Words](f, x)
		if hasMethods && w.Table != nil {
			return rtype.Dynamic(w.Table), w.Data
		}
		return w.Table, w.Data
	}
}

// Rebox sets the interface dst to the contents of the interface x.
func (b *Builder) Rebox(dst, x Slot) {
	t, read := b.Type(dst), b.dynamicType(x)
	b.native(func(f *Frame) {
		var w rtype.Words
		if dynamic, data := read(f); dynamic != nil {
			if w = (rtype.Words{Table: rtype.Table(t, dynamic), Data: data}); w.Table == nil {
				rtype.PanicMissingMethod(t, dynamic)
			}
		}
		*at[rtype.Words](f, dst) = w
	})
}

// Latest maps the descriptor of a type to that of its latest version: adding a
// method to a type makes a new one, while values of the old may live on.
type Latest func(descriptor unsafe.Pointer) unsafe.Pointer

// Assert sets dst, ok = x.(T), where T is dst's type. If ok is None, it panics on failure.
func (b *Builder) Assert(dst, ok, x Slot, latest Latest) {
	t, static, read := b.Type(dst), b.Type(x), b.dynamicType(x)
	want, direct, move := rtype.Descriptor(t), rtype.IsDirect(t), rtype.MoverOf(t)
	extract := func(f *Frame, dynamic, data unsafe.Pointer) bool {
		switch {
		case dynamic != want && latest(dynamic) != latest(want):
			return false
		case direct:
			*at[unsafe.Pointer](f, dst) = data
		default:
			move(f.addr(dst), data)
		}
		return true
	}
	if t.Kind() == reflect.Interface {
		extract = func(f *Frame, dynamic, data unsafe.Pointer) bool {
			table := rtype.Table(t, latest(dynamic))
			*at[rtype.Words](f, dst) = rtype.Words{Table: table, Data: data}
			return table != nil
		}
	}
	b.native(func(f *Frame) {
		dynamic, data := read(f)
		holds := dynamic != nil && extract(f, dynamic, data)
		if ok == None && !holds {
			failAssertion(static, dynamic, t)
		}
		if !holds {
			f.slots[dst].Value().SetZero()
		}
		if ok != None {
			*at[bool](f, ok) = holds
		}
	})
}

func failAssertion(static reflect.Type, dynamic unsafe.Pointer, want reflect.Type) {
	from, held, note := static.String(), "nil", ""
	if want.Kind() == reflect.Interface {
		if dynamic != nil {
			rtype.PanicMissingMethod(want, dynamic)
		}
		from = "interface"
	}
	if dynamic != nil {
		held = rtype.FromDescriptor(dynamic).String()
	}
	if held == want.String() {
		note = " (types from different scopes)"
	}
	panic(runtimeError(fmt.Sprintf("interface conversion: %s is %s, not %s%s", from, held, want, note)))
}

// Method sets fn to method i of the interface x, and receiver, an
// unsafe.Pointer, to the first argument that fn takes.
func (b *Builder) Method(fn, receiver, x Slot, i int) {
	b.native(func(f *Frame) {
		w := *at[rtype.Words](f, x)
		if w.Table == nil {
			panic(errNilPointer)
		}
		*at[unsafe.Pointer](f, fn), *at[unsafe.Pointer](f, receiver) = rtype.MethodAt(w.Table, i), w.Data
	})
}
