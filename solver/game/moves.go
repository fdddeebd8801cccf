package game

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"
)

var errLateMove = errors.New("to was called after its rule had returned; a rule must not keep to, and must wait for its goroutines")

// ruleSteps is a guess at the cost of a user's rule, for pacing progress reports.
const ruleSteps = 10_000

// A moveList receives the moves of one call of a rule, from any goroutine.
type moveList[P any] struct {
	run *run

	mu     sync.Mutex
	items  []P
	err    error // the first bad move
	full   bool
	closed bool // the search has the items back
}

// add appends the items of one move together.
func (l *moveList[P]) add(items ...P) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		panic(errLateMove)
	}
	if len(l.items)+len(items) > cap(l.items) {
		// The list and its doubled copy exist together.
		if !l.run.fits(3 * float64(len(l.items)) * float64(unsafe.Sizeof(items[0]))) {
			l.full = true
			panic(ErrMemory) // nothing else stops a rule that lists moves for ever
		}
		l.items = slices.Grow(l.items, len(l.items)+len(items)+16)
	}
	l.items = append(l.items, items...)
}

// fill runs rule, which calls add. It recovers no panic but add's own.
func (l *moveList[P]) fill(from func() string, rule func()) (items []P, err error) {
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.closed, l.run.work = true, l.run.work+ruleSteps
		switch {
		case l.full:
			_ = recover()
			err = l.run.tooLarge("the moves from %s", from())
		case l.err != nil:
			err = l.err
		default:
			// A rule that sees the context end may leave out moves.
			items, err = l.items, l.run.ctx.Err()
		}
	}()
	rule()
	return nil, nil
}

// refuse notes a move that leaves a negative pile.
func (l *moveList[P]) refuse(from, to []int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil {
		l.err = fmt.Errorf("the rule moves from %s to %s, which has a negative pile", describe(from), describe(to))
	}
}
