package arith

import (
	"context"
	"errors"
	"math/big"
)

// FloorSum returns Σ ⌊(a·i + b)/m⌋ over 0 ≤ i < n, for n ≥ 0, m > 0, and a and b
// of either sign. It takes as many steps as Euclid's algorithm on a and m.
func FloorSum(ctx context.Context, n, m, a, b *big.Int) (*big.Int, error) {
	switch {
	case n.Sign() < 0:
		return nil, errors.New("n must not be negative")
	case m.Sign() <= 0:
		return nil, errors.New("m must be positive")
	}
	n, m, a, b = new(big.Int).Set(n), new(big.Int).Set(m), new(big.Int).Set(a), new(big.Int).Set(b)
	sum, one := new(big.Int), big.NewInt(1)
	var whole, rest, t big.Int
	for n.Sign() > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Take out the whole parts of a/m and b/m.
		whole.DivMod(a, m, &rest)
		a.Set(&rest)
		t.Sub(n, one).Mul(&t, n).Rsh(&t, 1)
		sum.Add(sum, t.Mul(&t, &whole))
		whole.DivMod(b, m, &rest)
		b.Set(&rest)
		sum.Add(sum, t.Mul(n, &whole))
		// Count the same lattice points by rows, from the line's far end.
		n.DivMod(t.Mul(a, n).Add(&t, b), m, b)
		a, m = m, a
	}
	return sum, nil
}

// ContinuedFraction returns the partial quotients of a/b, for b ≠ 0. The first is
// ⌊a/b⌋, the others are positive, and the last of several is at least 2.
func ContinuedFraction(ctx context.Context, a, b *big.Int) ([]*big.Int, error) {
	if b.Sign() == 0 {
		return nil, errors.New("the denominator must not be 0")
	}
	a, b, rest := new(big.Int).Set(a), new(big.Int).Set(b), new(big.Int)
	if b.Sign() < 0 {
		a.Neg(a)
		b.Neg(b)
	}
	var quotients []*big.Int
	var q big.Int
	for b.Sign() > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		q.DivMod(a, b, rest)
		quotients = append(quotients, new(big.Int).Set(&q))
		a, b, rest = b, rest, a
	}
	return quotients, nil
}
