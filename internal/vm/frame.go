package vm

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/rtype"
	"github.com/bezout-lab/bezout/internal/task"
)

const (
	// MaxDepth is the most calls that one goroutine may have in progress.
	MaxDepth = 1 << 20
	// maxStack leaves room below the size, 1 GiB, past which the runtime kills the process.
	maxStack = 480 << 20
)

// ErrOverflow is the value of the panic that ends endless recursion. As in Go,
// it cannot be recovered.
var ErrOverflow = errors.New("stack overflow: recursion is endless, or too deep")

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
	// panicking is what this frame's deferred calls may recover.
	panicking *panicking
}

// A thread is the interpreter's state on one goroutine.
type thread struct {
	task      *task.Task
	top       *Frame
	panicking *panicking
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

// push starts a call of c. The caller then sets the parameters and calls run.
func (t *thread) push(c *closure) *Frame {
	code := c.function.code.Load()
	f, _ := code.idle.Get().(*Frame)
	if f == nil {
		f = code.newFrame()
	}
	f.thread, f.caller, f.depth, f.at = t, t.top, 0, nil
	if t.top != nil {
		f.depth = t.top.depth + 1
	}
	if f.depth%256 == 0 && (f.depth >= MaxDepth || rtype.StackBytes() > maxStack) {
		task.Abort(&task.Panic{Value: ErrOverflow, Trace: t.top.trace()})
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
	f.exitIfStopped()
	if f.code.defers != None {
		f.runDeferring()
		return
	}
	for next := f.code.first; next != nil; next = next(f) {
		f.at = next
	}
}
