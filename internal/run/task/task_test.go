package task

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestAGoroutineThatSeesAStopCannotChangeItsCause(t *testing.T) {
	first, second := errors.New("first"), errors.New("second")
	task := New(context.Background(), Env{})
	cancel := task.cancel
	task.cancel = func(cause error) {
		if cause == first {
			go task.Stop(second)
			time.Sleep(20 * time.Millisecond) // lets the second Stop overtake, if it can
		}
		cancel(cause)
	}
	task.Stop(first)
	if cause := context.Cause(task.Context()); cause != first {
		t.Errorf("the cause is %v", cause)
	}
}
