package partizan

import (
	"context"
	"fmt"
	"math/big"
	"slices"
)

// A Value is a game in canonical form. Equal games are == and make the same map
// key. The zero Value is the game 0.
type Value struct{ nonzero *form }

func valueOf(f *form) Value {
	if f == zero {
		return Value{}
	}
	return Value{f}
}

func (v Value) form() *form {
	if v.nonzero == nil {
		return zero
	}
	return v.nonzero
}

// Number returns x as a game. Its denominator must be a power of two.
func Number(x *big.Rat) (Value, error) {
	if !isDyadic(x) {
		return Value{}, fmt.Errorf("%s is not the value of a finite game: its denominator is not a power of 2", abridge(x.RatString()))
	}
	return calculate(context.Background(), "", func(c *calculator) Value { return valueOf(c.number(new(big.Rat).Set(x))) })
}

func isDyadic(x *big.Rat) bool { return x.Denom().TrailingZeroBits() == uint(x.Denom().BitLen()-1) }

// Rat returns the number that v is, or nil if it is not a number.
func (v Value) Rat() *big.Rat {
	if !v.form().isNumber() {
		return nil
	}
	return new(big.Rat).Set(v.form().rat)
}

// Neg returns the game with the players exchanged.
func (v Value) Neg() Value { return valueOf(negatives{}.of(v.form())) }

// Add returns the game in which a move is made in either v or w. It visits each
// pair of their positions at most once, but a sum of many hot games can have a
// canonical form of exponential size.
func (v Value) Add(ctx context.Context, w Value) (Value, error) {
	return calculate(ctx, "Add", func(c *calculator) Value { return valueOf(c.add(v.form(), w.form())) })
}

// LessEq reports whether v ≤ w: whether Left, moving second, wins w − v. The
// order is partial, so v ≤ w and w ≤ v may both be false.
func (v Value) LessEq(ctx context.Context, w Value) (bool, error) {
	return calculate(ctx, "LessEq", func(c *calculator) bool { return c.lessEq(v.form(), w.form()) })
}

// Options returns Left's and Right's moves in the canonical form.
func (v Value) Options(ctx context.Context) (lefts, rights []Value, err error) {
	options, err := calculate(ctx, "Options", func(c *calculator) (values [2][]Value) {
		for s, list := range c.options(v.form()) {
			values[s] = slices.Grow(values[s], len(list))
			for _, option := range list {
				values[s] = append(values[s], valueOf(option))
			}
		}
		return values
	})
	return options[left], options[right], err
}

// An Outcome says who wins with best play.
type Outcome string

// The outcomes of a game that is positive, negative, confused with 0, and 0.
const (
	LeftWins   Outcome = "Left wins"
	RightWins  Outcome = "Right wins"
	FirstWins  Outcome = "the first player wins"
	SecondWins Outcome = "the second player wins"
)

// String gives the outcome in words.
func (o Outcome) String() string { return string(o) }

// Outcome says who wins v.
func (v Value) Outcome() Outcome {
	switch v.form().winsFirst {
	case [2]bool{true, false}:
		return LeftWins
	case [2]bool{false, true}:
		return RightWins
	case [2]bool{true, true}:
		return FirstWins
	}
	return SecondWins
}

// AtomicWeight returns the number of ups that v is worth beside a remote star. It
// may be any game, not only an integer. v must be all small: in each of its
// positions both players can move, or neither.
func (v Value) AtomicWeight(ctx context.Context) (Value, error) {
	if !v.form().allSmall {
		return Value{}, fmt.Errorf("%s has no atomic weight: it is not all small, as play can reach a number other than 0", abridge(v.String()))
	}
	return calculate(ctx, "AtomicWeight", func(c *calculator) Value { return valueOf(c.atomicWeight(v.form(), map[*form]*form{})) })
}

// atomicWeight is G″ = {Gᴸ″ − 2 | Gᴿ″ + 2}, unless that is an integer. Then it is
// 0 if G is confused with a remote star, and otherwise the integer between those
// options that most favours the player who is ahead (Winning Ways, chapter 8).
func (c *calculator) atomicWeight(f *form, known map[*form]*form) *form {
	if f.isSimple() {
		return integerForm(f.ups)
	} else if weight := known[f]; weight != nil {
		return weight
	}
	var options [2][]*form
	for s := left; s <= right; s++ {
		for _, option := range f.options[s] {
			options[s] = append(options[s], c.add(c.atomicWeight(option, known), integerForm(-2*s.sign())))
		}
	}
	weight := c.canonical([2][]*form{slices.Clone(options[left]), slices.Clone(options[right])})
	if weight.isNumber() && weight.rat.IsInt() {
		weight = zero
		remote := simpleForm(zero, 0, f.largestStar+1)
		for s := left; s <= right; s++ {
			if c.asGood(s, f, remote) {
				weight = c.furthestInteger(options[s.other()], s)
			}
		}
	}
	known[f] = weight
	return weight
}

// furthestInteger returns the integer that the player likes best, of those that
// the opponent prefers to all of limits or finds confused with them.
func (c *calculator) furthestInteger(limits []*form, s side) *form {
	stop := bestStop(limits, s.other()).rat
	n := c.number(new(big.Rat).SetInt(new(big.Int).Quo(stop.Num(), stop.Denom())))
	for slices.ContainsFunc(limits, func(limit *form) bool { return c.asGood(s, n, limit) }) {
		n = c.add(n, integerForm(-s.sign()))
	}
	return n
}

// abridge shortens text for a message.
func abridge(text string) string {
	const most = 60
	if runes := []rune(text[:min(len(text), 4*most+4)]); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
