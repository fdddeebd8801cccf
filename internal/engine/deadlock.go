package engine

import (
	"context"
	"time"

	"github.com/bezout-lab/bezout/internal/run/task"
)

const (
	// deadlockDelay is how long a cell runs before the first look for a deadlock.
	deadlockDelay = time.Second
	// deadlockPoll is out of step with memoryPoll, whose goroutine would seem awake at every look.
	deadlockPoll = 103 * time.Millisecond
	// deadlockShare keeps looking at very many goroutines to a small part of the time.
	deadlockShare = 20
)

// wait returns once done is closed or t is stopped, which an interrupt or a deadlock does.
func (e *Engine) wait(ctx context.Context, t *task.Task, done <-chan struct{}) {
	poll := time.NewTimer(deadlockDelay)
	defer poll.Stop()
	for {
		select {
		case <-done:
			return
		case <-t.Context().Done():
			return
		case <-ctx.Done():
			t.Stop(ErrInterrupted)
		case <-poll.C:
			switch began := time.Now(); {
			case e.library.ExpectsEvents():
			case task.Asleep() && !isClosed(done):
				e.reportDeadlock(t)
			default:
				poll.Reset(max(deadlockPoll, deadlockShare*time.Since(began)))
			}
		}
	}
}

// reportDeadlock ends t, unless a person is there to decide that.
func (e *Engine) reportDeadlock(t *task.Task) {
	deadlock := &task.Fatal{Err: task.ErrDeadlock, Trace: t.Waiting()}
	if e.options.Attended {
		e.warnf("%v\nThe cell waits until it is interrupted.\n", e.runError(deadlock))
	} else {
		t.Stop(deadlock)
	}
}
