package task

import (
	"context"
	"go/token"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"unsafe"
)

// The runtime gives each goroutine one pointer for profiler labels, copies it
// to the goroutines that it starts, and promises to keep these two accessors
// (go.dev/issue/67401).

//go:linkname goroutineLabel runtime/pprof.runtime_getProfLabel
func goroutineLabel() unsafe.Pointer

//go:linkname setGoroutineLabel runtime/pprof.runtime_setProfLabel
func setGoroutineLabel(unsafe.Pointer)

// A label is what a task's goroutines keep in that pointer.
type label struct {
	_    [4]uintptr // the profiler reads this as an empty set of labels
	task *Task
	// owner is the goroutine that stack describes. Its children, which start
	// with the same label, make their own.
	owner uintptr
	stack Stack
	// main is set for the first goroutine of the task to have a stack.
	main bool
}

// A Stack is the interpreter's record of the calls in progress on one goroutine.
type Stack interface {
	// Trace returns the calls through which v was panicking, innermost first.
	Trace(v any) []Call
	// Park notes where the goroutine is about to wait, and Parked tells that to another goroutine.
	Park()
	Parked() []Call
}

// CurrentStack returns the calling goroutine's Stack. The interpreter sets it, if the program has one.
var CurrentStack func() Stack

// A Call is a line of a call chain.
type Call struct {
	Function string
	Pos      token.Pos
	// Count is how many such calls stand in a row.
	Count int
	// Cut is set if the chain was too long to follow beyond this line.
	Cut bool
}

// StackOf returns the Stack of the calling goroutine, whose identity is id.
// The first call on a goroutine makes it with start.
func StackOf(id uintptr, start func(*Task) Stack) Stack {
	if l := (*label)(goroutineLabel()); l != nil && l.owner == id {
		return l.stack
	}
	t := Current()
	l := &label{task: t, owner: id, stack: start(t), main: t.started.CompareAndSwap(false, true)}
	setGoroutineLabel(unsafe.Pointer(l))
	return l.stack
}

// process is the task of goroutines that no cell started, such as those of a test.
var process = sync.OnceValue(func() *Task {
	return New(context.Background(), Env{
		Stdin: NewInput(os.Stdin), Stdout: os.Stdout, Stderr: os.Stderr, MemoryLimit: math.MaxInt64,
	})
})

// Current returns the calling goroutine's task.
func Current() *Task {
	if l := (*label)(goroutineLabel()); l != nil {
		return l.task
	}
	return process()
}

// A Panic is the cause of a task in which nothing recovered a panic.
type Panic struct {
	Value any
	Trace []Call
}

func (*Panic) Error() string { return "panic" }

// A Fatal is the cause of a task that did what would end a Go program, with no
// chance to recover.
type Fatal struct {
	Err   error
	Trace []Call
}

func (f *Fatal) Error() string { return f.Err.Error() }

// Fault stops the calling goroutine's task with a Fatal, and does not return.
func Fault(err error) { Abort(&Fatal{err, trace(nil)}) }

// trace returns the calling goroutine's Stack's Trace, if the program has an interpreter.
func trace(v any) []Call {
	if CurrentStack == nil {
		return nil
	}
	return CurrentStack().Trace(v)
}

// goroutines is the sum of Live over all tasks.
var goroutines atomic.Int64

// Go runs f in a new goroutine of the task. A panic stops the task, not the process.
func (t *Task) Go(f func()) {
	t.checkCrowd(t.live.Add(1))
	goroutines.Add(1)
	go func() {
		defer t.live.Add(-1)
		defer goroutines.Add(-1)
		t.Call(f)
	}()
}

// Call makes the calling goroutine one of the task's and runs f.
func (t *Task) Call(f func()) {
	setGoroutineLabel(unsafe.Pointer(&label{task: t}))
	debug.SetPanicOnFault(true) // a wild pointer, from unsafe or a data race, need not cost the session
	defer func() {
		if v := recover(); v != nil {
			t.Stop(&Panic{v, trace(v)})
			runtime.Goexit()
		}
	}()
	ExitIfStopped()
	f()
}
