package support

import (
	"context"
	"iter"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// Pull is iter.Pull for a sequence that passes its values through variables.
//
// The sequence runs on a goroutine of the task that calls Pull, even when a
// later cell resumes it. So an interrupt of that cell is passed on.
func Pull(run func(yield func() bool)) (next func() bool, stop func()) {
	owner := task.Current()
	pull, end := iter.Pull(func(yield func(struct{}) bool) {
		run(func() bool { return yield(struct{}{}) })
	})
	passOnInterrupt := func() (cancel func() bool) {
		ctx := task.Context()
		return context.AfterFunc(ctx, func() { owner.Stop(context.Cause(ctx)) })
	}
	next = func() bool {
		if task.Current() != owner {
			if owner.Stopped() {
				task.Failf("iter.Pull: this sequence ended when a cell was stopped; pull it again")
			}
			defer passOnInterrupt()()
		}
		_, ok := pull()
		return ok
	}
	stop = func() {
		if task.Current() != owner {
			if owner.Stopped() {
				return
			}
			defer passOnInterrupt()()
		}
		end()
	}
	return next, stop
}
