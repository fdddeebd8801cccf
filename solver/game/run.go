package game

import (
	"context"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// DefaultMemoryLimit is the most memory, in bytes, that a game's tables and
// search may hold, and the most that one answer may take.
const DefaultMemoryLimit = search.DefaultMemoryLimit

// ErrMemory is wrapped by the error of a question that passes the memory limit.
var ErrMemory = search.ErrMemory

// WithMemoryLimit returns a context whose questions, here and in package
// partizan, have the given limit in place of [DefaultMemoryLimit].
func WithMemoryLimit(ctx context.Context, bytes int64) context.Context {
	return search.WithMemoryLimit(ctx, bytes)
}

// A run is one question being answered.
type run = search.Run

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
	if l.bytes += float64(48 + 8*len(pos)); !l.run.Fits(l.bytes) {
		return l.run.TooLarge("the list of %s", l.what)
	}
	if len(l.block) < len(pos) {
		l.block = make([]int, len(pos)*min(len(l.positions)+1, 1024))
	}
	n := copy(l.block, pos)
	l.positions, l.block = append(l.positions, l.block[:n:n]), l.block[n:]
	return l.run.Spend(100)
}
