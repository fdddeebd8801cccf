package game

import (
	"context"
	"errors"
	"fmt"

	"github.com/bezout-lab/bezout/solver/progress"
)

// DefaultMemoryLimit is the most memory, in bytes, that a game's tables and
// search may hold, and the most that one answer may take.
const DefaultMemoryLimit = 1 << 30

// ErrMemory is wrapped by the error of a question that passes the memory limit.
var ErrMemory = errors.New("memory limit")

type limitKey struct{}

// WithMemoryLimit returns a context whose questions have the given limit in
// place of [DefaultMemoryLimit].
func WithMemoryLimit(ctx context.Context, bytes int64) context.Context {
	return context.WithValue(ctx, limitKey{}, bytes)
}

// A run is one question being answered.
type run struct {
	ctx    context.Context
	label  string
	limit  float64 // 0 until it is first needed
	work   int64   // steps of about a nanosecond each
	polled int64   // work at the last look at ctx
	shown  float64 // the fraction last reported
}

// pollEvery is about a millisecond of work.
const pollEvery = 1 << 20

// spend counts work, and now and then notices a cancelled context.
func (r *run) spend(steps int) error { return r.advance(steps, 0) }

// advance is spend for a loop that knows what fraction it has done.
func (r *run) advance(steps int, fraction float64) error {
	if r.work += int64(steps); r.work-r.polled < pollEvery {
		return nil
	}
	r.polled = r.work
	if r.shown < fraction && fraction < 1 {
		r.shown = fraction
		progress.From(r.ctx)(r.label, fraction)
	}
	return r.ctx.Err()
}

func (r *run) finish() {
	if r.shown > 0 {
		progress.From(r.ctx)(r.label, 1)
	}
}

// fits takes a float64 because the sizes that users ask for overflow an int.
func (r *run) fits(bytes float64) bool {
	if r.limit == 0 {
		r.limit = DefaultMemoryLimit
		if limit, ok := r.ctx.Value(limitKey{}).(int64); ok {
			r.limit = float64(max(limit, 1))
		}
	}
	return bytes <= r.limit
}

// tooLarge is the error for something that did not fit.
func (r *run) tooLarge(format string, args ...any) error {
	size, unit := r.limit/(1<<20), "MiB"
	if size >= 1<<10 {
		size, unit = size/(1<<10), "GiB"
	}
	return fmt.Errorf("%s would pass the %w of %.4g %s", fmt.Sprintf(format, args...), ErrMemory, size, unit)
}

// A positionList gathers an answer within the memory limit.
type positionList struct {
	run       *run
	what      string
	positions [][]int
	block     []int // positions share blocks, to spare the allocator
	bytes     float64
}

// add appends a copy of pos.
func (l *positionList) add(pos []int) error {
	// The 24 bytes of a slice are held twice while the list grows.
	if l.bytes += float64(48 + 8*len(pos)); !l.run.fits(l.bytes) {
		return l.run.tooLarge("the list of %s", l.what)
	}
	if len(l.block) < len(pos) {
		l.block = make([]int, len(pos)*min(len(l.positions)+1, 1024))
	}
	n := copy(l.block, pos)
	l.positions, l.block = append(l.positions, l.block[:n:n]), l.block[n:]
	return l.run.spend(100)
}
