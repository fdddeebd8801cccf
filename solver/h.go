package solver

import (
	"context"
	"fmt"
	"math/big"
)

// H returns the number of winning positions (a, b) of Bézout's game with
// a, b > 0, gcd(a, b) = 1 and a + b ≤ n, for 0 ≤ n ≤ 10^16.
func H(ctx context.Context, n *big.Int) (*big.Int, error) {
	switch {
	case n.Sign() < 0:
		return nil, fmt.Errorf("H: n must not be negative, got %v", n)
	case !n.IsUint64() || n.Uint64() > 1e16:
		return nil, fmt.Errorf("H: n must be at most 1e16, got %v", n)
	case n.Uint64() < 2:
		return new(big.Int), nil
	}
	memo := map[uint64]*big.Int{}
	var f func(x uint64) *big.Int
	f = func(x uint64) *big.Int {
		if memo[x] != nil {
			return memo[x]
		}
		sum, term := new(big.Int).SetUint64(x), new(big.Int)
		sum.Mul(sum, sum).Rsh(sum, 3)
		for first := uint64(3); first <= x && ctx.Err() == nil; {
			last := x / (x / first)
			sum.Sub(sum, term.Mul(term.SetUint64((last+1)/2-first/2), f(x/first)))
			first = (last + 1) | 1
		}
		memo[x] = sum
		return sum
	}
	h := f(n.Uint64())
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return h.Lsh(h, 1).Add(h, big.NewInt(1)), nil
}
