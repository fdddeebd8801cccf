package ntheory

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// Factorial returns n! for n ≥ 0. It fits in MaxBits for n up to about 913,000, and
// costs a few multiplications of its size.
func Factorial(ctx context.Context, n *big.Int) (*big.Int, error) {
	if err := atLeast("n", n, 0); err != nil {
		return nil, err
	}
	if x, _ := n.Float64(); log2Factorial(x) > MaxBits {
		return nil, fmt.Errorf("n is too large: %w", errTooLarge)
	}
	odd, twos := make([]uint64, n.Int64()), 0
	for i := range odd {
		zeros := bits.TrailingZeros(uint(i + 1))
		odd[i], twos = uint64(i+1)>>zeros, twos+zeros
	}
	z, err := productOfWords(ctx, odd)
	if err != nil {
		return nil, err
	}
	return z.Lsh(z, uint(twos)), nil
}

func log2Factorial(x float64) float64 {
	log, _ := math.Lgamma(x + 1)
	return log / math.Ln2
}

func productOfWords(ctx context.Context, words []uint64) (*big.Int, error) {
	var packed []*big.Int
	run := uint64(1)
	for _, word := range words {
		if over, _ := bits.Mul64(run, word); over != 0 {
			packed, run = append(packed, fromWord(run)), 1
		}
		run *= word
	}
	return product(ctx, append(packed, fromWord(run)))
}

// Binomial returns n·(n−1)···(n−k+1)/k!, the number of ways to choose k of n things.
// It is 0 for k < 0 and for k > n ≥ 0. n may be negative. It costs a few
// multiplications of the size of the result.
func Binomial(ctx context.Context, n, k *big.Int) (*big.Int, error) {
	n, k, sign := standardBinomial(n, k)
	if sign == 0 {
		return new(big.Int), nil
	}
	if binomialBits(n, k) > MaxBits {
		return nil, fmt.Errorf("n and k are too large: %w", errTooLarge)
	}
	z, err := binomial(ctx, n, k.Uint64())
	if err != nil {
		return nil, err
	}
	return z.Mul(z, big.NewInt(sign)), nil
}

// standardBinomial returns an n and k with 0 ≤ k ≤ n/2 that give the same binomial, but for the sign.
func standardBinomial(n, k *big.Int) (_, _ *big.Int, sign int64) {
	sign = 1
	if n.Sign() < 0 {
		n = new(big.Int).Sub(k, n)
		n.Sub(n, one)
		sign -= 2 * int64(k.Bit(0))
	}
	rest := new(big.Int).Sub(n, k)
	if k.Sign() < 0 || rest.Sign() < 0 {
		return nil, nil, 0
	}
	if rest.Cmp(k) < 0 {
		k = rest
	}
	return n, k, sign
}

// binomialBits estimates the size of a standard binomial.
func binomialBits(n, k *big.Int) float64 {
	count, _ := k.Float64()
	switch {
	case count == 0:
		return 0
	case count > MaxBits:
		return count
	case n.BitLen() > 40:
		return count*wide.Log2(n) - log2Factorial(count)
	}
	x, _ := n.Float64()
	return log2Factorial(x) - log2Factorial(x-count) - log2Factorial(count)
}

// binomial cancels k! from the k factors, which spares a long division.
func binomial(ctx context.Context, n *big.Int, k uint64) (*big.Int, error) {
	if n.IsUint64() {
		factors := make([]uint64, k)
		for i := range factors {
			factors[i] = n.Uint64() - uint64(i)
		}
		cancelFactorial(n, k, func(i, p uint64) { factors[i] /= p })
		return productOfWords(ctx, factors)
	}
	factors := make([]*big.Int, k)
	for i := range factors {
		factors[i] = new(big.Int).Sub(n, big.NewInt(int64(i)))
	}
	cancelFactorial(n, k, func(i, p uint64) { factors[i].Quo(factors[i], fromWord(p)) })
	return product(ctx, factors)
}

// cancelFactorial calls divide for each prime factor p of k!, with an i < k such that n − i has one more p to give.
func cancelFactorial(n *big.Int, k uint64, divide func(i, p uint64)) {
	for p := range sieve.Primes(k) {
		for q := p; q <= k; q *= p {
			first := wide.Rem(n, q)
			for j := range k / q {
				divide(first+j*q, p)
			}
		}
	}
}
