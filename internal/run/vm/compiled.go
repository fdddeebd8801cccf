package vm

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// This file is what compiled forms of functions need of the interpreter.

// Compiled is the machine code for a Code.
type Compiled struct {
	// Enter runs it with the captures and parameters in an array of rtype.Ref,
	// one for each slot, and leaves the results there.
	Enter func(slots unsafe.Pointer)
	// Value is its func value, if it captures nothing.
	Value unsafe.Pointer
}

// Attach makes calls of c run compiled code, until detach is called.
func (c *Code) Attach(compiled *Compiled) (detach func()) {
	c.compiled.Store(compiled)
	return func() { c.compiled.CompareAndSwap(compiled, nil) }
}

// EnterCompiled starts a run of compiled code on this goroutine. It returns the
// task's Allowance, and how much of it has been used.
func EnterCompiled() (allowance unsafe.Pointer, stack int64) {
	// Each call from a library comes here, such as each comparison of a sort.
	last, id := task.LastStack()
	if t, ok := last.(*thread); ok {
		if used, isOurs := rtype.StackBytesIfOn(id); isOurs && t.compiled {
			return t.task.Allowance(), int64(used)
		}
	}
	t := currentThread()
	t.compiled = true
	return t.task.Allowance(), int64(rtype.StackBytes())
}

// CheckCompiled is called when compiled code reckons that it has used its
// allowance. It returns the true amount, if that is less.
func CheckCompiled() (stack int64) {
	task.ExitIfStopped()
	if rtype.StackBytes() > task.MaxStack-task.MaxStack/16 { // the margin keeps these checks rare
		task.Fault(errOverflow)
	}
	return int64(rtype.StackBytes())
}

// deferringCode runs the body of a compiled function that defers.
var deferringCode = &Code{role: Library, defers: 0, first: func(f *Frame) step {
	f.inNative = true
	f.body()
	return nil
}}

// RunDeferring runs body, and then the calls that it has added to list.
func RunDeferring(list unsafe.Pointer, body func()) {
	t := currentThread()
	f := &Frame{slots: []rtype.Ref{{Addr: list}}, code: deferringCode, thread: t, caller: t.top, body: body}
	t.top = f
	f.run()
	t.top = f.caller
}

// Performer returns a function that performs instruction i, given the addresses
// of its Out and then its In slots, less those that are None.
func (c *Code) Performer(i int) func(operands []unsafe.Pointer) {
	in := c.body[i]
	operands := slices.DeleteFunc(slices.Concat(in.Out, in.In), func(s Slot) bool { return s == None })
	frames := sync.Pool{New: func() any {
		f := &Frame{code: c}
		for _, s := range c.slots {
			f.slots = append(f.slots, rtype.At(s.typ, nil))
		}
		return f
	}}
	return func(addresses []unsafe.Pointer) {
		f := frames.Get().(*Frame)
		f.thread = currentThread()
		for i, s := range operands {
			f.slots[s].Addr = addresses[i]
		}
		in.do(f)
		frames.Put(f)
	}
}
