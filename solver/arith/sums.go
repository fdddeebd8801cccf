package arith

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
)

// MaxN is the largest n for TotientSum and Count.At. It is the largest
// size that has been checked against published values.
const MaxN uint64 = 1e18

// atMost returns an error if n is past the limit, which is a power of ten.
func atMost(n, limit uint64) error {
	if n > limit {
		return fmt.Errorf("n must be at most 1e%.0f, got %d", math.Log10(float64(limit)), n)
	}
	return nil
}

// Mertens returns Σ μ(k) over k ≤ n, for n ≤ 1e19.
// It takes O(n^⅔) time and O(n^⅓) memory.
func Mertens(ctx context.Context, n uint64) (int64, error) {
	if err := atMost(n, 1e19); err != nil {
		return 0, err
	}
	sum, err := mobius.Mertens.At(ctx, "mertens", n)
	if err != nil {
		return 0, err
	}
	return sum.Int64(), nil
}

// totients has q(k) = k, the number of fractions in (0, 1] with denominator k.
var totients = mobius.NewStream(mobius.Steps{Value: []int64{1}, Slope: []int64{1}}, nil)

// TotientSum returns Σ φ(k) over k ≤ n, for n ≤ MaxN.
// It takes O(n^⅔) time and O(n^⅓) memory.
func TotientSum(ctx context.Context, n uint64) (*big.Int, error) {
	if err := atMost(n, MaxN); err != nil {
		return nil, err
	}
	return totients.At(ctx, "totientSum", n)
}
