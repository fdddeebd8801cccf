package search

import (
	"context"
	"errors"
	"fmt"

	"github.com/bezout-lab/bezout/solver/progress"
)

// DefaultMemoryLimit is in bytes.
const DefaultMemoryLimit = 1 << 30

// ErrMemory is wrapped by the error of a question that passes the memory limit.
var ErrMemory = errors.New("memory limit")

type limitKey struct{}

// WithMemoryLimit returns a context whose questions have the given limit.
func WithMemoryLimit(ctx context.Context, bytes int64) context.Context {
	return context.WithValue(ctx, limitKey{}, bytes)
}

// A Run is one question being answered.
type Run struct {
	Context context.Context
	// Counted is set by a loop that reports its own progress, so that the
	// searches within it do not.
	Counted bool

	label string
	limit float64
	work  int64   // steps of about a nanosecond since the last look at Context
	shown float64 // the fraction last reported
	seen  []bool  // for finding a mex
}

// NewRun starts a question whose progress is shown under label.
func NewRun(ctx context.Context, label string) *Run {
	r := &Run{Context: ctx, label: label, limit: DefaultMemoryLimit}
	if limit, ok := ctx.Value(limitKey{}).(int64); ok {
		r.limit = float64(max(limit, 1))
	}
	return r
}

// PollEvery is about a millisecond of work.
const PollEvery = 1 << 20

// Spend counts work, and now and then notices a cancelled context.
func (r *Run) Spend(steps int) error { return r.Advance(steps, 0) }

// Advance is Spend for a loop that knows what fraction it has done.
func (r *Run) Advance(steps int, fraction float64) error {
	if !r.due(steps) {
		return nil
	}
	return r.poll(fraction)
}

func (r *Run) due(steps int) bool {
	r.work += int64(steps)
	return r.work >= PollEvery
}

func (r *Run) poll(fraction float64) error {
	r.work = 0
	if r.shown < fraction && fraction < 1 {
		r.shown = fraction
		progress.From(r.Context)(r.label, fraction)
	}
	return r.Context.Err()
}

// estimate is poll for a search, which can only guess how far it has come.
func (r *Run) estimate(fraction float64) error {
	if r.Counted {
		return r.Context.Err() // the work stays due, for the loop to report
	}
	return r.poll(fraction)
}

// Finish ends the progress report, if one was begun.
func (r *Run) Finish() {
	if r.shown > 0 {
		progress.From(r.Context)(r.label, 1)
	}
}

// Fits takes a float64 because the sizes that users ask for overflow an int.
func (r *Run) Fits(bytes float64) bool { return bytes <= r.limit }

// TooLarge is the error for something that did not fit.
func (r *Run) TooLarge(format string, args ...any) error {
	size, unit := r.limit/(1<<20), "MiB"
	if size >= 1<<10 {
		size, unit = size/(1<<10), "GiB"
	}
	return fmt.Errorf("%s would pass the %w of %.4g %s", fmt.Sprintf(format, args...), ErrMemory, size, unit)
}
