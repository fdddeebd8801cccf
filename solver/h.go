package solver

import (
	"context"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/longsum"
)

// H returns the number of winning positions (a, b) of Bézout's game with
// a, b > 0, gcd(a, b) = 1 and a + b ≤ n, for 0 ≤ n ≤ 1e21.
//
// It takes O(n^⅔) time on up to GOMAXPROCS threads, and O(n^⅓) memory. It
// reports to the context's progress reporter, and stops within about 100 ms of
// the context's end.
func H(ctx context.Context, n *big.Int) (*big.Int, error) {
	return longsum.Sum(ctx, "H", n)
}
