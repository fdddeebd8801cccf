package game

import (
	"context"
	"fmt"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A Period says whether the Grundy values of single heaps come to repeat.
type Period struct {
	// Found is whether a period was seen.
	Found bool
	// Start is the first heap from which the values repeat.
	Start int
	// Length is the least period.
	Length int
	// Proved is whether it holds for ever, rather than just up to the limit.
	Proved bool

	limit int
}

// String gives the period and how it is known.
func (p Period) String() string {
	switch {
	case p.Proved:
		return fmt.Sprintf("period %d from heap %d, proved", p.Length, p.Start)
	case p.Found:
		return fmt.Sprintf("period %d from heap %d, only observed up to heap %d", p.Length, p.Start, p.limit)
	}
	return fmt.Sprintf("no period seen up to heap %d", p.limit)
}

// Period looks for a period in the values of heaps 0 to limit, in a heap game
// or a game on one pile.
//
// For an [Octal] game it is proved by Guy and Smith's theorem if limit reaches
// 2·(Start + Length) + the number of digits, and for a game that never splits
// a heap if limit reaches Start + Length + the largest move. Otherwise a period
// is only observed, and then only if it shows three times over and covers at
// least the last half of the heaps, and at least 16.
func (g *Game) Period(ctx context.Context, limit int) (Period, error) {
	if g.piles != 1 {
		return Period{}, fmt.Errorf("a period needs a heap game or a game on one pile, but this has %d", g.piles)
	}
	if limit < 0 {
		return Period{}, fmt.Errorf("limit must not be negative, got %d", limit)
	}
	r := search.NewRun(ctx, "Period")
	defer r.Finish()
	rules := g.periodic()
	if rules == nil {
		t, err := g.table(r, limit)
		if err != nil {
			return Period{}, err
		}
		return findPeriod(t.values, func(_, _, _ int) bool { return false }), nil
	}
	if _, err := rules.heapValue(r, limit); err != nil {
		return Period{}, err
	}
	values := rules.solved.Load().values // these end early if they prove a period
	return findPeriod(values[:min(len(values)-1, limit)+1], rules.proves), nil
}

// periodic returns the rules of single heaps, if they are such that a period can be proved.
func (g *Game) periodic() *takeAndBreak {
	switch e := g.engine.(type) {
	case takeAndBreakSum:
		return e.rules
	case *wholeSum:
		return e.single
	}
	return nil
}

// findPeriod takes linear time, by the Z algorithm on the values read backwards.
func findPeriod[V uint16 | int32](values []V, proves func(start, length, last int) bool) Period {
	last := len(values) - 1
	best := Period{limit: last}
	// matches[p] is how many values, counting from the end, equal the one p before.
	matches := make([]int32, len(values))
	for p, left, right := 1, 0, 0; p <= last; p++ {
		m := 0
		if p < right {
			m = min(right-p, int(matches[p-left]))
		}
		for p+m <= last && values[last-m] == values[last-p-m] {
			m++
		}
		if matches[p] = int32(m); p+m > right {
			left, right = p, p+m
		}
		start := len(values) - p - m
		if proves(start, p, last) {
			return Period{Found: true, Start: start, Length: p, Proved: true}
		}
		if !best.Found && m >= 2*p && p+m >= max(start, 16) {
			best.Found, best.Start, best.Length = true, start, p
		}
	}
	return best
}
