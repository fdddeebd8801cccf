package vm

import (
	"reflect"
	"runtime"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// panicking is a panic on its way up.
type panicking struct {
	value any
	// from is the frame in which it began. The frames that a panic passes are
	// never reused, so the chain can be read when it is needed.
	from *Frame
	// stack is the goroutine's, if compiled cells may be on it.
	stack []uintptr
}

func (p *panicking) is(v any) bool {
	return p != nil && *(*rtype.Words)(unsafe.Pointer(&p.value)) == *(*rtype.Words)(unsafe.Pointer(&v))
}

// A runtimeError is one of Go's run-time panics that we raise ourselves.
type runtimeError string

func (e runtimeError) Error() string { return string(e) }
func (runtimeError) RuntimeError()   {}

const errNilPointer = runtimeError("runtime error: invalid memory address or nil pointer dereference")

// attempt runs do and returns its panic, if any. To raise that again only after
// attempt has returned keeps the stack short, and unwinding linear.
func (t *thread) attempt(do func()) (p *panicking) {
	top := t.top
	defer func() {
		if v := recover(); v != nil {
			if p = t.panicking; !p.is(v) {
				p = &panicking{v, t.top, t.stack()}
				if in := t.top.instruction(); in != nil && in.explain != nil {
					p.value = in.explain(t.top)
				}
			}
			t.top, t.panicking = top, nil
		}
	}()
	do()
	return nil
}

func (t *thread) resume(p *panicking) {
	t.panicking = p
	panic(p.value)
}

// Panic panics with the value in the empty interface x.
func (b *Builder) Panic(x Slot) {
	b.supply(op(OpOther, None, x), func(f *Frame) {
		f.thread.panicking = nil
		panic(*at[any](f, x))
	})
}

// Fault panics with a runtime.Error that has the given text.
func (b *Builder) Fault(text string) {
	b.supply(op(OpFault, None), func(*Frame) { panic(runtimeError(text)) })
}

// deferList holds func values of no parameters and no results.
type deferList []unsafe.Pointer

// Deferring makes the function one that may defer calls, and returns the slot
// of their list, which closures may capture. It must be the first instruction.
func (b *Builder) Deferring() Slot {
	b.code.defers = b.Alias(reflect.TypeFor[deferList]())
	b.Fresh(b.code.defers)
	return b.code.defers
}

// Defer adds the func() in thunk to a list from Deferring.
func (b *Builder) Defer(list, thunk Slot) {
	b.supply(op(OpDefer, None, list, thunk), func(f *Frame) {
		calls := at[deferList](f, list)
		*calls = append(*calls, *at[unsafe.Pointer](f, thunk))
	})
}

// Recover sets the empty interface dst as Go's recover does.
func (b *Builder) Recover(dst Slot) {
	b.supply(op(OpRecover, dst), func(f *Frame) {
		var v any
		if deferring := f.rescuable(); deferring != nil {
			v, deferring.panicking = deferring.panicking.value, nil
		}
		*at[any](f, dst) = v
	})
}

// rescuable returns the panicking frame whose deferred call f is, if any.
func (f *Frame) rescuable() *Frame {
	if f.code.role >= Wrapper { // "defer recover()" acts for the function that deferred it
		if f = f.caller; f == nil || f.panicking != nil {
			return nil
		}
	}
	for f = f.caller; f != nil && !f.inNative; f = f.caller {
		if f.panicking != nil {
			return f
		} else if f.code.role < Wrapper {
			break
		}
	}
	return nil
}

func (f *Frame) runDeferring() {
	exiting := true
	defer func() {
		if exiting { // by runtime.Goexit
			f.thread.top, f.panicking = f, nil
			f.runDeferred()
		}
	}()
	f.panicking = f.thread.attempt(f.interpret)
	p := f.runDeferred()
	exiting = false
	if p != nil {
		f.thread.resume(p)
	}
}

// runDeferred makes the deferred calls and returns the panic that is left.
func (f *Frame) runDeferred() *panicking {
	for calls := at[deferList](f, f.code.defers); len(*calls) > 0; {
		value := (*calls)[len(*calls)-1]
		*calls = (*calls)[:len(*calls)-1]
		call, thunk := *(*func())(unsafe.Pointer(&value)), closureOf(value)
		if f.inNative = thunk == nil; thunk != nil {
			call = func() { f.call(thunk, nil, nil) }
		}
		if f.thread.task.Stopped() && (thunk == nil || thunk.function.Code().role != Cleanup) {
			continue
		}
		if p := f.thread.attempt(call); p != nil {
			f.panicking = p
		}
	}
	p := f.panicking
	f.panicking = nil
	return p
}

var _ runtime.Error = runtimeError("")
