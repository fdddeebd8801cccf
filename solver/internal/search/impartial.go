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
	// The mex is at most the number of options, so larger values can share the last entry.
	r.seen = slices.Grow(r.seen[:0], lost+len(options)+2)[:lost+len(options)+2]
	seen, before := r.seen, len(open)
	clear(seen)
	inParts := len(options) > 0 && options[len(options)-1] < 0
	quick := !inParts && len(seen) < tooLarge
	if quick {
		q.values.view().mark(options, seen)
	}
	if !quick || seen[unknown] || seen[won] {
		open = q.markSums(options, inParts, seen, open)
	}
	if q.Misere && len(options) == 0 {
		q.values.set(p, lost+1)
	} else if len(open) == before {
		q.values.set(p, lost+slices.Index(seen[lost:], false))
	}
	return open, nil
}

// markSums is view.mark for any moves, and appends to open the positions with no value.
func (q grundyQuestion) markSums(options []int, inParts bool, seen []bool, open []int) []int {
	values, sum := q.values.view(), 0
	for _, part := range options {
		if code := values.at(part); code == tooLarge {
			sum ^= q.values.at(part) - lost
		} else if code >= lost {
			sum ^= code - lost
		} else if part >= 0 {
			open = append(room(open, 1), part)
		}
		if part < 0 || !inParts {
			seen[min(lost+sum, len(seen)-1)], sum = true, 0
		}
	}
	return open
}
