package rule

import (
	"cmp"
	"context"
	"math"
	"slices"
)

const (
	// margin is how many bits shorter than the table a rule must be, for each of its atoms.
	margin = 13
	// slopeMargin is the bits by which the table must single out the slope of an inequality.
	slopeMargin = 3.5
)

// A witness gathers what a table shows of one atom of a condition, at the positions where it decides the outcome.
type witness struct {
	// reach is the largest pile of those positions, where the atom is false and where it is true.
	reach [2]int
	// For an inequality, the slope could be anything from low to high.
	low, high float64
}

// test compares a condition with the whole table, in exact arithmetic.
func (t *table) test(ctx context.Context, c condition, fitted int) (Rule, error) {
	r := Rule{condition: c, count: t.count, n: t.n, symmetric: t.symmetric, fitted: fitted}
	atoms, p := c.atoms(), piles{}.position(t.count)
	truths, witnesses := make([]bool, len(atoms)), slices.Repeat([]witness{{high: math.Inf(1)}}, len(atoms))
	flipping := func(k int) bool { return c.decide(func(i int, _ atom) bool { return truths[i] != (i == k) }) }
	for x := range t.positions(0, t.n) {
		for i := range p {
			p[i].SetInt64(int64(x[i]))
		}
		for i, a := range atoms {
			var err error
			if truths[i], err = a.holds(ctx, p); cmp.Or(ctx.Err(), err) != nil {
				return Rule{}, cmp.Or(ctx.Err(), err)
			}
		}
		value, excepted := flipping(-1), slices.Contains(c.exceptions, x)
		if value != excepted != t.at(x) {
			if r.failures == 0 {
				r.failure = x
			}
			r.failures += len(x.orders(t.count, t.symmetric))
		}
		for i, a := range atoms {
			if flipping(i) != value && !excepted {
				witnesses[i].note(a, p, x.largest(), truths[i])
			}
		}
	}
	r.Found = r.failures == 0 && t.outweighs(c)
	for i, a := range atoms {
		r.Found = r.Found && witnesses[i].confirms(a, r)
	}
	return r, ctx.Err()
}

// outweighs reports whether the table holds so many more bits than c that c does not fit it by chance.
func (t *table) outweighs(c condition) bool {
	atoms := c.atoms()
	if len(atoms) == 0 && len(c.exceptions) == 0 {
		return len(t.values) > margin
	}
	// Several congruences of one quantity can piece together its values, and
	// the positions that share a value are no new evidence for that.
	var only *quantity
	for i, a := range atoms {
		if q := soleQuantity(a); i == 0 && len(atoms) > 1 {
			only = q
		} else if q != only {
			only = nil
		}
	}
	var all tally
	seen := map[int64]bool{}
	for x := range t.positions(0, t.n) {
		if only != nil {
			value := only.value(x.position(t.count)).Int64()
			if seen[value] {
				continue
			}
			seen[value] = true
		}
		all[side(t.at(x))]++
	}
	return c.bits+margin*float64(max(len(atoms), 1)) <= all.information()
}

// soleQuantity is the quantity that an atom speaks of, or nil if there are several.
func soleQuantity(a atom) *quantity {
	switch a := a.(type) {
	case comparison:
		if a.x == nil {
			return a.y
		}
	case congruence:
		if len(a.of) == 1 {
			return a.of[0]
		}
	case membership:
		return a.of
	}
	return nil
}

func (w *witness) note(a atom, p position, largest int, holds bool) {
	w.reach[side(holds)] = largest
	line, ok := a.(comparison)
	if !ok || line.x == nil || line.exactly {
		return
	}
	offset := float64(line.c)
	if line.slope.Q == 0 {
		offset = float64(line.c+side(line.c < 0)) / float64(line.slope.R)
	}
	if ratio := (float64(line.y.value(p).Int64()) - offset) / float64(line.x.value(p).Int64()); holds {
		w.low = max(w.low, ratio)
	} else {
		w.high = min(w.high, ratio)
	}
}

// confirms reports whether the table bears an atom out. It does not if the atom
// may be a list of exceptions in disguise, or the first step of a pattern that the
// table is too small for, or a simple slope standing in for one such as π.
func (w witness) confirms(a atom, r Rule) bool {
	if _, isSparse := a.(membership); isSparse {
		return true
	} else if reach := min(w.reach[0], w.reach[1]); len(r.atoms()) > 1 && reach <= r.fitted && reach > r.n/6 {
		return false
	}
	line, ok := a.(comparison)
	switch slope := line.slope; {
	case !ok || line.x == nil:
		return line.c <= max(r.n/3, 1)
	case line.exactly || slope.Q == 0 && slope.R == 1:
		return true
	case slope.Q == 0:
		rank := float64(slope.R * (slope.R - 1) / 2)
		return -math.Log2(rank*max(slope.Float()-w.low, w.high-slope.Float())) >= slopeMargin
	}
	for r := 1.0; r <= 4; r++ {
		if math.Floor(w.high*r+1e-9) >= w.low*r-1e-9 {
			return false // a simple fraction may be the slope
		}
	}
	return -math.Log2(line.slope.Rank()*(w.high-w.low)) >= slopeMargin
}
