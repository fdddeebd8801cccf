package engine

import (
	"context"
	"errors"
	"go/token"
	"sync/atomic"
	"time"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/progress"
)

// Patience is how long a stopped task gets to end. A cell's code and our own
// solvers take far less; a library call that takes more is left to finish, after
// which its goroutine exits. Tests raise it, since their machine may stall.
var Patience = 150 * time.Millisecond

// errClosed stops the goroutines of a session that is over.
var errClosed = errors.New("the session was closed")

// A countedInput tells whether a cell has read it.
type countedInput struct {
	task.Input
	reads atomic.Int64
}

func (in *countedInput) ReadContext(ctx context.Context, p []byte) (int, error) {
	in.reads.Add(1)
	return in.Input.ReadContext(ctx, p)
}

func (e *Engine) newTask(ctx context.Context) *task.Task {
	return task.New(progress.With(ctx, e.options.Progress), e.options.Env)
}

// launch runs f as the main goroutine of t. The channel is closed when that has ended.
func launch(t *task.Task, f func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		returned := false
		defer func() {
			if !returned {
				outlive(t)
			}
			close(done)
		}()
		t.Call(f)
		returned = true
	}()
	return done
}

// outlive does as Go does when the main goroutine exits: it waits for the others, and then fails.
func outlive(t *task.Task) {
	for t.Live() > 0 && !t.Stopped() {
		time.Sleep(time.Millisecond)
	}
	t.Stop(errors.New("no goroutines (main called runtime.Goexit) - deadlock!")) //nolint:staticcheck // Go's own words
}

// run runs f as a new task, until it returns or something stops the task.
func (e *Engine) run(ctx context.Context, f func()) error {
	t := e.newTask(ctx)
	var leftFirst atomic.Bool // f ended, by returning or panicking, with no other goroutine about
	done := launch(t, func() {
		defer func() { leftFirst.Store(!t.Stopped() && t.Live() == 0) }()
		e.runtime.RunInForeground(f)
	})
	ended := func() bool { return isClosed(done) && t.Live() == 0 }
	e.watchdog.watch(t, ended)
	e.wait(ctx, t, done)
	if !t.Stopped() {
		e.leaveRunning(t)
		return nil
	}
	<-t.Context().Done() // another goroutine's Stop may not have set the cause yet
	cause := context.Cause(t.Context())
	if !eventually(time.Now().Add(Patience), ended) && cause == ErrInterrupted {
		e.warnf("A library call, or the unwinding of deep recursion, will finish in the background. None of the cell's own code will run.\n")
	}
	if p, ok := cause.(*task.Panic); ok && leftFirst.Load() {
		failure := e.panicError(p)
		failure.statement = recurringAt(p)
		return failure
	}
	return e.runError(cause)
}

// recurringAt returns the outermost call of a panic that the same code would meet again.
func recurringAt(p *task.Panic) token.Pos {
	if err, ok := p.Value.(*task.Failure); ok && errors.Is(err, task.ErrOutOfMemory) || len(p.Trace) == 0 {
		return token.NoPos
	}
	if outermost := p.Trace[len(p.Trace)-1]; outermost.Function == "" && !outermost.Cut {
		return outermost.Pos
	}
	return token.NoPos
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// eventually reports whether ended becomes true before the deadline.
func eventually(deadline time.Time, ended func() bool) bool {
	for !ended() && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	return ended()
}

// leaveRunning looks after the task of a cell that has ended, which may still
// have goroutines, or timers that will start some.
func (e *Engine) leaveRunning(t *task.Task) {
	e.earlier = append(e.earlier, t)
	context.AfterFunc(t.Context(), func() {
		if cause := context.Cause(t.Context()); cause != errClosed {
			e.warnf("A goroutine of an earlier cell has failed, and the others of that cell were stopped:\n%v\n", e.runError(cause))
		}
	})
}

// stopEarlier stops whatever earlier cells have left running.
func (e *Engine) stopEarlier() {
	deadline := time.Now().Add(Patience)
	for _, t := range e.earlier {
		t.Stop(errClosed)
	}
	for _, t := range e.earlier {
		eventually(deadline, func() bool { return t.Live() == 0 })
	}
	e.earlier = nil
}
