package solver

import (
	"context"
	"math/big"
)

// Bezout solves Bézout's game from two positive piles, at the cost of one
// extended gcd. Piles with a common factor have no move: their verdict is not
// Playable, and there is no error.
//
// A coprime pair moves only to its two parents in the Stern–Brocot tree, and
// wins iff its smaller pile is odd.
func Bezout(ctx context.Context, a, b *big.Int) (Verdict, error) {
	if err := checkPiles(a, b); err != nil {
		return Verdict{}, err
	}
	if err := ctx.Err(); err != nil {
		return Verdict{}, err
	}
	parents, coprime := sternBrocotParents(a, b)
	v := Verdict{Playable: coprime, Grundy: new(big.Int)}
	if !coprime || !smallerIsOdd(a, b) {
		return v, nil
	}
	v.Win, v.Move = true, parents[0]
	if smallerIsOdd(v.Move[0], v.Move[1]) {
		v.Move = parents[1]
	}
	v.Grundy.SetInt64(2 - int64(a.Bit(0)&b.Bit(0)))
	return v, nil
}

func smallerIsOdd(a, b *big.Int) bool {
	small, _ := ordered(a, b)
	return small.Bit(0) == 1
}

// sternBrocotParents returns (c, d) and (a − c, b − d), where ad − bc = 1.
func sternBrocotParents(a, b *big.Int) (parents [2][]*big.Int, coprime bool) {
	one := big.NewInt(1)
	d := new(big.Int)
	if new(big.Int).GCD(d, nil, a, b).Cmp(one) != 0 {
		return parents, false
	}
	if d.Mod(d, b).Sign() == 0 { // b = 1, and d must be in 1..b
		d.Set(b)
	}
	c := new(big.Int).Mul(a, d)
	c.Sub(c, one).Quo(c, b)
	return [2][]*big.Int{{c, d}, {new(big.Int).Sub(a, c), new(big.Int).Sub(b, d)}}, true
}
