package partizan

import (
	"context"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A calculator does the arithmetic of one question, and remembers its comparisons
// and sums until that is answered. Its methods recurse deeply, so they fail by a
// panic, which try turns into an error.
type calculator struct {
	run      *search.Run
	compared comparisons
	sums     map[[2]uint64]*form
	expanded map[*form][2][]*form // the options of simple forms
	nimbers  map[*form][]*form    // x, x*, x*2 and so on, for each number x

	// draft is the game that is being simplified. Its comparisons are kept apart,
	// since they are of no use afterwards.
	draft         *form
	draftCompared comparisons

	nesting   int
	formBytes int64 // of the forms that it has made
	heldBytes int64 // by the search that it serves
}

// Estimates of memory: a form with its entry among forms, and an entry of a cache.
const (
	bytesOfForm  = 400
	bytesOfEntry = 64
)

func newCalculator(r *search.Run) *calculator {
	return &calculator{
		run: r, sums: map[[2]uint64]*form{},
		expanded: map[*form][2][]*form{}, nimbers: map[*form][]*form{},
	}
}

// calculate answers a question with a new calculator.
func calculate[T any](ctx context.Context, label string, question func(*calculator) T) (answer T, err error) {
	r := search.NewRun(ctx, label)
	defer r.Finish()
	err = try(func() { answer = question(newCalculator(r)) })
	return answer, err
}

type failure struct{ err error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func try(f func()) (err error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case failure:
			err = v.err
		default:
			panic(v)
		}
	}()
	f()
	return nil
}

func (c *calculator) bytes() int64 {
	return c.formBytes + bytesOfEntry*int64(len(c.sums)) + c.compared.bytes() + c.draftCompared.bytes()
}

// spend counts steps of about a nanosecond, and keeps to the context and the memory limit.
func (c *calculator) spend(steps int) {
	if err := c.run.Spend(steps); err != nil {
		panic(failure{err})
	}
	if !c.run.Fits(float64(c.heldBytes + c.bytes())) {
		panic(failure{c.run.TooLarge("the canonical forms")})
	}
}

// made counts f's memory if it is newer than the form with the given id.
func (c *calculator) made(before uint64, f *form) *form {
	if f.id > before {
		c.formBytes += bytesOfForm + 12*int64(len(f.options[left])+len(f.options[right]))
	}
	c.spend(200)
	return f
}

// number keeps x, whose denominator is a power of two.
func (c *calculator) number(x *big.Rat) *form {
	fraction := x.Denom().BitLen() - 1
	if max(fraction, x.Num().BitLen()-fraction) > maxNumberBits {
		fail("a number in a game may have %d bits on each side of the point", maxNumberBits)
	}
	before := lastID.Load()
	f := numberForm(x)
	if f.id > before {
		c.formBytes += int64(x.Num().BitLen()+fraction) / 4
	}
	c.spend(fraction * fraction / 1000) // for reducing x
	return c.made(before, f)
}

func (c *calculator) simple(number *form, ups, star int) *form {
	if max(ups, -ups) > maxUps {
		fail("a game may have %d ups or downs", maxUps)
	}
	before := lastID.Load()
	return c.made(before, simpleForm(number, ups, star))
}

func (c *calculator) compound(options [2][]*form) *form {
	before := lastID.Load()
	f := c.made(before, compoundForm(options))
	if f.depth > maxDepth {
		failNesting()
	}
	return f
}

func failNesting() { fail("a canonical form may be nested %d deep", maxDepth) }

// options returns those of any form. They must not be changed.
func (c *calculator) options(f *form) [2][]*form {
	if !f.isSimple() {
		return f.options
	}
	options, known := c.expanded[f]
	if !known {
		options = [2][]*form{c.expand(f, left), c.expand(f, right)}
		c.expanded[f] = options
		c.formBytes += 2 * bytesOfEntry
	}
	return options
}

