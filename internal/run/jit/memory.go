package jit

import (
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// read returns the leaves of a value.
func (u *unit) read(p place) []*ssa.Value {
	leaves := leavesOf(p.typ)
	values := make([]*ssa.Value, len(leaves))
	for i, l := range leaves {
		switch {
		case p.address == nil:
			values[i] = u.As(l.class, u.Read(p.variables[i]))
		case p.constant != nil:
			var bits int64
			copy(unsafe.Slice((*byte)(unsafe.Pointer(&bits)), 8), unsafe.Slice((*byte)(unsafe.Add(p.constant, l.offset)), l.width.Bytes()))
			values[i] = u.Extend(l.width, u.Const(l.class, bits))
		default:
			values[i] = u.Load(l.class, l.width, p.address, l.offset)
		}
	}
	return values
}

func (f *function) write(p place, values []*ssa.Value) {
	for i, l := range leavesOf(p.typ) {
		switch {
		case p.address == nil:
			f.assign(p.variables[i], values[i])
		case l.class == ssa.Pointer && !p.inFrame:
			f.Store(l.width, p.address, l.offset, f.As(l.class, values[i]), f.helper(storePointer))
		default:
			f.Store(l.width, p.address, l.offset, values[i], nil)
		}
	}
}

func (u *unit) zeros(t reflect.Type) []*ssa.Value {
	var values []*ssa.Value
	for _, l := range leavesOf(t) {
		values = append(values, u.Const(l.class, 0))
	}
	return values
}

// mostCopied is the most words that are copied one by one, and not by a call.
const mostCopied = 8

// inWords returns a type of the same size as t that is quick to copy in registers, or nil.
func inWords(t reflect.Type) reflect.Type {
	switch l := layoutOf(t); {
	case !l.tooMany && len(l.leaves) <= mostCopied:
		return t
	case !rtype.HasPointers(t) && t.Size()%8 == 0 && t.Size() <= 8*mostCopied:
		return reflect.ArrayOf(int(t.Size()/8), reflect.TypeFor[uint64]())
	}
	return nil
}

// copyTo copies between places whose types have the same layout.
func (f *function) copyTo(dst, src place) {
	if dst.address != nil && src.address != nil {
		t := inWords(dst.typ)
		if t == nil {
			f.callDescribed(borrows, rtype.Move, f.descriptor(dst.typ), dst.address, src.address)
			return
		}
		dst.typ, src.typ = t, t
	}
	f.write(dst, f.read(src))
}

func (f *function) clearPlace(p place) {
	if p.address != nil {
		t := inWords(p.typ)
		if t == nil {
			f.callDescribed(borrows, rtype.Clear, f.descriptor(p.typ), p.address)
			return
		}
		p.typ = t
	}
	f.write(p, f.zeros(p.typ))
}

// allocate returns a new zero variable, within the memory limit.
func (f *function) allocate(t reflect.Type) *ssa.Value {
	if t.Size() >= task.SmallAllocation {
		f.callGo(task.Reserve, f.Int(1), f.Int(int(t.Size())))
	}
	return f.allocateMany(t, 1)
}

func (f *function) allocateMany(t reflect.Type, n int) *ssa.Value {
	size := n * int(t.Size())
	return f.callDescribed(ssa.Callee{Allocates: size, Pointers: rtype.HasPointers(t)}, rtype.Allocate, f.Int(size), f.descriptor(t), f.Int(1))[0]
}

// lend returns the address of a slot's value for a helper, which must not keep it. A value in
// variables is put in scratch area i. The collector does not look there, so done must follow the call.
func (f *function) lend(s ir.Slot, i int) (address *ssa.Value, done func()) {
	p := f.place(s)
	if p.address != nil {
		return p.address, func() {}
	}
	leaves, scratch := f.read(p), f.scratchFor(p.typ, i)
	f.write(scratch, leaves)
	return scratch.address, func() { f.KeepAlive(leaves) }
}

func (u *unit) scratchFor(t reflect.Type, i int) place {
	s := &u.scratch[i]
	if s.area == nil {
		s.area, s.address = u.NewArea(0, false)
	}
	s.area.Bytes = max(s.area.Bytes, int(t.Size()))
	return place{typ: t, address: s.address, inFrame: true}
}

func (f *function) move(op *ir.Op) {
	src := f.place(op.In[0])
	f.copyTo(f.place(op.Out[0]), src)
}

// zero is also recover: a call that could recover a panic is always interpreted.
func (f *function) zero(op *ir.Op) { f.clearPlace(f.place(op.Out[0])) }

func (f *function) isNil(op *ir.Op) {
	f.set(op.Out[0], f.Holds(machine.Equal, f.word(op.In[0]), f.Int(0)))
}

func (f *function) fresh(op *ir.Op) {
	if f.protected != nil && op.Out[0] == f.code.Defers {
		f.point(op.Out[0], f.protected.list)
		return
	}
	f.point(op.Out[0], f.allocate(f.code.Type(op.Out[0])))
}

func (f *function) part(op *ir.Op) {
	if f.slot(op.Out[0]).pointed != nil {
		f.point(op.Out[0], f.Offset(f.place(op.In[0]).address, op.Offset))
	}
}

func (f *function) deref(op *ir.Op) {
	p := f.As(ssa.Pointer, f.word(op.In[0]))
	f.trapIfNil(p)
	f.point(op.Out[0], f.Offset(p, op.Offset))
}

func (f *function) addressOf(op *ir.Op) { f.set(op.Out[0], f.place(op.In[0]).address) }
