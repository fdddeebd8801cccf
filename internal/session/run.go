package session

import (
	"context"
	"errors"
	"time"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/chart"
	"github.com/bezout-lab/bezout/solver/progress"
)

// patience is how long a stopped task gets to end. Interpreted code and our own
// solvers take far less; a library call that takes more is left to finish, after
// which its goroutine exits.
const patience = 150 * time.Millisecond

// errClosed stops the goroutines of a session that is over.
var errClosed = errors.New("the session was closed")

func (s *Session) newTask(ctx context.Context) *task.Task {
	return task.New(progress.With(ctx, s.options.Progress), task.Env{
		Stdin: s.options.Stdin, Stdout: s.options.Stdout, Stderr: s.options.Stderr,
		Screen: s.options.Screen, Charts: chart.Renderer{}, MemoryLimit: s.options.MemoryLimit,
	})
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
func (s *Session) run(ctx context.Context, hints bool, f func()) error {
	t := s.newTask(ctx)
	stopWatching := watchMemory(t)
	done := launch(t, f)
	if hints {
		defer s.suggestNative(t)()
	}
	s.wait(ctx, t, done)
	if !t.Stopped() {
		s.leaveRunning(t, stopWatching)
		return nil
	}
	stopWatching()
	cause := context.Cause(t.Context())
	if !eventually(time.Now().Add(patience), func() bool { return isClosed(done) && t.Live() == 0 }) && cause == ErrInterrupted {
		s.warnf("A library call, or the unwinding of deep recursion, will finish in the background. None of the cell's own code will run.\n")
	}
	return s.runError(cause)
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
func (s *Session) leaveRunning(t *task.Task, stopWatching func()) {
	if t.Live() == 0 {
		stopWatching()
	}
	s.earlier = append(s.earlier, t)
	context.AfterFunc(t.Context(), func() {
		stopWatching()
		if cause := context.Cause(t.Context()); cause != errClosed {
			s.warnf("A goroutine of an earlier cell has failed, and the others of that cell were stopped:\n%v\n", s.runError(cause))
		}
	})
}

// stopEarlier stops whatever earlier cells have left running.
func (s *Session) stopEarlier() {
	deadline := time.Now().Add(patience)
	for _, t := range s.earlier {
		t.Stop(errClosed)
	}
	for _, t := range s.earlier {
		eventually(deadline, func() bool { return t.Live() == 0 })
	}
	s.earlier = nil
}
