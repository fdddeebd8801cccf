package jit

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// helper describes a call of the Go function fn from the present operation, for a Trap or the like.
func (f *function) helper(fn any) *ssa.Callee {
	return &ssa.Callee{Func: uintptr(funcPointer(fn)), Site: f.here()}
}

// callGo calls a Go function with the leaves of its arguments, and returns those of its results.
func (f *function) callGo(fn any, args ...*ssa.Value) []*ssa.Value {
	return f.callDescribed(ssa.Callee{}, fn, args...)
}

// callDescribed is callGo for a function of which more is known.
func (f *function) callDescribed(callee ssa.Callee, fn any, args ...*ssa.Value) []*ssa.Value {
	callee.Signature = signatureOf(reflect.TypeOf(fn))
	return f.callThroughTrampoline(f.pointer(funcPointer(fn)), callee, args)
}

// borrows describes a helper that keeps none of its arguments.
var borrows = ssa.Callee{Borrows: true}

func (f *function) callThroughTrampoline(fn *ssa.Value, callee ssa.Callee, args []*ssa.Value) []*ssa.Value {
	if callee.Site = f.here(); len(args) != len(callee.Params) {
		panic("a call has the wrong number of words")
	}
	return f.Call(&callee, append(words(fn), args...)...)
}

// callAny calls a func value that is not nil, directly if it is generated code.
func (f *function) callAny(fn *ssa.Value, t reflect.Type, args []*ssa.Value) []*ssa.Value {
	signature := signatureOf(t)
	return f.either(func(otherwise *ssa.Block) []*ssa.Value {
		entry := f.Load(ssa.Scalar, machine.Word, fn, 0)
		f.jumpIf(machine.Equal, f.With(machine.And, entry, stack.EntryBit), f.Int(0), otherwise)
		body := f.With(machine.Add, entry, int64(arch.EntryBytes))
		return f.Call(&ssa.Callee{Signature: signature, Direct: true, Site: f.here()}, append(words(fn, body), args...)...)
	}, func() []*ssa.Value {
		results := f.callThroughTrampoline(fn, ssa.Callee{Signature: signature}, args)
		f.poll(false)
		return results
	})
}

// passes reports whether a call of a function of type t can be compiled.
func passes(t reflect.Type) bool {
	leaves := 0
	for _, part := range slices.AppendSeq(slices.Collect(t.Ins()), t.Outs()) {
		if leaves += len(layoutOf(part).leaves); layoutOf(part).tooMany {
			return false
		}
	}
	return leaves <= mostLeaves
}

func (f *function) callValue(op *ir.Op) {
	t := f.code.Type(op.In[0])
	if !passes(t) {
		f.perform(op)
		return
	}
	fn, args := f.word(op.In[0]), f.readAll(op.In[1:])
	f.trapIfNil(fn)
	call := func() []*ssa.Value { return f.callAny(fn, t, args) }
	origin, likely := f.Origin(fn), f.code.UsualCallee(op)
	known := f.funcValues[origin]
	if known != nil {
		likely = known.Code()
	}
	if likely == nil || likely.Role == ir.Cleanup || !f.shouldInline(likely, append(words(fn), args...)) {
		f.writeAll(op.Out, call())
		return
	}
	f.writeAll(op.Out, f.choose(false, func(otherwise *ssa.Block) []*ssa.Value {
		inlined := f.NewBlock()
		if known != nil && f.staysAsItIs(known, likely, args) {
			unproved := f.NewBlock()
			f.Guess(fn, origin, inlined, unproved)
			f.Start(unproved)
		}
		f.Branch(machine.Equal, f.Load(ssa.Scalar, machine.Word, fn, 0), f.entryOf(likely), inlined, otherwise)
		f.Start(inlined)
		return f.inline(likely, fn, args)
	}, call))
}

func (f *function) call(op *ir.Op) {
	callee := op.Callee.(*vm.Function)
	code := callee.Code()
	t := code.Signature()
	if !passes(t) {
		f.perform(op)
		return
	}
	args := f.readAll(op.In)
	call := func() []*ssa.Value { return f.callAny(f.pointer(unsafe.Pointer(callee.Closure(t))), t, args) }
	if !f.shouldInline(code, args) {
		f.writeAll(op.Out, call())
		return
	}
	f.writeAll(op.Out, f.either(func(otherwise *ssa.Block) []*ssa.Value {
		if !f.staysAsItIs(callee, code, args) {
			f.jumpIfReplaced(code, otherwise)
		}
		return f.inline(code, nil, args)
	}, call))
}

func (f *function) apply(op *ir.Op) {
	f.writeAll(op.Out, f.callFunc(op))
}

// callFunc calls op's Func with its In.
func (f *function) callFunc(op *ir.Op) []*ssa.Value {
	var args []*ssa.Value
	for i := range op.Func.Type().NumIn() {
		args = append(args, f.get(op.In[i])...)
	}
	return f.callThroughTrampoline(f.pointer(rtype.FuncPointer(op.Func)), ssa.Callee{Signature: signatureOf(op.Func.Type())}, args)
}

func (f *function) callLibrary(op *ir.Op) {
	if intrinsic := intrinsics[op.Text]; intrinsic != nil {
		f.writeAll(op.Out, f.either(
			func(otherwise *ssa.Block) []*ssa.Value { return intrinsic(f.unit, f.readAll(op.In), otherwise) },
			func() []*ssa.Value { return f.callFunc(op) }))
	} else if instruction := instructions[op.Text]; instruction != nil {
		f.writeAll(op.Out, f.callGo(instruction, f.readAll(op.In)...))
	} else if !passes(op.Func.Type()) {
		f.perform(op)
	} else {
		results := f.callFunc(op)
		f.poll(false) // a call that outlasts an interrupt must run none of the cell's code
		f.writeAll(op.Out, results)
	}
}
