package task

import (
	"math/bits"
	"unsafe"
)

// MaxStack is the most stack, in bytes, that a goroutine of the task may use. A stack
// doubles as it grows, so this is a little under a power of 2: under a quarter of the
// memory limit, and under 512 MiB, past which the runtime would kill the process.
func (t *Task) MaxStack() int {
	return 1 << min(bits.Len64(uint64(t.MemoryLimit/4|1<<20))-1, 29) / 16 * 15
}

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
// Find is rtype.FindInGoroutine.
func AttentionPath(find func(set func(unsafe.Pointer), first, second unsafe.Pointer) (uintptr, bool)) (labelAt, taskAt, flagsAt uintptr, ok bool) {
	defer setGoroutineLabel(goroutineLabel())
	first, second := &label{task: Current()}, &label{task: Current()}
	labelAt, ok = find(setGoroutineLabel, unsafe.Pointer(first), unsafe.Pointer(second))
	return labelAt, unsafe.Offsetof(first.task), unsafe.Offsetof(first.task.attention), ok
}

// Hold makes the task's code wait until Release. Only one goroutine may call the two, in turn.
func (t *Task) Hold() {
	t.released.Store(new(make(chan struct{})))
	t.attention.Or(held)
}

// Release ends a Hold.
func (t *Task) Release() {
	t.attention.And(^held)
	close(*t.released.Load())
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
