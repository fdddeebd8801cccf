package vm

import (
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

func (c *Code) move(op *ir.Op) func(*Frame) {
	dst, x, move := op.Out[0], op.In[0], rtype.MoverOf(c.Type(op.Out[0]))
	return func(f *Frame) { move(f.addr(dst), f.addr(x)) }
}

func zero(op *ir.Op) func(*Frame) {
	dst := op.Out[0]
	return func(f *Frame) { f.slots[dst].Value().SetZero() }
}

func (c *Code) fresh(op *ir.Op) func(*Frame) {
	alias, size := op.Out[0], c.Type(op.Out[0]).Size()
	return func(f *Frame) { f.slots[alias].Addr = allocate(f.slots[alias], size) }
}

func part(op *ir.Op) func(*Frame) {
	alias, x, offset := op.Out[0], op.In[0], op.Offset
	return func(f *Frame) { f.slots[alias].Addr = unsafe.Add(f.addr(x), offset) }
}

func deref(op *ir.Op) func(*Frame) {
	alias, pointer, offset := op.Out[0], op.In[0], op.Offset
	return func(f *Frame) {
		addr := *at[unsafe.Pointer](f, pointer)
		if addr == nil {
			PanicNil()
		}
		f.slots[alias].Addr = unsafe.Add(addr, offset)
	}
}

func address(op *ir.Op) func(*Frame) {
	dst, x := op.Out[0], op.In[0]
	return func(f *Frame) { *at[unsafe.Pointer](f, dst) = f.addr(x) }
}
