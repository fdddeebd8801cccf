package vm

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A Boxing is the detail of an OpBox.
type Boxing struct {
	// Table returns the first word of the interface. It changes when the type gains a method.
	Table   func() unsafe.Pointer
	Methods []*Function
}

// Box sets the interface dst to x, as a value of the concrete type t. Methods
// are those in t's table, if it is one of ours.
func (b *Builder) Box(dst, x Slot, t reflect.Type, methods []*Function, latest Latest) {
	iface, first := b.Type(dst), rtype.Descriptor(t)
	original := rtype.Table(iface, first)
	if original == nil {
		panic(fmt.Sprintf("%v does not implement %v", t, iface))
	}
	table := func() unsafe.Pointer {
		if now := latest(first); now != first {
			return cmp.Or(rtype.Table(iface, now), original)
		}
		return original
	}
	box := op(OpBox, dst, x).with(Boxing{table, methods})
	if rtype.IsDirect(t) {
		b.supply(box, func(f *Frame) {
			*at[rtype.Words](f, dst) = rtype.Words{Table: table(), Data: *at[unsafe.Pointer](f, x)}
		})
		return
	}
	like, size, move := rtype.At(t, nil), t.Size(), rtype.MoverOf(t)
	b.supply(box, func(f *Frame) {
		data := allocate(like, size)
		move(data, f.addr(x))
		*at[rtype.Words](f, dst) = rtype.Words{Table: table(), Data: data}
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
func (b *Builder) Rebox(dst, x Slot, latest Latest) {
	t, read := b.Type(dst), b.dynamicType(x)
	b.supply(op(OpOther, dst, x), func(f *Frame) {
		var w rtype.Words
		if dynamic, data := read(f); dynamic != nil {
			if w = (rtype.Words{Table: cmp.Or(rtype.Table(t, latest(dynamic)), rtype.Table(t, dynamic)), Data: data}); w.Table == nil {
				rtype.PanicMissingMethod(t, dynamic)
			}
		}
		*at[rtype.Words](f, dst) = w
	})
}

// Latest maps the descriptor of a type to that of its latest version: adding a
// method to a type makes a new one, while values of the old may live on.
type Latest func(descriptor unsafe.Pointer) unsafe.Pointer

// A Shortcut decides most assertions to a concrete type from the interface's first word.
type Shortcut struct {
	// Holds is a word for which the assertion holds, or nil.
	Holds unsafe.Pointer
	Fails func(word unsafe.Pointer) bool
}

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
	var shortcut Shortcut
	if t.Kind() != reflect.Interface {
		hasMethods := static.NumMethod() > 0
		shortcut = Shortcut{rtype.Table(static, want), func(table unsafe.Pointer) bool {
			if table != nil && hasMethods {
				table = rtype.Dynamic(table)
			}
			return table == nil || latest(table) != latest(want)
		}}
	}
	b.supply(Op{Kind: OpAssert, Out: slots(dst, ok), In: slots(x), Detail: shortcut}, func(f *Frame) {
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
	b.supply(Op{Kind: OpMethod, Out: slots(fn, receiver), In: slots(x), Detail: i}, func(f *Frame) {
		w := *at[rtype.Words](f, x)
		if w.Table == nil {
			panic(errNilPointer)
		}
		*at[unsafe.Pointer](f, fn), *at[unsafe.Pointer](f, receiver) = rtype.MethodAt(w.Table, i), w.Data
	})
}
