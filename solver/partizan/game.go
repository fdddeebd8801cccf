package partizan

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A Game is the rules of a partizan game on positions of type P, with the values
// that are known.
type Game[P any] struct{ solved *solved }

// New returns the game whose rule calls left with what each of Left's moves from p
// may leave, and right likewise. That is usually one position. Several are
// independent parts, whose values add; splitting a position wherever it can be
// split is what makes large ones feasible.
//
// The rule is asked once for each position that a search reaches, and must always
// give the same moves. Play must end: a search fails on a cycle, and names it.
// Positions are compared and copied as by game.NewGraph.
func New[P any](rule func(p P, left, right func(parts ...P))) *Game[P] {
	return &Game[P]{newSolved(search.NewTable((*P)(nil), func(m *search.Moves) {
		var p P
		m.From(&p)
		rule(p, func(parts ...P) { m.AddParts(&parts, endOfLeftMove) }, func(parts ...P) { m.AddParts(&parts, endOfRightMove) })
	}))}
}

// Value returns the value of a position, or of the sum of several. A cancelled
// search keeps what it has solved.
func (g *Game[P]) Value(ctx context.Context, parts ...P) (Value, error) {
	pointers := make([]any, len(parts))
	for i := range parts {
		pointers[i] = &parts[i]
	}
	return g.solved.sum(ctx, pointers)
}

// The markers in a list of options.
const (
	endOfLeftMove  = -1
	endOfRightMove = -2
	endOfEqual     = -3 // the parts are no move: their sum is the position's value
)

// solved is a Game without its type parameter.
type solved struct {
	table *search.Table

	mu        sync.Mutex
	values    []*form // by the numbers of the positions
	formBytes atomic.Int64
}

func newSolved(table *search.Table) *solved { return &solved{table: table} }

func (s *solved) sum(ctx context.Context, positions []any) (Value, error) {
	r := search.NewRun(ctx, "Value")
	defer r.Finish()
	q := &question{solved: s, calculator: newCalculator(r)}
	defer func() { s.formBytes.Add(q.calculator.formBytes) }()
	total := zero
	for _, position := range positions {
		p, err := s.table.Number(position)
		if err == nil {
			err = search.Solve(r, s.table, q, p)
		}
		if err == nil {
			err = try(func() { total = q.calculator.add(total, s.value(p)) })
		}
		if err != nil {
			return Value{}, err
		}
	}
	return valueOf(total), nil
}

// value returns nil if p is not solved.
func (s *solved) value(p int) *form {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p < len(s.values) {
		return s.values[p]
	}
	return nil
}

// A question is the search for canonical forms.
type question struct {
	*solved
	calculator *calculator
	parts      []*form
	options    [2][]*form
	valueBytes int64
}

func (*question) Cutoff() *search.Values { return nil }

func (q *question) Bytes() int64 { return q.valueBytes + q.formBytes.Load() + q.calculator.bytes() }

func (q *question) Status(p int) search.Status {
	if q.value(p) == nil {
		return search.Open
	}
	return search.Solved
}

func (q *question) Settle(_ *search.Run, p int, options, open []int) ([]int, error) {
	before := len(open)
	if open = q.gather(options, open); len(open) > before {
		return open, nil
	}
	c := q.calculator
	c.heldBytes = q.table.Bytes() + q.valueBytes + q.formBytes.Load()
	var value *form
	if err := try(func() {
		q.options = [2][]*form{q.options[left][:0], q.options[right][:0]}
		sum := zero
		for i, option := range options {
			if option >= 0 {
				sum = c.add(sum, q.parts[i])
			} else if option == endOfEqual {
				value = sum
				return
			} else {
				s := side(endOfLeftMove - option)
				q.options[s], sum = append(q.options[s], sum), zero
			}
		}
		value = c.canonical(q.options)
	}); err != nil {
		return nil, fmt.Errorf("at %s: %w", q.table.Describe(p), err)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if short := p + 1 - len(q.values); short > 0 {
		q.values = append(q.values, make([]*form, short)...)
	}
	q.values[p], q.valueBytes = value, 16*int64(len(q.values))
	return open, nil
}

// gather sets parts to the values of options, and appends to open those that have none.
func (q *question) gather(options, open []int) []int {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.parts = q.parts[:0]
	for _, option := range options {
		var value *form
		if 0 <= option && option < len(q.values) {
			value = q.values[option]
		}
		if q.parts = append(q.parts, value); value == nil && option >= 0 {
			open = append(open, option)
		}
	}
	return open
}
