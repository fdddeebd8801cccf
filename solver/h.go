package solver

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"sync"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/progress"
)

// oddSmallerPile counts the coprime a < b with a odd and a + b ≤ n. Without the
// gcd there are ⌊n²/8⌋ such pairs, and their gcd is always odd.
var oddSmallerPile = sync.OnceValues(func() (*arith.Count, error) {
	zero, one := new(big.Int), big.NewInt(1)
	return arith.CoprimeCount(arith.QuasiPolynomial{
		Numerators:  [][]*big.Int{{zero, zero, one}},
		Denominator: big.NewInt(8),
	}, 2)
})

// H returns the number of winning positions (a, b) of Bézout's game with
// a, b > 0, gcd(a, b) = 1 and a + b ≤ n, for 0 ≤ n ≤ arith.MaxN.
//
// It takes O(n^⅔) time on up to GOMAXPROCS threads, and O(n^⅓) memory. It
// reports to the context's progress reporter, and stops within about 100 ms of
// the context's end.
func H(ctx context.Context, n *big.Int) (*big.Int, error) {
	switch {
	case n == nil:
		return nil, errors.New("H: n is nil")
	case n.Sign() < 0:
		return nil, fmt.Errorf("H: n must not be negative, got %s", abridged(n))
	case !n.IsUint64() || n.Uint64() > arith.MaxN:
		return nil, fmt.Errorf("H: n must be at most 1e%d, got %s", len(fmt.Sprint(arith.MaxN))-1, abridged(n))
	case n.Uint64() < 2:
		return new(big.Int), nil
	}
	count, err := oddSmallerPile()
	if err != nil {
		return nil, err
	}
	report := progress.From(ctx)
	h, err := count.At(progress.With(ctx, func(_ string, fraction float64) { report("H", fraction) }), n.Uint64())
	if err != nil {
		return nil, err
	}
	// Each pair wins in both orders, and so does (1, 1).
	return h.Lsh(h, 1).SetBit(h, 0, 1), nil
}
