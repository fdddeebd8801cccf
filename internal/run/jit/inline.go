package jit

import (
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

const (
	// A function is inlined if it has at most smallFunction operations, or largerFunction where that may save an allocation.
	smallFunction, largerFunction = 64, 200
	// Inlining ends at this depth, or once the unit has gained this many operations.
	deepestInlining, mostInlined = 6, 1000
)

func (f *function) shouldInline(code *vm.Code, args []*ssa.Value) bool {
	depth := 0
	for outer := f; outer != nil; outer, depth = outer.caller, depth+1 {
		if outer.code == code {
			return false
		}
	}
	return (len(code.Ops) <= smallFunction || len(code.Ops) <= largerFunction && f.sharesObjects(code, args)) &&
		f.inlined < mostInlined && depth <= deepestInlining && code.Defers == ir.None &&
		!slices.ContainsFunc(code.Ops, func(op ir.Op) bool { return op.Kind == ir.OpCall && op.Callee.(*vm.Function).Code() == code })
}

// sharesObjects reports whether a call seems to take an object that this unit has made, or to return a new one.
func (f *function) sharesObjects(code *vm.Code, args []*ssa.Value) bool {
	return slices.ContainsFunc(args, func(x *ssa.Value) bool { return x.Class == ssa.Pointer && f.Origin(x).IsObject() }) ||
		returnsObject(code, 2)
}

// returnsObject looks at code, and to the given depth at the functions that it calls.
func returnsObject(code *vm.Code, depth int) bool {
	return slices.ContainsFunc(code.Results, func(s ir.Slot) bool { return rtype.HasPointers(code.Type(s)) }) &&
		slices.ContainsFunc(code.Ops, func(op ir.Op) bool {
			return op.Kind == ir.OpFresh || op.Kind == ir.OpSliceOf ||
				op.Kind == ir.OpCall && depth > 0 && returnsObject(op.Callee.(*vm.Function).Code(), depth-1)
		})
}

// staysAsItIs reports whether code, which is about to be inlined, will be callee's definition whenever it is reached.
func (f *function) staysAsItIs(callee *vm.Function, code *vm.Code, args []*ssa.Value) bool {
	if !callee.Redefinable || code.Runtime.Final.Load() || slices.Contains(f.trusted, code) {
		return true
	}
	if !slices.Contains(f.worthTrusting, code) && f.sharesObjects(code, args) {
		f.worthTrusting = append(f.worthTrusting, code)
	}
	return false
}

// inline translates a call in place. Closure is the func value, if code has captured variables.
func (f *function) inline(code *vm.Code, closure *ssa.Value, args []*ssa.Value) []*ssa.Value {
	f.inlined += len(code.Ops)
	f.address(unsafe.Pointer(code))
	g := f.newFunction(code, f)
	g.closure = closure
	g.writeAll(code.Params, args)
	if g.translate(0); f.Block == nil { // it never returns
		f.Start(f.NewBlock())
	}
	return g.readAll(code.Results)
}
