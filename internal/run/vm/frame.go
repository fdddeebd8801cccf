package vm

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// MaxDepth is the most interpreted calls that one goroutine may have in progress.
const MaxDepth = 1 << 20

var errOverflow = errors.New("stack overflow: recursion is endless, or too deep")

// A Frame is a call in progress. It starts as yaegi's frame does, and yaegi's
// closures read nothing of it but slots.
type Frame struct {
	_     [4]uintptr
	slots []rtype.Ref

	code   *Code
	at     step
	thread *thread
	caller *Frame
	depth  int
	// site is the caller's instruction, unless the frame has its own call of run.
	site *callSite
	// panicking is what this frame's deferred calls may recover.
	panicking *panicking
	// inNative is set while the frame waits for compiled code, which has no frames.
	inNative bool
	// body stands in for instructions in the frame of a compiled function that defers.
	body func()
}

// A thread is the interpreter's state on one goroutine.
type thread struct {
	task      *task.Task
	top       *Frame
	panicking *panicking
	// compiled is set once a compiled cell has run on the goroutine.
	compiled bool
	// calling is set by a step that has pushed a frame for interpret to go on in.
	calling bool
}

func currentThread() *thread {
	return task.StackOf(rtype.GoroutineID(), func(t *task.Task) task.Stack { return &thread{task: t} }).(*thread)
}

func (f *Frame) addr(s Slot) unsafe.Pointer { return f.slots[s].Addr }

// at returns the address of a slot that has the layout of T.
func at[T any](f *Frame, s Slot) *T { return (*T)(f.slots[s].Addr) }

func (f *Frame) exitIfStopped() {
	if f.thread.task.Stopped() && f.code.role != Cleanup {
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

// push starts a call of c. The caller then sets the parameters and calls run.
func (t *thread) push(c *closure) *Frame {
	code := c.function.code.Load()
	f, _ := code.idle.Get().(*Frame)
	if f == nil {
		f = code.newFrame()
	}
	f.thread, f.caller, f.site, f.depth, f.at, f.inNative = t, t.top, nil, 0, nil, false
	if t.top != nil {
		f.depth = t.top.depth + 1
	}
	if f.depth%256 == 0 && (f.depth >= MaxDepth || rtype.StackBytes() > task.MaxStack) {
		task.Fault(errOverflow)
	}
	for i, variable := range c.captured {
		f.slots[code.captures[i]].Addr = variable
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
	if compiled := f.code.compiled.Load(); compiled != nil {
		f.exitIfStopped()
		f.inNative = true
		compiled.Enter(unsafe.Pointer(unsafe.SliceData(f.slots)))
		return
	}
	f.poll()
	if f.code.defers != None {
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
