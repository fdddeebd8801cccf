package search

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

// Positions numbers a game's positions from 0, and knows its rule. Its methods
// lock what they share, but hold no lock while a rule runs.
type Positions interface {
	// Options asks the rule, and appends the positions that p's moves leave.
	// Where a move may leave several, a negative number ends each move. The list
	// may stop after the first position that cutoff, if not nil, knows to be lost.
	Options(r *Run, p int, list []int, cutoff *Values) ([]int, error)
	// Sort puts last the positions that are likely nearest to the game's end.
	Sort(positions []int)
	Describe(p int) string
	// Bytes is the size of the table.
	Bytes() int64
}

// A Status is what a question knows of a position.
type Status int

const (
	Open     Status = iota
	Solved          // it has its answer
	Decisive        // and that settles any position that can move to it
)

// A Question is what is asked of each position, with the answers so far.
type Question interface {
	Status(p int) Status
	// Cutoff is for [Positions.Options].
	Cutoff() *Values
	// Settle stores p's answer if those known for its options are enough. If
	// not, it appends to open the options that have none.
	Settle(r *Run, p int, options, open []int) ([]int, error)
	// Bytes is the size of the answers.
	Bytes() int64
}

// ErrCycle is wrapped by the error of a search that meets a position again.
var ErrCycle = errors.New("the moves go round a cycle")

// A frame is a position that waits for others. On the list, its options are at
// [start:end], followed by those that it has yet to visit.
type frame struct{ at, start, end int }

// A stack is the state of a search.
type stack struct {
	path   []frame
	list   []int
	onPath []uint64 // a bit for each position
	opened [16]int  // how many options the first frames had to visit
}

// stacks spares a loop of small searches their allocations.
var stacks = sync.Pool{New: func() any { return new(stack) }}

// Solve answers the question for root, depth first and without recursion. Only
// finished answers are shared, so a search that fails, or whose rule panics,
// leaves nothing to clean up.
func Solve(r *Run, positions Positions, q Question, root int) error {
	if q.Status(root) != Open {
		return nil
	}
	s := stacks.Get().(*stack)
	for p, more := root, true; more; {
		err := s.visit(r, positions, q, p)
		if err != nil {
			return err
		}
		// The stacks count three times, since each exists beside its doubled copy.
		if !r.Fits(float64(positions.Bytes() + q.Bytes() + int64(3*(8*len(s.list)+24*len(s.path))))) {
			return r.TooLarge("the search from %s, now %d moves deep at %s,", positions.Describe(root), len(s.path), positions.Describe(p))
		}
		if r.due(100) {
			if err := r.estimate(s.fractionDone()); err != nil {
				return err
			}
		}
		if p, more, err = s.next(r, q, p); err != nil {
			return err
		}
	}
	stacks.Put(s)
	return nil
}

// visit solves p, or makes it wait for its options.
func (s *stack) visit(r *Run, positions Positions, q Question, p int) (err error) {
	start := len(s.list)
	if s.list, err = positions.Options(r, p, s.list, q.Cutoff()); err != nil {
		return err
	}
	end := len(s.list)
	if s.list, err = q.Settle(r, p, s.list[start:end], s.list); err != nil {
		return err
	}
	if len(s.list) == end {
		s.list = s.list[:start]
		return nil
	}
	if len(s.path) < len(s.opened) {
		s.opened[len(s.path)] = len(s.list) - end
	}
	s.path = append(room(s.path, 1), frame{p, start, end})
	if short := p/64 + 1 - len(s.onPath); short > 0 {
		s.onPath = append(s.onPath, make([]uint64, short)...)
	}
	s.onPath[p/64] |= 1 << (p % 64)
	for _, option := range s.list[end:] {
		if option/64 < len(s.onPath) && s.onPath[option/64]&(1<<(option%64)) != 0 {
			return s.cycle(positions, option)
		}
	}
	positions.Sort(s.list[end:]) // taking the smallest first keeps the path short
	return nil
}

// next finishes the frames that can be finished now that last has been visited,
// and returns the position to visit next, if any.
func (s *stack) next(r *Run, q Question, last int) (p int, more bool, err error) {
	for status := q.Status(last); len(s.path) > 0; {
		f := s.path[len(s.path)-1]
		if p = f.at; status == Decisive || len(s.list) == f.end {
			if _, err := q.Settle(r, p, s.list[f.start:f.end], s.list[f.end:f.end]); err != nil {
				return 0, false, err
			}
			s.list, s.path = s.list[:f.start], s.path[:len(s.path)-1]
			s.onPath[p/64] &^= 1 << (p % 64)
			status = q.Status(p)
			continue
		}
		p, s.list = s.list[len(s.list)-1], s.list[:len(s.list)-1]
		if status = q.Status(p); status == Open {
			return p, true, nil
		}
	}
	return 0, false, nil
}

// fractionDone is a rough guess. A position's first options take the longest, since
// the later ones find much solved already, so k of n count as √(k/n) of its time.
func (s *stack) fractionDone() float64 {
	done, share := 0.0, 1.0
	for i := range min(len(s.path)-1, len(s.opened)) {
		n := float64(s.opened[i])
		k := n - 1 - float64(s.path[i+1].start-s.path[i].end)
		done += share * math.Sqrt(k/n)
		share *= math.Sqrt((k+1)/n) - math.Sqrt(k/n)
	}
	return done
}

// cycle is the error for a move from the end of the path to p, which is on it.
func (s *stack) cycle(positions Positions, p int) error {
	loop := s.path[slices.IndexFunc(s.path, func(f frame) bool { return f.at == p }):]
	var steps []string
	for i, f := range loop {
		if i < 6 || i == len(loop)-1 {
			steps = append(steps, positions.Describe(f.at))
		} else if i == 6 {
			steps = append(steps, "…")
		}
	}
	return fmt.Errorf("%w, so the game need not end: %s → %s", ErrCycle, strings.Join(steps, " → "), steps[0])
}

// room makes space for n more items by doubling, which leaves less garbage than
// append's smaller steps.
func room[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return slices.Grow(s, len(s)+n)
	}
	return s
}
