package partizan

import (
	"context"
	"math/big"
	"slices"
)

// A Thermograph shows a game's stops when each move pays a tax t. They close in as
// t rises, and meet at the mean when t is the temperature.
type Thermograph struct {
	// Mean is what one copy is worth in a sum of many.
	Mean *big.Rat
	// Temperature is how much it is worth to move first. For a number with
	// denominator 2^k it is −1/2^k.
	Temperature *big.Rat
	// Left and Right are the corners of the walls, from t = 0 up to where they
	// meet. A vertical mast goes on from there.
	Left, Right []Corner
}

// A Corner is a point of a wall: the stop X at the tax T.
type Corner struct{ T, X *big.Rat }

// Thermograph returns v's, in time about linear in the size of its canonical form.
func (v Value) Thermograph(ctx context.Context) (Thermograph, error) {
	return calculate(ctx, "Thermograph", func(c *calculator) Thermograph {
		walls := c.walls(v.form(), map[*form][2]wall{})
		top := walls[left].top()
		graph := Thermograph{new(big.Rat).Set(top.X), new(big.Rat).Set(top.T), walls[left].clone(), walls[right].clone()}
		if v.form().isNumber() {
			graph.Temperature.SetFrac(big.NewInt(-1), top.X.Denom())
		}
		return graph
	})
}

// A wall is a function of t ≥ 0 with slopes −1, 0 and 1, which is constant after its last corner.
type wall []Corner

func (w wall) top() Corner { return w[len(w)-1] }

func (w wall) clone() (corners []Corner) {
	for _, p := range w {
		corners = append(corners, Corner{new(big.Rat).Set(p.T), new(big.Rat).Set(p.X)})
	}
	return corners
}

func (w wall) at(t *big.Rat) *big.Rat {
	i, found := slices.BinarySearchFunc(w, t, func(p Corner, t *big.Rat) int { return p.T.Cmp(t) })
	if found {
		return w[i].X
	} else if i == len(w) {
		return w.top().X
	}
	return plus(w[i].X, w[i-1].X.Cmp(w[i].X), plus(w[i].T, -1, t))
}

// plus is x + k·y.
func plus(x *big.Rat, k int, y *big.Rat) *big.Rat {
	z := big.NewRat(int64(k), 1)
	return z.Mul(z, y).Add(z, x)
}

// extend adds a corner, in place of the last if that is on the way.
func (w wall) extend(p Corner) wall {
	if n := len(w); n > 1 && w[n-2].X.Cmp(w[n-1].X) == w[n-1].X.Cmp(p.X) {
		w = w[:n-1]
	}
	return append(w, p)
}

// walls follows Winning Ways, chapter 6. At the tax t, Left's stop is the largest
// right stop of her options less t, and Right's likewise, until the two meet.
func (c *calculator) walls(f *form, known map[*form][2]wall) [2]wall {
	if f.isSimple() {
		mast := wall{{zero.rat, f.number.rat}}
		return [2]wall{mast, mast}
	} else if walls, ok := known[f]; ok {
		return walls
	}
	var best, walls [2]wall
	for s := left; s <= right; s++ {
		for _, option := range f.options[s] {
			best[s] = outermost(best[s], c.walls(option, known)[s.other()], s)
			c.spend(3000 * len(best[s]))
		}
	}
	gap := func(t *big.Rat) *big.Rat { return plus(plus(best[left].at(t), -1, best[right].at(t)), -2, t) }
	times := cornerTimes(best[left], best[right])
	last := times[len(times)-1]
	times = append(times, plus(last, 1, new(big.Rat).Abs(gap(last)))) // by when the gap has closed
	end := slices.IndexFunc(times, func(t *big.Rat) bool { return gap(t).Sign() <= 0 })
	if end > 0 {
		times[end] = root(gap, times[end-1], times[end])
	}
	for s := left; s <= right; s++ {
		for _, t := range times[:end+1] {
			walls[s] = walls[s].extend(Corner{t, plus(best[s].at(t), -s.sign(), t)})
		}
		c.formBytes += 200 * int64(len(walls[s]))
	}
	known[f] = walls
	return walls
}

// outermost is, at each t, the wall that the player likes better. a may be nil.
func outermost(a, b wall, s side) (w wall) {
	if a == nil {
		return b
	}
	lead := func(t *big.Rat) *big.Rat { return plus(a.at(t), -1, b.at(t)) }
	for _, t := range cornerTimes(a, b) {
		sign := lead(t).Sign()
		if w != nil && lead(w.top().T).Sign()*sign < 0 {
			crossing := root(lead, w.top().T, t)
			w = w.extend(Corner{crossing, a.at(crossing)})
		}
		if sign == s.sign() {
			w = w.extend(Corner{t, a.at(t)})
		} else {
			w = w.extend(Corner{t, b.at(t)})
		}
	}
	return w
}

func cornerTimes(a, b wall) (times []*big.Rat) {
	for _, p := range slices.Concat(a, b) {
		times = append(times, p.T)
	}
	slices.SortFunc(times, (*big.Rat).Cmp)
	return slices.CompactFunc(times, func(s, t *big.Rat) bool { return s.Cmp(t) == 0 })
}

// root returns where f is 0, given that it is linear from s to t and not constant.
func root(f func(*big.Rat) *big.Rat, s, t *big.Rat) *big.Rat {
	z := plus(t, -1, s)
	return z.Mul(z, f(s)).Quo(z, plus(f(s), -1, f(t))).Add(z, s)
}