// expand gives a player's options in a simple form. Each may have a number added:
//
//	n = {n−1|}    m/2^k = {(m−1)/2^k | (m+1)/2^k}    *m = {0, *, …, *(m−1) | the same}
//	↑* = {0, *|0}    otherwise n·↑ + *m = {0 | (n−1)·↑ + *(m xor 1)}
func (c *calculator) expand(f *form, s side) []*form {
	x, ups := f.number, f.ups*s.sign() // positive if they are this player's
	switch {
	case f.isNumber() && f.rat.IsInt() && f.rat.Sign() != s.sign():
		return nil
	case f.isNumber():
		step := new(big.Rat).SetFrac(big.NewInt(int64(s.sign())), f.rat.Denom())
		return []*form{c.number(step.Sub(f.rat, step))}
	case ups == 0:
		return c.nimbersBelow(x, f.star)
	case ups == 1 && f.star == 1:
		return c.nimbersBelow(x, 2)
	case ups > 0:
		return []*form{x}
	}
	return []*form{c.simple(x, f.ups+s.sign(), f.star^1)}
}

func (c *calculator) nimbersBelow(x *form, m int) []*form {
	if !c.run.Fits(float64(m) * bytesOfForm) {
		panic(failure{c.run.TooLarge("the options of *%d", m)})
	}
	for len(c.nimbers[x]) < m {
		c.nimbers[x] = append(c.nimbers[x], c.simple(x, 0, len(c.nimbers[x])))
	}
	return c.nimbers[x][:m:m]
}

// lessEq reports whether f ≤ g: no left option of f is ≥ g, and no right option
// of g is ≤ f. Where only one is a number, its options do not matter.
func (c *calculator) lessEq(f, g *form) bool {
	switch {
	case f == g || f.nearStops[left] < g.nearStops[right]:
		return true
	case f.nearStops[left] > g.nearStops[left] || f.nearStops[right] > g.nearStops[right]:
		return false
	case f.isSimple() && g.isSimple():
		return atLeastZero(compareNumbers(g.number, f.number), g.ups-f.ups, f.star^g.star)
	}
	cache := &c.compared
	if f == c.draft || g == c.draft {
		cache = &c.draftCompared
	}
	holds, known := cache.get(f.id, g.id)
	if !known {
		holds = !c.hasMoveAsGood(f, left, g) && !c.hasMoveAsGood(g, right, f)
		cache.put(f.id, g.id, holds)
	}
	return holds
}

// hasMoveAsGood reports whether the player likes one of f's options at least as well as g.
func (c *calculator) hasMoveAsGood(f *form, s side, g *form) bool {
	if f.isNumber() {
		return false
	}
	options := c.options(f)[s]
	c.spend(50 * len(options))
	for _, option := range options {
		if c.asGood(s, option, g) {
			return true
		}
	}
	return false
}

// asGood reports whether the player likes f at least as well as g.
func (c *calculator) asGood(s side, f, g *form) bool {
	if s == left {
		f, g = g, f
	}
	return c.lessEq(f, g)
}

// add returns f + g = {fᴸ + g, f + gᴸ | fᴿ + g, f + gᴿ}. Adding a number to
// another game only adds it to that game's options.
func (c *calculator) add(f, g *form) *form {
	if f == zero {
		return g
	} else if g == zero {
		return f
	}
	key := [2]uint64{min(f.id, g.id), max(f.id, g.id)}
	if sum := c.sums[key]; sum != nil {
		return sum
	}
	var sum *form
	switch {
	case f.isNumber() && g.isNumber():
		sum = c.number(new(big.Rat).Add(f.rat, g.rat))
	case f.isSimple() && g.isSimple():
		sum = c.simple(c.add(f.number, g.number), f.ups+g.ups, f.star^g.star)
	case f.isNumber() || g.isNumber():
		sum = c.compound(c.optionsOfSum(f, g))
	default:
		sum = c.canonical(c.optionsOfSum(f, g))
	}
	c.sums[key] = sum
	return sum
}

func (c *calculator) optionsOfSum(f, g *form) (options [2][]*form) {
	// Only a long row of ups can go deeper than the two forms together.
	if c.nesting++; c.nesting > 3*maxDepth {
		failNesting()
	}
	for range 2 {
		for s := left; s <= right && !f.isNumber(); s++ {
			for _, option := range c.options(f)[s] {
				options[s] = append(options[s], c.add(option, g))
			}
		}
		f, g = g, f
	}
	c.nesting--
	return options
}
