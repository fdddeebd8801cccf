// Package task ties goroutines to the cell that started them.
//
// Go code in a cell passes no context around, yet the native code that it calls
// must stop on Ctrl-C and print to the right notebook. So each goroutine knows
// its task, and hands it on to the goroutines that it starts.
package task

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

// Input is a standard input whose reads can be given up without losing data.
type Input interface {
	// ReadContext is io.Reader's Read, but returns ctx's error once ctx is done.
	ReadContext(ctx context.Context, p []byte) (int, error)
}

// Env is the outside world as a cell sees it.
type Env struct {
	Stdin          Input
	Stdout, Stderr io.Writer
	Screen         display.Screen
	// Charts draws plots as images. If it is nil, they are only text.
	Charts figure.Renderer
	// MemoryLimit is the most heap, in bytes, that cells may hold.
	MemoryLimit int64
	// Locate says where in the user's files a call is. It may be nil.
	Locate func(Call) runtime.Frame
}

// A Task is one run of a cell, with every goroutine that it has started.
type Task struct {
	Env
	ctx      context.Context
	cancel   context.CancelCauseFunc
	stopping sync.Once
	// attention has a bit for each thing that running code must look up for.
	attention atomic.Int32
	released  atomic.Pointer[chan struct{}] // is closed at the end of the latest Hold
	live      atomic.Int64
	// started is set once a goroutine has a Stack, and parked once that one has been in Park.
	started atomic.Bool
	parked  atomic.Pointer[label]
}

// New returns a task whose context has the values of ctx. Only Stop ends it.
func New(ctx context.Context, env Env) *Task {
	t := &Task{Env: env}
	t.ctx, t.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	return t
}

// Context is done once the task has been stopped; its cause is Stop's.
func (t *Task) Context() context.Context { return t.ctx }

// Stop makes each goroutine of the task exit at its next check. The first
// cause is kept.
func (t *Task) Stop(cause error) {
	// A goroutine that sees the flag may call Stop on its way out, before the cause is set.
	t.stopping.Do(func() {
		t.attention.Or(stopped)
		t.cancel(cause)
	})
}

// Stopped reports whether Stop has been called.
func (t *Task) Stopped() bool { return t.attention.Load()&stopped != 0 }

// Live counts the goroutines started by Go that have not ended.
func (t *Task) Live() int { return int(t.live.Load()) }

// Context returns the context of the calling goroutine's task.
func Context() context.Context { return Current().ctx }

// ExitIfStopped ends the calling goroutine if its task has been stopped. It
// uses runtime.Goexit, which a cell's recover cannot swallow.
func ExitIfStopped() {
	if Current().Stopped() {
		runtime.Goexit()
	}
}

// Abort stops the calling goroutine's task for the given cause, and does not return.
func Abort(cause error) {
	Current().Stop(cause)
	runtime.Goexit()
}

// A Failure is the panic of a built-in that was given bad input. It is shown
// as a plain error at the position of the call.
type Failure struct{ Err error }

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Check returns only if err is nil. Otherwise it fails the built-in that
// called it, or ends the goroutine if the cause was an interrupt.
func Check(err error) {
	if err != nil {
		ExitIfStopped()
		panic(&Failure{err})
	}
}

// Must returns v after Check(err).
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Failf fails the built-in that called it.
func Failf(format string, args ...any) {
	Check(fmt.Errorf(format, args...))
}

// An Exit is the cause of a task that called os.Exit.
type Exit struct{ Code int }

func (e *Exit) Error() string { return fmt.Sprintf("exit status %d", e.Code) }
