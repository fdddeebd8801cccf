package vm

import (
	"runtime"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// panicking is a panic on its way up.
type panicking struct {
	value any
	// from is the frame in which it began. The frames that a panic passes are
	// never reused, so the chain can be read when it is needed.
	from *Frame
	// compiled holds the compiled calls that it has passed, which leave nothing to read.
	compiled []stack.Call
}

func (p *panicking) is(v any) bool {
	return p != nil && *(*rtype.Words)(unsafe.Pointer(&p.value)) == *(*rtype.Words)(unsafe.Pointer(&v))
}

// A runtimeError is one of Go's run-time panics that we raise ourselves.
type runtimeError string

func (e runtimeError) Error() string { return string(e) }
func (runtimeError) RuntimeError()   {}

var _ runtime.Error = runtimeError("")

// Panic is the built-in panic.
func Panic(v any) {
	currentThread().panicking = nil
	panic(v)
}

// Fault panics with a runtime.Error that has the given text.
func Fault(text string) { Panic(runtimeError(text)) }

// PanicNil panics as the use of a nil pointer does.
func PanicNil() { Fault("runtime error: invalid memory address or nil pointer dereference") }

func raise(op *ir.Op) func(*Frame) { return func(f *Frame) { Panic(*at[any](f, op.In[0])) } }

func fault(op *ir.Op) func(*Frame) { return func(*Frame) { Fault(op.Text) } }

// catch records the panic v, which a deferred function has just recovered. The
// stack is about to be cut back to height.
func (t *thread) catch(v any, height int) *panicking {
	p := t.panicking
	if !p.is(v) {
		p = &panicking{value: v, from: t.top}
		if op := t.top.op(); op != nil && op.Kind == ir.OpIndex { // it came from reflection, in other words than Go's
			p.value = t.top.indexError(op)
		}
	}
	p.compiled, t.panicking = stack.Calls(p.compiled, height, longestChain), nil
	return p
}

// attempt runs do and returns its panic, if any. To raise that again only after
// attempt has returned keeps the stack short, and unwinding linear.
func (t *thread) attempt(do func()) (p *panicking) {
	top, height := t.top, rtype.StackBytes()
	defer func() {
		if v := recover(); v != nil {
			p, t.top = t.catch(v, height), top
		}
	}()
	do()
	return nil
}

func (t *thread) resume(p *panicking) {
	if p != nil {
		t.panicking = p
		panic(p.value)
	}
}

// guard runs do. If that panics, it first drops the frames that do has pushed.
func (t *thread) guard(do func()) { t.resume(t.attempt(do)) }

func recoverPanic(op *ir.Op) func(*Frame) {
	return func(f *Frame) {
		var v any
		if deferring := f.rescuable(); deferring != nil {
			v, deferring.panicking = deferring.panicking.value, nil
		}
		*at[any](f, op.Out[0]) = v
	}
}

// rescuable returns the panicking frame whose deferred call f is, if any.
func (f *Frame) rescuable() *Frame {
	if f.code.Role >= ir.Wrapper { // "defer recover()" acts for the function that deferred it
		if f = f.caller; f == nil || f.inGo || f.panicking != nil {
			return nil
		}
	}
	return f.caller.panickingBelow()
}

// panickingBelow returns the panicking frame that a function called by f could rescue, if any.
func (f *Frame) panickingBelow() *Frame {
	for ; f != nil && !f.inGo; f = f.caller {
		if f.panicking != nil {
			return f
		} else if f.code.Role < ir.Wrapper {
			break
		}
	}
	return nil
}
