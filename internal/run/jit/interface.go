package jit

import (
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// table returns an interface's first word as a constant.
func (u *unit) table(p unsafe.Pointer) *ssa.Value { return u.Const(ssa.Scalar, int64(uintptr(p))) }

// jumpIfRenewed goes to target if some type has gained a version since now.
func (f *function) jumpIfRenewed(target *ssa.Block) {
	epoch := &f.code.Runtime.Versions.Epoch
	f.jumpIf(machine.NotEqual, f.Load(ssa.Scalar, machine.Uint32, f.pointer(unsafe.Pointer(epoch)), 0), f.Int(int(epoch.Load())), target)
}

// isFixed reports whether t can never gain a version.
func isFixed(t reflect.Type) bool { return t.Name() != "" && t.PkgPath() == "" }

func (f *function) box(op *ir.Op) {
	r, iface, x := f.code.Runtime, f.code.Type(op.Out[0]), f.place(op.In[0])
	var data *ssa.Value
	switch {
	case rtype.IsDirect(op.Type):
		data = f.read(x)[0]
	case x.constant != nil:
		data = x.address
	default:
		data = f.allocate(op.Type)
		f.copyTo(place{typ: op.Type, address: data}, x)
	}
	table := f.either(func(otherwise *ssa.Block) []*ssa.Value {
		if !isFixed(op.Type) {
			f.jumpIfRenewed(otherwise)
		}
		return words(f.table(r.Table(iface, rtype.Descriptor(op.Type))))
	}, func() []*ssa.Value {
		wanted := f.read(f.constant(reflect.ValueOf(&iface)))
		return f.callGo((*vm.Runtime).Table, f.pointer(unsafe.Pointer(r)), wanted[0], wanted[1], f.descriptor(op.Type))
	})
	f.set(op.Out[0], table[0], data)
}

func (f *function) rebox(op *ir.Op) {
	x := f.get(op.In[0])
	f.set(op.Out[0], f.callGo((*vm.Assertion).Rebox, f.pointer(unsafe.Pointer(f.code.Assertion(op))), x[0])[0], x[1])
}

func (f *function) assert(op *ir.Op) {
	dst, ok, x, t := op.Out[0], op.Out[1], f.get(op.In[0]), f.code.Type(op.Out[0])
	assertion := f.pointer(unsafe.Pointer(f.code.Assertion(op)))
	test := func() []*ssa.Value {
		return words(f.As(ssa.Scalar, f.callGo((*vm.Assertion).Test, assertion, x[0])[0]))
	}
	var table *ssa.Value // 0 if the assertion fails
	if versions := &f.code.Runtime.Versions; t.Kind() == reflect.Interface {
		table = test()[0]
	} else {
		table = f.either(func(otherwise *ssa.Block) []*ssa.Value {
			if !isFixed(t) {
				f.jumpIfRenewed(otherwise)
			}
			wanted := f.table(rtype.Table(f.code.Type(op.In[0]), versions.LatestDescriptor(rtype.Descriptor(t))))
			if versions.Has(t) || wanted.IsConst(0) { // it may hold another version
				f.jumpIf(machine.NotEqual, x[0], wanted, otherwise)
				return words(x[0])
			}
			return words(f.Holds(machine.Equal, x[0], wanted))
		}, test)[0]
	}
	if ok == ir.None {
		f.TrapIf(machine.Equal, table, f.Int(0), f.helper((*vm.Assertion).Fail), assertion, x[0])
	}
	data := func() *ssa.Value { return f.Select(machine.NotEqual, table, f.Int(0), x[1], f.null()) }
	switch {
	case t.Kind() == reflect.Interface:
		f.set(dst, table, data())
	case rtype.IsDirect(t):
		f.set(dst, data())
	case ok == ir.None:
		f.copyTo(f.place(dst), place{typ: t, address: x[1]})
	default:
		f.copyOrClear(dst, t, table, x[1])
	}
	f.set(ok, f.Holds(machine.NotEqual, table, f.Int(0)))
}

// method does as rtype.MethodAt does.
func (f *function) method(op *ir.Op) {
	x := f.get(op.In[0])
	f.trapIfNil(x[0])
	first, shift, count, targets := rtype.Stubs()
	entry := f.Offset(f.As(ssa.Pointer, x[0]), rtype.MethodOffset(op.N))
	stub := f.With(machine.ShiftRight, f.With(machine.Sub, f.Load(ssa.Scalar, machine.Word, entry, 0), int64(first)), int64(shift))
	f.set(op.Out[0], f.choose(false, func(otherwise *ssa.Block) []*ssa.Value {
		f.jumpIf(machine.AboveOrEqual, stub, f.Int(count), otherwise)
		return words(f.Load(ssa.Pointer, machine.Word, f.Element(f.pointer(targets), stub, 8), 0))
	}, func() []*ssa.Value { return words(entry) })...)
	f.set(op.Out[1], x[1])
}
