package search

import (
	"errors"
	"sync"
)

// ErrLateMove is the panic of a move that is listed after its rule has returned.
var ErrLateMove = errors.New("a move was listed after its rule had returned; a rule must not keep the function that it is given, and must wait for its goroutines")

// ruleSteps is a guess at the cost of a user's rule, for pacing progress reports.
const ruleSteps = 10_000

// A ruleCall is one call of a rule, which may list moves from any goroutine.
type ruleCall struct {
	run *Run

	mu     sync.Mutex
	err    error // the first bad move
	full   bool
	closed bool
}

// admit is called with the lock before a move is kept, with the memory that the
// moves then take.
func (c *ruleCall) admit(bytes int64) {
	if c.closed {
		panic(ErrLateMove)
	}
	if !c.run.Fits(float64(bytes)) {
		c.full = true
		panic(ErrMemory) // nothing else stops a rule that lists moves for ever
	}
}

// finish is deferred around the rule for position p. It recovers no panic but admit's own.
func (c *ruleCall) finish(positions Positions, p int, err *error) {
	c.mu.Lock()
	c.closed = true
	full, bad := c.full, c.err
	c.mu.Unlock()
	c.run.work += ruleSteps
	switch {
	case full:
		_ = recover()
		*err = c.run.TooLarge("the moves from %s", positions.Describe(p))
	case bad != nil:
		*err = bad
	default:
		*err = c.run.Context.Err() // a rule that sees the context end may leave out moves
	}
}
