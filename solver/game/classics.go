package game

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/solver"
)

// Euclid returns Euclid's game: a move takes a positive multiple of one pile
// from the other, and there is none once a pile is empty. It is solved in
// closed form, by [solver.Euclid].
func Euclid() *Game {
	return newGame(Game{name: "Euclid's game", piles: 2}, func(misere bool) engine { return euclid{misere} })
}

type euclid struct{ misere bool }

func (e euclid) grundy(r *run, pos []int) (int, error) {
	value, err := closedForm(r, solver.Euclid, pos)
	// Only these positions trade 0 for 1: any other that reaches equal piles reaches an empty one too.
	if e.misere && (pos[0] == pos[1] || min(pos[0], pos[1]) == 0) {
		value ^= 1
	}
	return value, err
}

func closedForm(r *run, solve func(context.Context, *big.Int, *big.Int) (solver.Verdict, error), pos []int) (int, error) {
	if min(pos[0], pos[1]) == 0 {
		return 0, nil
	}
	v, err := solve(r.ctx, big.NewInt(int64(pos[0])), big.NewInt(int64(pos[1])))
	if err != nil {
		return 0, err
	}
	return int(v.Grundy.Int64()), nil
}

func (euclid) moves(r *run, pos []int, yield func([]int) error) error {
	count := max(pos[0], pos[1]) / max(min(pos[0], pos[1]), 1)
	if min(pos[0], pos[1]) > 0 && !r.fits(64*float64(count)) {
		return r.tooLarge("the list of %d moves", count)
	}
	return euclidMoves(pos, count, yield)
}

// shortlist leaves out the moves that keep one pile at twice the other or more, which lose.
func (euclid) shortlist(_ *run, pos []int, yield func([]int) error) error {
	return euclidMoves(pos, 2, yield)
}

// euclidMoves yields up to the given number of moves in each pile, those that leave least first.
func euclidMoves(pos []int, most int, yield func([]int) error) error {
	for i, pile := range pos {
		other := pos[1-i]
		for k := 0; other > 0 && k < min(most, pile/other); k++ {
			move := []int{other, other}
			move[i] = pile%other + k*other
			if err := yield(move); err != nil {
				return err
			}
		}
	}
	return nil
}

// Bezout returns Bézout's game: a move takes c and d from piles of a and b,
// where ad − bc = ±1, and there is none once a pile is empty. It is solved in
// closed form, by [solver.Bezout]. Piles with a common factor have no move.
func Bezout() *Game {
	return newGame(Game{name: "Bézout's game", piles: 2}, func(misere bool) engine { return bezout{misere} })
}

type bezout struct{ misere bool }

func (e bezout) grundy(r *run, pos []int) (int, error) {
	value, err := closedForm(r, solver.Bezout, pos)
	if e.misere && value < 2 {
		value ^= 1
	}
	return value, err
}

func (bezout) moves(_ *run, pos []int, yield func([]int) error) error {
	a, b := pos[0], pos[1]
	if min(a, b) == 0 {
		return nil
	}
	// Euclid's algorithm gives the convergents of a/b; the last but one is a parent.
	c, d, nextC, nextD := 0, 1, 1, 0
	x, y := a, b
	for ; y > 0; x, y = y, x%y {
		c, d, nextC, nextD = nextC, nextD, x/y*nextC+c, x/y*nextD+d
	}
	if x != 1 {
		return nil
	}
	if err := yield([]int{c, d}); err != nil {
		return err
	}
	return yield([]int{a - c, b - d})
}

// Wythoff returns Wythoff's game: a move takes any number of stones from one
// pile, or the same number from both. Outcomes and best moves are found in
// closed form, for piles of any size; Grundy values as for [Rays].
func Wythoff() *Game {
	return newGame(Game{name: "Wythoff's game", piles: 2}, func(misere bool) engine {
		return wythoff{newRayGame(misere, []int{1, 0}, []int{0, 1}, []int{1, 1})}
	})
}

// The losing pairs of wythoff are (⌊kφ⌋, ⌊kφ⌋ + k), either way round. In misère
// play (0, 1) and (2, 2) stand for the first two.
type wythoff struct{ *rayGame }

// lower is the smaller pile of the losing pair whose piles differ by k.
func (w wythoff) lower(k uint64) uint64 {
	if w.misere && k < 2 {
		return 2 - 2*k
	}
	return k + overPhi(k)
}

// partner is the one pile that loses beside n.
func (w wythoff) partner(n uint64) uint64 {
	if w.misere && n < 3 {
		return [...]uint64{1, 0, 2}[n]
	}
	if k := overPhi(n) + 1; n > 0 && w.lower(k) == n {
		return n + k
	}
	return overPhi(n + 1)
}

// overPhi is ⌊n/φ⌋ for n ≤ 2^63. A product with 2^64/φ is right or one short,
// and m ≤ n/φ iff m(m + n) < n², which fits in 128 bits.
func overPhi(n uint64) uint64 {
	m, _ := bits.Mul64(n, 0x9E3779B97F4A7C15)
	leftHigh, leftLow := bits.Mul64(m+1, m+1+n)
	rightHigh, rightLow := bits.Mul64(n, n)
	if leftHigh < rightHigh || leftHigh == rightHigh && leftLow < rightLow {
		m++
	}
	return m
}

func (w wythoff) win(_ *run, pos []int) (bool, error) {
	a, b := min(pos[0], pos[1]), max(pos[0], pos[1])
	return w.lower(uint64(b-a)) != uint64(a), nil
}

func (w wythoff) losing(r *run, n int, yield func([]int) error) error {
	if !r.fits(48 * float64(n)) {
		return r.tooLarge("the list of losing positions")
	}
	for a := range n + 1 {
		if b := w.partner(uint64(a)); b <= uint64(n) {
			if err := yield([]int{a, int(b)}); err != nil {
				return err
			}
		}
		if err := r.advance(50, float64(a)/float64(n)); err != nil {
			return err
		}
	}
	return nil
}

func (w wythoff) shortlist(_ *run, pos []int, yield func([]int) error) error {
	a, b := uint64(pos[0]), uint64(pos[1])
	candidates := [][2]uint64{{a, w.partner(a)}, {w.partner(b), b}}
	if low := w.lower(max(a, b) - min(a, b)); low < min(a, b) {
		candidates = append(candidates, [2]uint64{a - min(a, b) + low, b - min(a, b) + low})
	}
	for _, c := range candidates {
		if c[0] <= a && c[1] <= b && c != [2]uint64{a, b} {
			if err := yield([]int{int(c[0]), int(c[1])}); err != nil {
				return err
			}
		}
	}
	return nil
}
