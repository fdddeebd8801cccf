package jit

import (
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// newClosure returns a vm.Closure, which is a func value if entry is not 0.
func (f *function) newClosure(entry *ssa.Value, code *vm.Code, captured []*ssa.Value) *ssa.Value {
	pointer := reflect.TypeFor[unsafe.Pointer]()
	closure := f.allocate(reflect.ArrayOf(int(vm.ClosureBytes/8)+len(captured), pointer))
	f.Store(machine.Word, closure, 0, entry, nil)
	f.write(place{typ: pointer, address: f.Offset(closure, vm.ClosureCode)}, words(f.pointer(unsafe.Pointer(code))))
	for i, x := range captured {
		f.write(place{typ: pointer, address: f.Offset(closure, vm.ClosureBytes+8*uintptr(i))}, words(x))
	}
	return closure
}

func (f *function) makeClosure(op *ir.Op) {
	callee := op.Callee.(*vm.Function)
	if len(op.In) == 0 {
		closure := f.pointer(unsafe.Pointer(callee.Closure(f.code.Type(op.Out[0]))))
		f.funcValues[closure] = callee
		f.set(op.Out[0], closure)
		return
	}
	var captured []*ssa.Value
	for _, s := range op.In {
		captured = append(captured, f.place(s).address)
	}
	entry := f.entryOf(callee.Code())
	closure := f.newClosure(entry, callee.Code(), captured)
	f.either(func(otherwise *ssa.Block) []*ssa.Value {
		f.jumpIf(machine.Equal, entry, f.Int(0), otherwise)
		return nil
	}, func() []*ssa.Value {
		f.callDescribed(ssa.Callee{Completes: true}, (*vm.Closure).Complete, closure, f.descriptor(f.code.Type(op.Out[0])))
		return nil
	})
	f.funcValues[closure] = callee
	f.set(op.Out[0], closure)
}

// entryOf returns the code address of a function's compiled form, which is 0 until it has one.
func (u *unit) entryOf(code *vm.Code) *ssa.Value {
	return u.Load(ssa.Scalar, machine.Word, u.pointer(unsafe.Pointer(&code.Entry)), 0)
}
