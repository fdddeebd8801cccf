// Package work shares a computation among threads, and meters it for progress
// reports and cancellation.
package work

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/bezout-lab/bezout/solver/progress"
)

const (
	// brief is the work, in cycles, that is worth neither a report nor a thread.
	brief = 4e6
	// steps is how finely progress is reported.
	steps = 1000
	// noticeable is the work after which there is a report, though no step is done.
	noticeable = 1e8
)

// A Meter follows one computation. Work is measured in estimated processor cycles.
type Meter struct {
	ctx      context.Context
	label    string
	expected float64
	done     atomic.Int64

	mu       sync.Mutex   // keeps reports in order
	nextStep atomic.Int64 // the least that has not been reported
}

// NewMeter returns a meter for the expected work. The caller must Close it.
func NewMeter(ctx context.Context, label string, expected float64) *Meter {
	return &Meter{ctx: ctx, label: label, expected: expected}
}

// Add records work done, and reports whether to go on. Callers come back every
// few milliseconds at most.
func (m *Meter) Add(cycles float64) bool {
	if m.expected > brief {
		done := float64(m.done.Add(int64(cycles)))
		if step := min(int64(steps*done/m.expected), steps-1); step >= m.nextStep.Load() && (step > 0 || done > noticeable) {
			m.report(step)
		}
	}
	return m.ctx.Err() == nil
}

func (m *Meter) report(step int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if step >= m.nextStep.Load() {
		m.nextStep.Store(step + 1)
		progress.From(m.ctx)(m.label, float64(step)/steps)
	}
}

// Err is the context's error. Once it is not nil, results are incomplete.
func (m *Meter) Err() error { return m.ctx.Err() }

// Close makes the last report.
func (m *Meter) Close() {
	if m.nextStep.Load() > 0 {
		m.report(steps)
	}
}

// Threads is the number of threads that the work deserves.
func (m *Meter) Threads() int {
	return int(min(float64(runtime.GOMAXPROCS(0)), 1+m.expected/brief))
}

// Each calls do for jobs 0 to n−1, starting them in order on the given number
// of threads. It starts no more once the context is done, and waits for the rest.
func (m *Meter) Each(threads, n int, do func(thread, job int)) error {
	var next atomic.Int64
	run := func(thread int) {
		for job := int(next.Add(1) - 1); job < n && m.Err() == nil; job = int(next.Add(1) - 1) {
			do(thread, job)
		}
	}
	var others sync.WaitGroup
	for thread := 1; thread < min(threads, n); thread++ {
		others.Go(func() { run(thread) })
	}
	run(0)
	others.Wait()
	return m.Err()
}
