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
	values := u.List(len(leaves))
	for i, l := range leaves {
		switch {
		case p.arrays != nil && l.inArray:
			values[i] = u.Load(l.class, l.width, p.arrays, l.offset)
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
		case p.arrays != nil && l.inArray:
			f.Store(l.width, p.arrays, l.offset, values[i], nil)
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

// mostCopied is the most leaves that are copied all at once, in registers.
const mostCopied = 8

// inPieces visits the parts in which a value in memory is copied or cleared. It reports false if a call would be quicker.
func inPieces(t reflect.Type, visit func(offset uintptr, piece reflect.Type)) bool {
	switch l := layoutOf(t); {
	case !l.tooMany && len(l.leaves) <= mostCopied:
		visit(0, t)
	case !rtype.HasPointers(t) && t.Size() <= 8*mostVariables:
		for offset := uintptr(0); offset < t.Size(); offset += 8 {
			visit(offset, byteArrays[min(t.Size()-offset, 8)])
		}
	default:
		return false
	}
	return true
}

var byteArrays = [...]reflect.Type{
	1: reflect.TypeFor[[1]byte](), reflect.TypeFor[[2]byte](), reflect.TypeFor[[3]byte](), reflect.TypeFor[[4]byte](),
	reflect.TypeFor[[5]byte](), reflect.TypeFor[[6]byte](), reflect.TypeFor[[7]byte](), reflect.TypeFor[[8]byte](),
}

// copyTo copies between places whose types have the same layout.
func (f *function) copyTo(dst, src place) {
	if dst.address == nil || src.address == nil {
		f.write(dst, f.read(src))
		return
	}
	copyPiece := func(offset uintptr, t reflect.Type) {
		f.write(f.within(dst, offset, t), f.read(f.within(src, offset, t)))
	}
	// Two arrays in the heap may overlap, if they were converted from slices.
	l := layoutOf(dst.typ)
	if mayOverlap := !dst.inFrame && !src.inFrame && (l.tooMany || len(l.leaves) > mostCopied); mayOverlap || !inPieces(dst.typ, copyPiece) {
		f.callDescribed(borrows, rtype.Move, f.descriptor(dst.typ), dst.address, src.address)
	}
}

func (f *function) clearPlace(p place) {
	if p.address == nil {
		f.write(p, f.zeros(p.typ))
	} else if !inPieces(p.typ, func(offset uintptr, t reflect.Type) { f.write(f.within(p, offset, t), f.zeros(t)) }) {
		f.callDescribed(borrows, rtype.Clear, f.descriptor(p.typ), p.address)
	}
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
