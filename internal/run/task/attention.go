package task

import (
	"time"
	"unsafe"
)

// MaxStack is the most stack, in bytes, that a goroutine of a cell may use. It
// leaves room below the size, 1 GiB, past which the runtime kills the process.
const MaxStack = 480 << 20

// The bits of Task.attention.
const (
	stopped = 1 << iota
	probed
	held
)

// WantsAttention is what the interpreter asks at every loop and call. If it
// is true, the task has been stopped, probed or held, and it must call Attend.
func (t *Task) WantsAttention() bool { return t.attention.Load() != 0 }

// Allowance returns the address of an int64 that is MaxStack until the task is
// stopped, and then negative. One comparison with it guards a compiled function
// against both.
func (t *Task) Allowance() unsafe.Pointer { return unsafe.Pointer(&t.allowance) }

// promptly is longer than interpreted code takes from one loop or call to the next.
const promptly = 200 * time.Microsecond

// Probe asks whether the task is interpreting at this moment. The function
// that it returns, to be called a while later, has the answer.
func (t *Task) Probe() (interpreting func() bool) {
	t.attention.Or(probed)
	asked := time.Now().UnixNano()
	return func() bool {
		return t.attention.And(^probed)&probed == 0 && time.Duration(t.answered.Load()-asked) < promptly
	}
}

// Hold makes the task's interpreted code wait while f runs. Only one goroutine may call it.
func (t *Task) Hold(f func()) {
	released := make(chan struct{})
	t.released.Store(&released)
	t.attention.Or(held)
	f()
	t.attention.And(^held)
	close(released)
}

// Attend answers a probe, and waits out a Hold.
func (t *Task) Attend() {
	if t.attention.Load()&held != 0 {
		select {
		case <-*t.released.Load():
		case <-t.ctx.Done():
		}
	}
	if t.attention.Load()&probed != 0 {
		t.answered.Store(time.Now().UnixNano())
		t.attention.And(^probed)
	}
}
