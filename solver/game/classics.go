package game

import (
	"context"
	"math/big"

	"github.com/bezout-lab/bezout/solver"
)

// A classic is the engine of a game that package solver has in closed form.
type classic struct {
	solve func(context.Context, *big.Int, *big.Int) (solver.Verdict, error)
	// options is closedForm's bigMoves, for two piles that are not empty.
	options func(r *run, pos []*big.Int, every bool) ([][]*big.Int, error)
	// swaps tells the positions of Grundy value 0 or 1 that trade it for the
	// other. It is nil in normal play.
	swaps func(a, b *big.Int) bool
}

func newClassic(name string, c classic) *Game {
	normal := c
	normal.swaps = nil
	return newGame(Game{name: name, piles: 2}, func(misere bool) engine {
		if misere {
			return c
		}
		return normal
	})
}

func hasEmptyPile(a, b *big.Int) bool { return a.Sign() == 0 || b.Sign() == 0 }

func (c classic) bigGrundy(r *run, pos []*big.Int) (*big.Int, error) {
	value := new(big.Int)
	if !hasEmptyPile(pos[0], pos[1]) {
		verdict, err := c.solve(r.Context, pos[0], pos[1])
		if err != nil {
			return nil, err
		}
		value = verdict.Grundy
	}
	if c.swaps != nil && value.BitLen() < 2 && c.swaps(pos[0], pos[1]) {
		return big.NewInt(value.Int64() ^ 1), nil
	}
	return value, nil
}

func (c classic) bigWin(r *run, pos []*big.Int) (bool, error) {
	value, err := c.bigGrundy(r, pos)
	return err == nil && value.Sign() != 0, err
}

func (c classic) bigMoves(r *run, pos []*big.Int, every bool) ([][]*big.Int, error) {
	if hasEmptyPile(pos[0], pos[1]) {
		return nil, nil
	}
	return c.options(r, pos, every)
}

func (c classic) grundy(r *run, pos []int) (int, error) {
	value, err := c.bigGrundy(r, []*big.Int{big.NewInt(int64(pos[0])), big.NewInt(int64(pos[1]))})
	if err != nil {
		return 0, err
	}
	return int(value.Int64()), nil
}

func (c classic) moves(r *run, pos []int, yield func([]int) error) error {
	return c.yieldMoves(r, pos, true, yield)
}

func (c classic) shortlist(r *run, pos []int, yield func([]int) error) error {
	return c.yieldMoves(r, pos, false, yield)
}

func (c classic) yieldMoves(r *run, pos []int, every bool, yield func([]int) error) error {
	moves, err := c.bigMoves(r, toBig(pos), every)
	for i := 0; err == nil && i < len(moves); i++ {
		err = yield([]int{int(moves[i][0].Int64()), int(moves[i][1].Int64())})
	}
	return err
}

// Euclid returns Euclid's game: a move takes a positive multiple of one pile
// from the other, and there is none once a pile is empty. It is solved in
// closed form, by [solver.Euclid].
func Euclid() *Game {
	return newClassic("Euclid's game", classic{solver.Euclid, euclidMoves, func(a, b *big.Int) bool {
		// Any other position that reaches equal piles reaches an empty one too.
		return a.Cmp(b) == 0 || hasEmptyPile(a, b)
	}})
}

// euclidMoves may leave out the moves that keep one pile at twice the other or more, which lose.
func euclidMoves(r *run, pos []*big.Int, every bool) (moves [][]*big.Int, err error) {
	for i, pile := range pos {
		other := pos[1-i]
		count, rest := new(big.Int).QuoRem(pile, other, new(big.Int))
		if !every && count.BitLen() > 1 {
			count.SetInt64(2)
		}
		if !r.Fits(approximate(count) * float64(160+widest(pos)/4)) {
			return nil, r.TooLarge("the list of %s moves", brief(count))
		}
		for range count.Int64() {
			move := pair(other, rest)
			move[i], move[1-i] = move[1], move[0]
			moves = append(moves, move)
			rest.Add(rest, other)
			if err := r.Spend(200); err != nil {
				return nil, err
			}
		}
	}
	return moves, nil
}

// Bezout returns Bézout's game: a move takes c and d from piles of a and b,
// where ad − bc = ±1, and there is none once a pile is empty. It is solved in
// closed form, by [solver.Bezout]. Piles with a common factor have no move.
func Bezout() *Game {
	return newClassic("Bézout's game", classic{solver.Bezout, bezoutMoves, func(_, _ *big.Int) bool { return true }})
}

// bezoutMoves gives the parents of a/b in the Stern–Brocot tree.
func bezoutMoves(_ *run, pos []*big.Int, _ bool) ([][]*big.Int, error) {
	a, b := pos[0], pos[1]
	c, d := new(big.Int), new(big.Int)
	if new(big.Int).GCD(d, nil, a, b).BitLen() != 1 {
		return nil, nil
	}
	// ad − bc = 1, with 0 < d ≤ b.
	if d.Mod(d, b); d.Sign() == 0 {
		d.Set(b)
	}
	c.Mul(a, d).Sub(c, big.NewInt(1)).Quo(c, b)
	return [][]*big.Int{{c, d}, {new(big.Int).Sub(a, c), new(big.Int).Sub(b, d)}}, nil
}
