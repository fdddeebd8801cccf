package jit

import (
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A sequence is an array, a slice or a string.
type sequence struct {
	data, length, capacity *ssa.Value
	elem                   reflect.Type
}

func (f *function) sequence(s ir.Slot) sequence {
	switch t := f.code.Type(s); t.Kind() {
	case reflect.Array:
		return sequence{f.place(s).address, f.Int(t.Len()), f.Int(t.Len()), t.Elem()}
	case reflect.String:
		x := f.get(s)
		return sequence{x[0], x[1], x[1], reflect.TypeFor[byte]()}
	default:
		x := f.get(s)
		return sequence{x[0], x[1], x[2], t.Elem()}
	}
}

// element returns the place of s[i], with no check.
func (u *unit) element(s sequence, i *ssa.Value) place {
	return place{typ: s.elem, address: u.Element(s.data, i, s.elem.Size())}
}

// elemArgs returns how helpers are told of the type of the elements, and then the rest.
func (u *unit) elemArgs(elem reflect.Type, rest ...*ssa.Value) []*ssa.Value {
	return append(words(u.descriptor(elem), u.Int(int(elem.Size()))), rest...)
}

func (f *function) index(op *ir.Op) {
	s, i, fail := f.sequence(op.In[0]), f.word(op.In[1]), panicSignedIndex
	if isUnsigned(f.code.Type(op.In[1])) {
		fail = panicUnsignedIndex
	}
	f.TrapIf(machine.AboveOrEqual, i, s.length, f.helper(fail), i, s.length)
	f.point(op.Out[0], f.element(s, i).address)
}

func (f *function) length(op *ir.Op) {
	switch kind := f.code.Type(op.In[0]).Kind(); {
	case kind == reflect.Map:
		f.set(op.Out[0], f.callDescribed(borrows, mapLength, f.word(op.In[0]))...)
	case kind == reflect.Chan && op.Kind == ir.OpLen:
		f.set(op.Out[0], f.callGo(channelLength, f.word(op.In[0]))...)
	case kind == reflect.Chan:
		f.set(op.Out[0], f.callGo(channelCapacity, f.word(op.In[0]))...)
	case op.Kind == ir.OpLen:
		f.set(op.Out[0], f.sequence(op.In[0]).length)
	default:
		f.set(op.Out[0], f.sequence(op.In[0]).capacity)
	}
}

func (f *function) slice(op *ir.Op) {
	s := f.sequence(op.In[0])
	bound := func(given ir.Slot, absent *ssa.Value) *ssa.Value {
		if given == ir.None {
			return absent
		}
		return f.word(given)
	}
	low, high, limit := bound(op.In[1], f.Int(0)), bound(op.In[2], s.length), bound(op.In[3], s.capacity)
	for i, pair := range [...][2]*ssa.Value{{low, high}, {high, limit}, {limit, s.capacity}} {
		if op.In[1+i] != ir.None {
			f.TrapIf(machine.Above, pair[0], pair[1], f.helper(vm.PanicSlice),
				f.pointer(unsafe.Pointer(f.code)), f.pointer(unsafe.Pointer(op)), low, high, limit, s.capacity)
		}
	}
	capacity := f.Binary(machine.Sub, limit, low)
	skipped := f.Select(machine.Equal, capacity, f.Int(0), f.Int(0), low) // an empty tail must not point past the array
	f.set(op.Out[0], f.element(s, skipped).address, f.Binary(machine.Sub, high, low), capacity)
}

func (f *function) makeSlice(op *ir.Op) {
	elem, length, capacity := f.code.Type(op.Out[0]).Elem(), f.word(op.In[0]), f.word(op.In[1])
	f.set(op.Out[0], f.newArray(elem, length, capacity), length, capacity)
}

func (f *function) newArray(elem reflect.Type, length, capacity *ssa.Value) *ssa.Value {
	small := func(n *ssa.Value) bool {
		return n.Op == ssa.Const && uint64(n.N) < task.SmallAllocation/uint64(elem.Size()+1)
	}
	if small(length) && small(capacity) && length.N <= capacity.N {
		return f.allocateMany(elem, int(capacity.N))
	}
	return f.callGo(vm.MakeSlice, f.elemArgs(elem, length, capacity)...)[0]
}

func (f *function) sliceOf(op *ir.Op) {
	n, elem := f.Int(len(op.In)), f.code.Type(op.Out[0]).Elem()
	s := sequence{data: f.newArray(elem, n, n), elem: elem}
	for i, x := range op.In {
		f.copyTo(f.element(s, f.Int(i)), f.place(x))
	}
	f.set(op.Out[0], s.data, n, n)
}

func (f *function) append(op *ir.Op) {
	s, elements := f.sequence(op.In[0]), op.In[1:]
	length := f.With(machine.Add, s.length, int64(len(elements)))
	room := f.either(func(otherwise *ssa.Block) []*ssa.Value {
		f.jumpIf(machine.Above, length, s.capacity, otherwise)
		return words(s.data, s.capacity)
	}, func() []*ssa.Value {
		grown := f.callGo(vm.Grow, f.elemArgs(s.elem, s.data, s.length, s.capacity, f.Int(len(elements)))...)
		return words(grown[0], grown[2])
	})
	s.data = room[0]
	for i, x := range elements {
		f.copyTo(f.element(s, f.With(machine.Add, s.length, int64(i))), f.place(x))
	}
	f.set(op.Out[0], s.data, length, room[1])
}

func (f *function) appendAll(op *ir.Op) {
	s, more := f.sequence(op.In[0]), f.sequence(op.In[1])
	f.set(op.Out[0], f.callGo(vm.AppendAll, f.elemArgs(s.elem, s.data, s.length, s.capacity, more.data, more.length)...)...)
}

func (f *function) copy(op *ir.Op) {
	to, from := f.sequence(op.In[0]), f.sequence(op.In[1])
	n := f.Select(machine.Less, to.length, from.length, to.length, from.length)
	f.set(op.Out[0], f.callDescribed(borrows, rtype.CopyElements, f.elemArgs(to.elem, to.data, from.data, n)...)...)
}

func (f *function) clear(op *ir.Op) {
	if f.code.Type(op.In[0]).Kind() == reflect.Map {
		f.callDescribed(borrows, vm.MapClear, f.mapArgs(op.In[0])...)
		return
	}
	s := f.sequence(op.In[0])
	f.callDescribed(borrows, rtype.ClearElements, f.elemArgs(s.elem, s.data, s.length)...)
}

func (f *function) arrayPointer(op *ir.Op) {
	s := f.sequence(op.In[0])
	f.TrapIf(machine.Less, s.length, f.Int(op.N), f.helper(vm.PanicShortSlice), s.length, f.Int(op.N))
	f.set(op.Out[0], s.data)
}

func (f *function) nextRune(op *ir.Op) {
	text, offset := f.sequence(op.In[0]), f.word(op.In[1])
	f.writeAll(op.Out, f.either(func(otherwise *ssa.Block) []*ssa.Value {
		first := f.read(f.element(text, offset))[0]
		f.jumpIf(machine.AboveOrEqual, first, f.Int(utf8.RuneSelf), otherwise)
		return words(first, f.With(machine.Add, offset, 1))
	}, func() []*ssa.Value { return f.callGo(vm.NextRune, text.data, text.length, offset) }))
}
