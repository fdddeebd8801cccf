package partizan

import (
	"math/big"
	"slices"
)

// canonical returns the form of the game with these options, whose slices it
// reuses. It deletes dominated options and bypasses reversible ones, which
// leaves the one simplest form of the value (Siegel, theorem II.2.9).
func (c *calculator) canonical(options [2][]*form) *form {
	if f := c.asNimber(options); f != nil {
		return f
	}
	for s := left; s <= right; s++ {
		options[s] = c.undominated(options[s], s)
	}
	if x := c.asNumber(options); x != nil {
		return x
	}
	c.draft = describeForm(options)
	c.draftCompared.reset()
	for s := left; s <= right; s++ {
		options[s] = c.bypass(options[s], s)
	}
	if f := c.asNimber(options); f != nil {
		return f
	}
	for s := left; s <= right; s++ {
		if f := c.asUps(options, s); f != nil {
			return f
		}
	}
	return c.compound(options)
}

// undominated keeps, in place, the options that the player likes no other as well as.
func (c *calculator) undominated(options []*form, s side) []*form {
	// With the likeliest first, few dominated options are compared with each other.
	promise := func(f *form) float64 { return float64(s.sign()) * (f.nearStops[left] + f.nearStops[right]) }
	for i, option := range options {
		if promise(option) > promise(options[0]) {
			options[0], options[i] = option, options[0]
		}
	}
	for _, option := range options {
		pair := [2]uint64{option.id, options[0].id}
		c.compared.fetch(pair[s], pair[s.other()])
	}
	kept := options[:0]
	for _, option := range options {
		kept = c.offer(kept, s, option)
	}
	return kept
}

// offer adds an option to those that are undominated.
func (c *calculator) offer(kept []*form, s side, option *form) []*form {
	c.spend(10 * len(kept))
	for _, other := range kept {
		if c.asGood(s, other, option) {
			return kept
		}
	}
	n := 0
	for _, other := range kept {
		if !c.asGood(s, option, other) {
			kept[n] = other
			n++
		}
	}
	return append(kept[:n], option)
}

// bypass replaces each reversible option of the draft: one to which the opponent
// has a reply that is at least as good as the draft was. In its place come the
// player's options from that reply. The draft's own slices stay as they are.
func (c *calculator) bypass(options []*form, s side) []*form {
	reversal := func(option *form) *form {
		for _, reply := range c.options(option)[s.other()] {
			if c.asGood(s.other(), reply, c.draft) {
				return reply
			}
		}
		return nil
	}
	if !slices.ContainsFunc(options, func(option *form) bool { return reversal(option) != nil }) {
		return options
	}
	var kept []*form
	met := map[*form]bool{}
	for waiting := slices.Clone(options); len(waiting) > 0; {
		option := waiting[len(waiting)-1]
		if waiting = waiting[:len(waiting)-1]; met[option] {
			continue
		}
		met[option] = true
		if reply := reversal(option); reply != nil {
			waiting = append(waiting, c.options(reply)[s]...)
		} else {
			kept = c.offer(kept, s, option)
		}
	}
	return kept
}

// asNumber applies the simplicity theorem: if some numbers are neither ≤ a left
// option nor ≥ a right one, the game is the simplest of them. They lie between the
// stops. It returns nil if there are none.
func (c *calculator) asNumber(options [2][]*form) *form {
	ends := [2]*form{bestStop(options[left], left), bestStop(options[right], right)}
	order := -1
	if ends[left] != nil && ends[right] != nil {
		if order = compareNumbers(ends[left], ends[right]); order > 0 {
			return nil
		}
	}
	var open [2]bool
	for s := left; s <= right; s++ {
		open[s] = slices.ContainsFunc(options[s], func(option *form) bool { return c.asGood(s, option, ends[s]) })
	}
	if order < 0 {
		return c.number(simplestBetween(ends, open))
	} else if !open[left] && !open[right] {
		return ends[left]
	}
	return nil
}

// simplestBetween returns the number of least denominator, and then least size,
// in an interval with more than one point. A nil end is infinite.
func simplestBetween(ends [2]*form, open [2]bool) *big.Rat {
	var scale uint // the interval holds a multiple of 2^−scale
	for _, end := range ends {
		if end != nil {
			scale = max(scale, uint(end.rat.Denom().BitLen()))
		}
	}
	var bounds [2]*big.Int // the first and last multiples
	for s := left; s <= right; s++ {
		if end := ends[s]; end != nil {
			bounds[s] = new(big.Int).Lsh(end.rat.Num(), scale+1-uint(end.rat.Denom().BitLen()))
			if open[s] {
				bounds[s].Add(bounds[s], big.NewInt(int64(s.sign())))
			}
		}
	}
	for s := left; s <= right; s++ {
		if near, far := bounds[s], bounds[s.other()]; near != nil && near.Sign() == s.sign() {
			// Round near away from 0, at the highest bit that keeps it within far.
			near.Abs(near).Sub(near, big.NewInt(1))
			bit := scale
			if far != nil {
				bit = min(bit, uint(far.Abs(far).Xor(far, near).BitLen()-1))
			}
			near.Rsh(near, bit).Add(near, big.NewInt(1)).Mul(near, big.NewInt(int64(s.sign())))
			return new(big.Rat).SetFrac(near, new(big.Int).Lsh(big.NewInt(1), scale-bit))
		}
	}
	return new(big.Rat)
}

// asNimber applies the mex rule, if all options are one number plus nimbers and
// both players lack the same least one. Otherwise it returns nil.
func (c *calculator) asNimber(options [2][]*form) *form {
	if len(options[left]) == 0 || len(options[right]) == 0 {
		return nil
	}
	x := options[left][0].number
	differs := func(f *form) bool { return f.number != x || f.ups != 0 }
	if x == nil || slices.ContainsFunc(options[left], differs) || slices.ContainsFunc(options[right], differs) {
		return nil
	}
	var mex [2]int
	for s, list := range options {
		seen := make([]bool, len(list)+1)
		for _, option := range list {
			if option.star < len(seen) {
				seen[option.star] = true
			}
		}
		mex[s] = slices.Index(seen, false)
	}
	if mex[left] != mex[right] {
		return nil
	}
	return c.simple(x, 0, mex[left])
}

// asUps is the inverse of expand, for the canonical options of ups that favour
// the given player. It returns nil for any others.
func (c *calculator) asUps(options [2][]*form, s side) *form {
	own, other := options[s], options[s.other()]
	if len(other) != 1 || !other[0].isSimple() {
		return nil
	}
	rest, x := other[0], other[0].number
	if !slices.Contains(own, x) {
		return nil
	}
	if len(own) == 1 && rest != x && rest.ups*s.sign() >= 0 {
		return c.simple(x, rest.ups+s.sign(), rest.star^1)
	}
	if len(own) == 2 && rest == x && slices.Contains(own, c.simple(x, 0, 1)) {
		return c.simple(x, s.sign(), 1)
	}
	return nil
}
