package arith

import (
	"context"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// Mertens returns Σ μ(k) over k ≤ n, for n ≤ MaxMobiusN.
// It takes O(n^⅔) time and O(n^⅓) memory.
func Mertens(ctx context.Context, n uint64) (int64, error) {
	if err := work.AtMost("n", n, MaxMobiusN); err != nil {
		return 0, err
	}
	sum, err := mobius.Mertens.At(ctx, "mertens", n)
	if err != nil {
		return 0, err
	}
	return sum.Int64(), nil
}

// TotientSum returns Σ φ(k) over k ≤ n, for n ≤ MaxN.
// It takes O(n^⅔) time and O(n^⅓) memory.
func TotientSum(ctx context.Context, n uint64) (*big.Int, error) {
	if err := work.AtMost("n", n, MaxN); err != nil {
		return nil, err
	}
	return mobius.Totients.At(ctx, "totientSum", n)
}
