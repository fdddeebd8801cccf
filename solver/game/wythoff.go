package game

import (
	"errors"
	"math/big"
	"math/bits"
)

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

func (w wythoff) losing(r *run, n int, list *positionList) error {
	if !r.Fits(48 * float64(n)) {
		return r.TooLarge("the list of losing positions")
	}
	for a := range n + 1 {
		if b := w.partner(uint64(a)); b <= uint64(n) {
			if err := list.add([]int{a, int(b)}); err != nil {
				return err
			}
		}
		if err := r.Advance(50, float64(a)/float64(n)); err != nil {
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

// bigOverPhi is ⌊n/φ⌋ = ⌊(√(5n²) − n)/2⌋.
func bigOverPhi(n *big.Int) *big.Int {
	m := new(big.Int).Mul(n, n)
	return m.Mul(m, big.NewInt(5)).Sqrt(m).Sub(m, n).Rsh(m, 1)
}

func (w wythoff) bigLower(k *big.Int) *big.Int {
	if k.IsInt64() {
		return new(big.Int).SetUint64(w.lower(k.Uint64()))
	}
	return new(big.Int).Add(k, bigOverPhi(k))
}

func (w wythoff) bigPartner(n *big.Int) *big.Int {
	if n.BitLen() < 62 {
		return new(big.Int).SetUint64(w.partner(n.Uint64()))
	}
	k := bigOverPhi(n)
	if k.Add(k, big.NewInt(1)); w.bigLower(k).Cmp(n) == 0 {
		return k.Add(k, n)
	}
	return bigOverPhi(k.Add(n, big.NewInt(1)))
}

// toDiagonal returns what must go from both piles to leave a losing pair, if it is not negative.
func (w wythoff) toDiagonal(a, b *big.Int) *big.Int {
	if a.Cmp(b) > 0 {
		a, b = b, a
	}
	return new(big.Int).Sub(a, w.bigLower(new(big.Int).Sub(b, a)))
}

func (w wythoff) bigWin(r *run, pos []*big.Int) (bool, error) {
	return w.toDiagonal(pos[0], pos[1]).Sign() != 0, r.Context.Err()
}

func (wythoff) bigGrundy(*run, []*big.Int) (*big.Int, error) {
	return nil, errors.New("no closed form is known for the Grundy values of Wythoff's game, so its piles must fit in int; Win and Best take any size")
}

func (w wythoff) bigMoves(r *run, pos []*big.Int, every bool) (moves [][]*big.Int, err error) {
	if every {
		return nil, r.TooLarge("the moves from a pile of %d bits", widest(pos))
	}
	a, b := pos[0], pos[1]
	if partner := w.bigPartner(a); partner.Cmp(b) < 0 {
		moves = append(moves, pair(a, partner))
	}
	if partner := w.bigPartner(b); partner.Cmp(a) < 0 {
		moves = append(moves, pair(partner, b))
	}
	if k := w.toDiagonal(a, b); k.Sign() > 0 {
		moves = append(moves, []*big.Int{new(big.Int).Sub(a, k), new(big.Int).Sub(b, k)})
	}
	return moves, nil
}
