package session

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
func (s *Session) wait(ctx context.Context, t *task.Task, done <-chan struct{}) {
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
			case s.library.ExpectsEvents():
			case task.Asleep() && !isClosed(done):
				s.reportDeadlock(t)
			default:
				poll.Reset(max(deadlockPoll, deadlockShare*time.Since(began)))
			}
		}
	}
}

// reportDeadlock ends t, unless a person is there to decide that.
func (s *Session) reportDeadlock(t *task.Task) {
	deadlock := &task.Fatal{Err: task.ErrDeadlock, Trace: t.Waiting()}
	if s.options.Attended {
		s.warnf("%v\nThe cell waits until it is interrupted.\n", s.runError(deadlock))
	} else {
		t.Stop(deadlock)
	}
}
