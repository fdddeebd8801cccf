package arith

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/internal/divisor"
	"github.com/bezout-lab/bezout/solver/arith/internal/multsum"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// MultSum returns Σ f(i) over 1 ≤ i ≤ n, for a multiplicative f: exactly, or modulo
// a positive modulus if that is not nil. f sets z to the value at p^e. It is called
// only with p^e ≤ n, and on the calling goroutine alone. It may panic or end that
// goroutine, which stops the other threads.
//
// Above 10,000, f(p) must be a polynomial in p of degree up to 64; or one of degree
// up to 8 on each residue class of a modulus up to 120, with at most 256 coefficients
// in all. MultSum infers it, and checks it at every prime up to √n or 65,536, and at
// 1,000 more up to n. If that fails, the error names the prime. Up to n = 65,536, any f will do.
//
// If f(p) is 0, or the sum of one or two of −1 and χ(p)·p^k, for a real character χ,
// then it takes about √n steps, or n^⅔ with a −1, and n may be MaxMultSumN.
// Otherwise it takes O(n^⅔/log n) time and O(√n) memory, and n may be MaxPrimeSumsN.
func MultSum(ctx context.Context, n uint64, f func(z *big.Int, p uint64, e int), modulus *big.Int) (*big.Int, error) {
	switch {
	case f == nil:
		return nil, errors.New("f is nil")
	case modulus != nil && modulus.Sign() <= 0:
		return nil, errors.New("the modulus must be positive")
	case n == 0:
		return new(big.Int), nil
	}
	if err := work.AtMost("n", n, MaxMultSumN); err != nil {
		return nil, err
	}
	return multsum.Sum(ctx, n, f, modulus)
}

// SigmaSum returns Σ σₖ(i) over 1 ≤ i ≤ n, where σₖ sums the k-th powers of the
// divisors. For k = 0 it takes O(n^⅓ log n) time, and n is at most 10^24. For k from
// 1 to MaxPower it takes O(k·√n) time for each 240 bits of the result, and n is at most MaxN.
func SigmaSum(ctx context.Context, n *big.Int, k int) (*big.Int, error) {
	if err := checkPower(k); err != nil {
		return nil, err
	}
	limit := new(big.Int).Exp(big.NewInt(10), big.NewInt(maxDivisorSumPower), nil)
	if k > 0 {
		limit.SetUint64(MaxN)
	}
	switch {
	case n.Sign() < 0:
		return nil, errors.New("n must not be negative")
	case n.Cmp(limit) > 0:
		return nil, fmt.Errorf("n must be at most 1e%d for k = %d", len(limit.String())-1, k)
	case k == 0:
		return divisor.Sum(ctx, n)
	}
	return multsum.SigmaSum(ctx, n.Uint64(), k)
}
