package search

import (
	"errors"
	"fmt"
	"slices"
)

// An Impartial is what is known of the positions of an impartial game.
type Impartial struct {
	Positions Positions
	// Misere makes a position with no move a win, of Grundy value 1.
	Misere bool

	values   Values
	outcomes Values // of the positions from which a cycle was met
}

// Grundy returns the least number that is not the value of an option of p. The
// value of an option in several parts is the xor of theirs.
func (g *Impartial) Grundy(r *Run, p int) (int, error) {
	err := Solve(r, g.Positions, grundyQuestion{g}, p)
	return max(g.values.at(p)-lost, 0), pointToOutcome(err)
}

// Win reports whether the player to move wins. It looks no further at a
// position once a move wins, so a move must leave a single position.
func (g *Impartial) Win(r *Run, p int) (bool, error) {
	err := Solve(r, g.Positions, winQuestion{g}, p)
	return err == nil && !g.values.Lost(p), pointToOutcome(err)
}

func pointToOutcome(err error) error {
	if errors.Is(err, ErrCycle) {
		return fmt.Errorf("%w; Outcome allows cycles", err)
	}
	return err
}

// Bytes is the size of the values.
func (g *Impartial) Bytes() int64 { return g.values.bytes.Load() + g.outcomes.bytes.Load() }

type winQuestion struct{ *Impartial }

func (q winQuestion) Cutoff() *Values { return &q.values }

func (q winQuestion) Status(p int) Status {
	switch q.values.view().at(p) {
	case unknown:
		return Open
	case lost:
		return Decisive
	}
	return Solved
}

func (q winQuestion) Settle(_ *Run, p int, options, open []int) ([]int, error) {
	values, before := q.values.view(), len(open)
	if len(options) > 0 && values.at(options[len(options)-1]) == lost { // the list was cut off here
		q.values.set(p, won)
		return open, nil
	}
	for _, option := range options {
		switch values.at(option) {
		case lost:
			q.values.set(p, won)
			return open[:before], nil
		case unknown:
			open = append(room(open, 1), option)
		}
	}
	if q.Misere && len(options) == 0 {
		q.values.set(p, lost+1)
	} else if len(open) == before {
		q.values.set(p, lost)
	}
	return open, nil
}

type grundyQuestion struct{ *Impartial }

func (grundyQuestion) Cutoff() *Values { return nil }

func (q grundyQuestion) Status(p int) Status {
	if q.values.view().at(p) < lost {
		return Open
	}
	return Solved
}

func (q grundyQuestion) Settle(r *Run, p int, options, open []int) ([]int, error) {
	before, seen := len(open), r.seen.reset(len(options))
	if len(options) > 0 && options[len(options)-1] < 0 {
		open = q.markSums(seen, options, open)
	} else {
		open = q.mark(seen, options, open)
	}
	if q.Misere && len(options) == 0 {
		q.values.set(p, lost+1)
	} else if len(open) == before {
		q.values.set(p, lost+slices.Index(seen, false))
	}
	return open, nil
}

// mark adds the options' values to seen, and appends to open those with none.
func (q grundyQuestion) mark(seen mexSet, options, open []int) []int {
	values, small := q.values.view(), seen[:min(len(seen), tooLarge-lost)]
	for _, option := range options {
		if value := values.at(option) - lost; uint(value) < uint(len(small)) {
			small[value] = true
		} else if value < 0 {
			open = append(room(open, 1), option)
		} else if value == tooLarge-lost {
			seen.add(q.values.at(option) - lost)
		}
	}
	return open
}

// markSums is mark for moves that may leave several parts.
func (q grundyQuestion) markSums(seen mexSet, options, open []int) []int {
	values, sum := q.values.view(), 0
	for _, part := range options {
		if part < 0 {
			seen.add(sum)
			sum = 0
		} else if code := values.at(part); code == tooLarge {
			sum ^= q.values.at(part) - lost
		} else if code >= lost {
			sum ^= code - lost
		} else {
			open = append(room(open, 1), part)
		}
	}
	return open
}

// A mexSet marks the values of a position's options.
type mexSet []bool

// reset empties the set for the given number of options, which bounds their mex.
func (s *mexSet) reset(options int) mexSet {
	*s = slices.Grow((*s)[:0], options+1)[:options+1]
	clear(*s)
	return *s
}

func (s mexSet) add(value int) {
	if value < len(s) {
		s[value] = true
	}
}
