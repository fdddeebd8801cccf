package vm

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A callSite is an instruction that may call an interpreted function.
type callSite struct {
	args, results []ir.Slot
	next          step
}

// call returns the step of an OpCall.
func (site *callSite) call(fn *Function) step {
	return func(f *Frame) step {
		code := fn.Code()
		if !f.thread.runsCompiled(code) {
			return site.interpret(f, &fn.closure, code)
		}
		call := code.call()
		closure := fn.Closure(call.typ)
		closure.adopt(code)
		call.guarded(f, unsafe.Pointer(&closure), site.args, site.results)
		return site.next
	}
}

// callValue returns the step of an OpCallValue.
func (site *callSite) callValue(caller *Code, op *ir.Op) step {
	fn, call, profile := op.In[0], newGoCall(caller.Type(op.In[0])), new(calleeProfile)
	caller.callees.Store(op, profile)
	return func(f *Frame) step {
		value := *at[unsafe.Pointer](f, fn)
		if value == nil {
			PanicNil()
		}
		if c := closureOf(value); c != nil {
			code := c.code.Load()
			if profile.note(code); !f.thread.runsCompiled(code) {
				return site.interpret(f, c, code)
			}
			c.adopt(code)
		}
		call.guarded(f, f.addr(fn), site.args, site.results)
		return site.next
	}
}

// A calleeProfile says which of the cell's functions a func value has been.
type calleeProfile struct {
	first  atomic.Pointer[Code]
	varies atomic.Bool
}

func (p *calleeProfile) note(code *Code) {
	if p.first.Load() != code && !p.first.CompareAndSwap(nil, code) {
		p.varies.Store(true)
	}
}

// UsualCallee returns the only function that the interpreter has seen an OpCallValue call, or nil.
func (c *Code) UsualCallee(op *ir.Op) *Code {
	if p, ok := c.callees.Load(op); ok && !p.(*calleeProfile).varies.Load() {
		return p.(*calleeProfile).first.Load()
	}
	return nil
}

// interpret starts the call, and leaves it to Frame.interpret to go on with if it can.
func (site *callSite) interpret(f *Frame, c *Closure, code *Code) step {
	callee := f.thread.push(c, code)
	for i, move := range code.params {
		move(callee.addr(code.Params[i]), f.addr(site.args[i]))
	}
	if code.Defers == ir.None {
		callee.site, f.thread.calling = site, true
		return nil
	}
	callee.run()
	f.finish(callee, site.results)
	return site.next
}

func (f *Frame) finish(callee *Frame, results []ir.Slot) {
	for i, dst := range results {
		callee.code.results[i](f.addr(dst), callee.addr(callee.code.Results[i]))
	}
	callee.pop()
}

// A goCall passes slots to real funcs of one signature, by reflection.
type goCall struct {
	typ             reflect.Type
	fn              rtype.Ref
	params, results []rtype.Ref
}

func newGoCall(t reflect.Type) *goCall {
	c := &goCall{typ: t, fn: rtype.At(t, nil)}
	for p := range t.Ins() {
		c.params = append(c.params, rtype.At(p, nil))
	}
	for r := range t.Outs() {
		c.results = append(c.results, rtype.At(r, nil))
	}
	return c
}

func callWith(fn reflect.Value, args []reflect.Value) []reflect.Value {
	if fn.Type().IsVariadic() {
		return fn.CallSlice(args)
	}
	return fn.Call(args)
}

// invoke calls the func value that is stored at fn.
func (c *goCall) invoke(f *Frame, fn unsafe.Pointer, args []ir.Slot) []reflect.Value {
	in := make([]reflect.Value, 0, 6)
	for i, p := range c.params {
		in = append(in, p.Moved(f.addr(args[i])).Value())
	}
	return callWith(c.fn.Moved(fn).Value(), in)
}

func (c *goCall) deliver(f *Frame, out []reflect.Value, results []ir.Slot) {
	for i, dst := range results {
		c.results[i].Moved(f.addr(dst)).Value().Set(out[i])
	}
}

// reflectedMethod is the code of every method value that reflect makes. It is a
// wrapper, which recover looks through.
var reflectedMethod = reflect.ValueOf(runtimeError("")).Method(0).Pointer()

// guarded calls a func that may block, or call back into the cell.
func (c *goCall) guarded(f *Frame, fn unsafe.Pointer, args, results []ir.Slot) {
	f.inGo = codeAddress(*(*unsafe.Pointer)(fn)) != reflectedMethod
	out := c.invoke(f, fn, args)
	f.thread.top, f.inGo = f, false // the callee may have recovered from a panic in calls of its own
	f.exitIfStopped()
	c.deliver(f, out, results)
}

func callLibrary(op *ir.Op) func(*Frame) {
	call, fn := newGoCall(op.Func.Type()), new(rtype.FuncPointer(op.Func))
	return func(f *Frame) { call.guarded(f, unsafe.Pointer(fn), op.In, op.Out) }
}

// apply calls one of our own helpers, the commonest of them without reflection.
func apply(op *ir.Op) func(*Frame) {
	switch fn := op.Func.Interface().(type) {
	case func(x, y exact.Int) exact.Int:
		return applyBinary(op, fn)
	case func(x, y exact.Int) bool:
		return applyBinary(op, fn)
	case func(x, y string) string:
		return applyBinary(op, fn)
	case func(int64) exact.Int:
		return func(f *Frame) { *at[exact.Int](f, op.Out[0]) = fn(*at[int64](f, op.In[0])) }
	}
	call, fn := newGoCall(op.Func.Type()), new(rtype.FuncPointer(op.Func))
	return func(f *Frame) { call.deliver(f, call.invoke(f, unsafe.Pointer(fn), op.In), op.Out) }
}

func applyBinary[T, R any](op *ir.Op, fn func(x, y T) R) func(*Frame) {
	dst, x, y := op.Out[0], op.In[0], op.In[1]
	return func(f *Frame) { *at[R](f, dst) = fn(*at[T](f, x), *at[T](f, y)) }
}
