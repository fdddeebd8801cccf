package vm

import (
	"errors"
	"runtime"
	"sync"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// ErrStackOverflow is the fault of calls that take more than their task's MaxStack.
var ErrStackOverflow = errors.New("stack overflow: recursion is endless, or too deep")

// frameDiscount is about how many times larger an interpreted frame is than a
// compiled one. It counts for that much less, so that both tiers go about as deep.
const frameDiscount = 8

// A Frame is an interpreted call in progress. It starts as yaegi's frame does,
// and yaegi's closures read nothing of it but slots.
type Frame struct {
	_     [4]uintptr
	slots []rtype.Ref

	code   *Code
	at     step
	thread *thread
	caller *Frame
	// bytes is the size of this frame and its callers'; height is the goroutine's stack below it.
	bytes, height int
	// site is the caller's instruction, unless the frame has its own call of run.
	site *callSite
	// panicking is what this frame's deferred calls may recover.
	panicking *panicking
	// inGo is set while the frame waits for a library or for compiled code, which have no Frames.
	inGo bool
	// ending is set while it makes its deferred calls.
	ending bool
}

// A thread is the interpreter's state on one goroutine.
type thread struct {
	task      *task.Task
	top       *Frame
	panicking *panicking
	// parked holds the innermost compiled calls at the latest Park.
	parked []stack.Call
	// calling is set by a step that has pushed a frame for interpret to go on in.
	calling bool
	// exited is what runtime.Goexit has passed. It pops no frames, so without
	// this each Protect would walk all those of the ones before it.
	exited stack.Span
}

func init() { task.CurrentStack = func() task.Stack { return currentThread() } }

func currentThread() *thread {
	return task.StackOf(rtype.GoroutineID(), func(t *task.Task) task.Stack { return &thread{task: t} }).(*thread)
}

func (f *Frame) addr(s ir.Slot) unsafe.Pointer { return f.slots[s].Addr }

// at returns the address of a slot that has the layout of T.
func at[T any](f *Frame, s ir.Slot) *T { return (*T)(f.slots[s].Addr) }

func (f *Frame) exitIfStopped() {
	if f.thread.task.Stopped() && f.code.Role != ir.Cleanup {
		runtime.Goexit()
	}
}

// poll is at the head of every loop and function.
func (f *Frame) poll() {
	if f.thread.task.WantsAttention() {
		f.thread.task.Attend()
		f.exitIfStopped()
	}
}

// Poll is what compiled code calls when the scheduler or its task wants attention.
func Poll() {
	task.Current().Attend()
	task.ExitIfStopped()
}

// runsCompiled counts a call of code, and reports whether it goes to the second tier.
// A call that may recover a panic does not: compiled code takes recover for nil.
func (t *thread) runsCompiled(code *Code) bool {
	return code.warm() && !code.couldRecover(t.top) && code.Compiled() != nil
}

// warm counts a call, and reports whether c is hot.
func (c *Code) warm() bool {
	r := c.Runtime
	return r.Compiler != nil && c.heat.Add(1) > r.thresholds.Load().Call
}

// couldRecover reports whether a call of c by caller, which may be nil, could recover a panic.
func (c *Code) couldRecover(caller *Frame) bool {
	if !c.mayRecover || caller == nil || caller.inGo {
		return false
	}
	return caller.panickingBelow() != nil || c.Role >= ir.Wrapper && caller.caller.panickingBelow() != nil // as in rescuable
}

// loopHead returns the step at the head of a loop, which moves a hot call to the second tier.
func (c *Code) loopHead(head ir.Label, next step) step {
	r := c.Runtime
	rest := sync.OnceValue(func() Body { return r.Compiler.Loop(c, head) })
	return func(f *Frame) step {
		f.poll()
		if r.Compiler == nil || c.heat.Add(1) <= r.thresholds.Load().Loop || c.couldRecover(f.caller) || rest() == nil {
			return next
		}
		f.at, f.inGo = nil, true
		if u := Protect(rest(), unsafe.Pointer(unsafe.SliceData(f.slots)), nil, nil, nil); u != nil {
			u.Finish(nil, nil)
		}
		f.inGo = false
		return nil
	}
}

// push starts a call of c, whose code is given. The caller then sets the parameters and calls run.
func (t *thread) push(c *Closure, code *Code) *Frame {
	f, _ := code.idle.Get().(*Frame)
	if f == nil {
		f = code.newFrame()
	}
	f.thread, f.caller, f.site, f.at, f.inGo, f.ending = t, t.top, nil, nil, false, false
	f.bytes, f.height = code.frameBytes, rtype.StackBytes()
	if t.top != nil {
		f.bytes += t.top.bytes
	}
	if f.height+f.bytes/frameDiscount > t.task.MaxStack() || int64(f.bytes) > t.task.MemoryLimit/2 {
		task.Fault(ErrStackOverflow)
	}
	for i, variable := range c.captured(code) {
		f.slots[code.Captures[i]].Addr = variable
	}
	t.top = f
	return f
}

// pop ends a call whose results have been read.
func (f *Frame) pop() {
	f.thread.top = f.caller
	f.thread, f.caller = nil, nil
	f.code.idle.Put(f)
}

func (f *Frame) run() {
	f.poll()
	if f.code.Defers != ir.None {
		f.runDeferring()
	} else {
		f.interpret()
	}
}

// interpret steps through f and the plain calls that it makes. Those take none of
// the goroutine's stack, which the runtime would copy and scan over and over.
func (f *Frame) interpret() {
	for t, next := f.thread, f.code.first; ; {
		for ; next != nil; next = next(f) {
			f.at = next
		}
		switch site, caller := f.site, f.caller; {
		case t.calling:
			f, t.calling = t.top, false
			f.poll()
			next = f.code.first
		case site != nil:
			caller.finish(f, site.results)
			f, next = caller, site.next
		default:
			return
		}
	}
}
