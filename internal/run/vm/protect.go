package vm

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// Only Go code can catch a panic, so compiled code that defers runs under Protect.
// A function that cannot recover needs no Protect of its own, if there is no library's
// frame between it and one: it leaves a Pending in its frame for that one to find.

// A Body is compiled code that takes two addresses.
type Body func(x, y unsafe.Pointer)

// Pending is a compiled function's deferred calls.
type Pending struct {
	List ir.DeferList
	Code *Code
}

// An Unwinding is a panic that has left a Body, with the deferred calls of the frames that it has passed.
type Unwinding struct {
	panicking *panicking
	passed    []Pending
}

// Protect runs a body. If that panics, the result is not nil, and the caller must call its
// Finish. Code and list are those of the function whose body it is, or nil.
func Protect(body Body, x, y unsafe.Pointer, code *Code, list *ir.DeferList) (u *Unwinding) {
	returned := false
	defer func() {
		if !returned {
			u = stop(recover(), rtype.Height(unsafe.Pointer(&returned)), code, list)
		}
	}()
	shield(body, x, y)
	returned = true
	return nil
}

// shield is there to be recognised: only Protect calls it, so it has one return address.
//
//go:noinline
func shield(body Body, x, y unsafe.Pointer) { body(x, y) }

// ShieldReturn is the return address of the nearest Go function, when that is just under a Protect.
var ShieldReturn = sync.OnceValue(func() (address uintptr) {
	Protect(func(_, _ unsafe.Pointer) {
		var callers [1]uintptr
		runtime.Callers(3, callers[:])
		address = callers[0]
	}, nil, nil, nil, nil)
	return address
})

// stop handles a panic with the value v, or else runtime.Goexit, while the frames above height are still there.
func stop(v any, height int, code *Code, list *ir.DeferList) *Unwinding {
	t, u := currentThread(), new(Unwinding)
	visited := stack.Noted(height, t.exited, func(words unsafe.Pointer) {
		pending := (*Pending)(words)
		var calls ir.DeferList
		for last := &calls; pending.List != nil; pending.List = pending.List.Next { // its entries are in its frame
			*last = &ir.Deferred{Call: pending.List.Call}
			last = &(*last).Next
		}
		if calls != nil {
			u.passed = append(u.passed, Pending{calls, pending.Code})
		}
	})
	if v == nil {
		t.exited = visited
		u.Finish(code, list)
		return nil
	}
	u.panicking = t.catch(v, height)
	return u
}

// Finish makes the deferred calls, and returns if they recover the panic.
func (u *Unwinding) Finish(code *Code, list *ir.DeferList) {
	t := currentThread()
	f := &Frame{thread: t, caller: t.top, height: rtype.StackBytes(), panicking: u.panicking}
	t.top = f
	defer func() { t.top = f.caller }()
	f.unwind(nil, func() {
		for ; len(u.passed) > 0; u.passed = u.passed[1:] {
			f.code = u.passed[0].Code
			f.runDeferred(&u.passed[0].List)
		}
		if code != nil {
			f.code = code
			f.runDeferred(list)
		}
	})
}
