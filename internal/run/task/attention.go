package task

import (
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// MaxStack is the most stack, in bytes, that a goroutine of a cell may use. It
// leaves room below the size, 1 GiB, past which the runtime kills the process.
const MaxStack = 480 << 20

// The bits of Task.attention.
const (
	stopped = 1 << iota
	held
)

// WantsAttention is what running code asks at every loop and call. If it
// is true, the task has been stopped or held, and it must call Attend.
func (t *Task) WantsAttention() bool { return t.attention.Load() != 0 }

// AttentionPath tells compiled code where the flags of WantsAttention are. The
// runtime's record of a goroutine has at label a pointer, which may be nil. What that
// points to has at task another pointer, and what that points to has an int32 at flags.
func AttentionPath() (labelAt, taskAt, flagsAt uintptr, ok bool) {
	defer setGoroutineLabel(goroutineLabel())
	probe := &label{task: Current()}
	setGoroutineLabel(unsafe.Pointer(probe))
	labelAt, ok = rtype.FindInGoroutine(unsafe.Pointer(probe))
	return labelAt, unsafe.Offsetof(probe.task), unsafe.Offsetof(probe.task.attention), ok
}

// Hold makes the task's code wait while f runs. Only one goroutine may call it.
func (t *Task) Hold(f func()) {
	released := make(chan struct{})
	t.released.Store(&released)
	t.attention.Or(held)
	f()
	t.attention.And(^held)
	close(released)
}

// Attend waits out a Hold.
func (t *Task) Attend() {
	if t.attention.Load()&held != 0 {
		select {
		case <-*t.released.Load():
		case <-t.ctx.Done():
		}
	}
}
