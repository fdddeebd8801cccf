package vm

import (
	"reflect"
	"runtime"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/rtype"
	"github.com/bezout-lab/bezout/internal/task"
)

// panicking is a panic on its way up.
type panicking struct {
	value any
	// from is the frame in which it began. The frames that a panic passes are
	// never reused, so the chain can be read when it is needed.
	from *Frame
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
				p = &panicking{v, t.top}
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

func (f *Frame) instruction() *instruction {
	if f == nil || f.at == nil {
		return nil
	}
	return f.code.origins[identity(f.at)]
}

// Trace implements task.Stack.
func (t *thread) Trace(v any) []task.Call {
	if t.panicking.is(v) {
		return t.panicking.from.trace()
	}
	return t.top.trace()
}

func (f *Frame) trace() []task.Call {
	var calls []task.Call
	for ; f != nil; f = f.caller {
		in := f.instruction()
		if in == nil || f.code.role == Library || !in.pos.IsValid() {
			continue
		}
		if n := len(calls); n > 0 && calls[n-1].Pos == in.pos && calls[n-1].Function == f.code.name {
			calls[n-1].Count++
		} else if f.code.role == User || n == 0 {
			calls = append(calls, task.Call{Function: f.code.name, Pos: in.pos, Count: 1})
		}
	}
	return calls
}

// Panic panics with the value in the empty interface x.
func (b *Builder) Panic(x Slot) {
	b.native(func(f *Frame) {
		f.thread.panicking = nil
		panic(*at[any](f, x))
	})
}

// Fault panics with a runtime.Error that has the given text.
func (b *Builder) Fault(text string) {
	b.native(func(*Frame) { panic(runtimeError(text)) })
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
	b.native(func(f *Frame) {
		calls := at[deferList](f, list)
		*calls = append(*calls, *at[unsafe.Pointer](f, thunk))
	})
}

// Recover sets the empty interface dst as Go's recover does.
func (b *Builder) Recover(dst Slot) {
	b.native(func(f *Frame) {
		deferring := f.caller
		for deferring != nil && deferring.code.role >= Wrapper {
			deferring = deferring.caller
		}
		var v any
		if f.code.role < Wrapper && deferring != nil && deferring.panicking != nil {
			v, deferring.panicking = deferring.panicking.value, nil
		}
		*at[any](f, dst) = v
	})
}

func (f *Frame) runDeferring() {
	exiting := true
	defer func() {
		if exiting { // by runtime.Goexit
			f.thread.top, f.panicking = f, nil
			f.runDeferred()
		}
	}()
	f.panicking = f.thread.attempt(func() {
		for next := f.code.first; next != nil; next = next(f) {
			f.at = next
		}
	})
	p := f.runDeferred()
	exiting = false
	if p != nil {
		f.thread.resume(p)
	}
}

// runDeferred makes the deferred calls and returns the panic that is left.
func (f *Frame) runDeferred() *panicking {
	for calls := at[deferList](f, f.code.defers); len(*calls) > 0; {
		thunk := closureOf((*calls)[len(*calls)-1])
		*calls = (*calls)[:len(*calls)-1]
		if f.thread.task.Stopped() && thunk.function.code.Load().role != Cleanup {
			continue
		}
		if p := f.thread.attempt(func() { f.call(thunk, nil, nil) }); p != nil {
			f.panicking = p
		}
	}
	p := f.panicking
	f.panicking = nil
	return p
}

var _ runtime.Error = runtimeError("")
