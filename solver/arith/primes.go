package arith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/internal/multsum"
	"github.com/bezout-lab/bezout/solver/arith/internal/primecount"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// PrimePi returns the number of primes up to n, for n ≤ MaxPrimePiN. It takes
// O(n^⅔/log² n) time and about n^⅓ memory, by the method of Deléglise and Rivat.
func PrimePi(ctx context.Context, n uint64) (uint64, error) {
	if err := work.AtMost("n", n, MaxPrimePiN); err != nil {
		return 0, err
	}
	count, err := primecount.Total(ctx, "primePi", n, primecount.Count)
	if err != nil {
		return 0, err
	}
	return count.Uint64(), nil
}

// PrimeSum returns the sum of the primes up to n, for n ≤ MaxPrimePiN. It takes
// two or three times as long as PrimePi.
func PrimeSum(ctx context.Context, n uint64) (*big.Int, error) {
	if err := work.AtMost("n", n, MaxPrimePiN); err != nil {
		return nil, err
	}
	return primecount.Total(ctx, "primeSum", n, primecount.Sum)
}

// NthPrime returns the k-th prime, where 2 is the first, for k ≤ MaxNthPrimeK.
// It costs little more than PrimePi of the result.
func NthPrime(ctx context.Context, k uint64) (uint64, error) {
	if k == 0 {
		return 0, errors.New("k must be positive, got 0; the first prime is number 1")
	}
	if err := work.AtMost("k", k, MaxNthPrimeK); err != nil {
		return 0, err
	}
	return primecount.Nth(ctx, k)
}

// QuotientSums has a sum up to each quotient ⌊n/i⌋ of one n.
type QuotientSums struct{ sums *multsum.PrimeSums }

// PrimeSums returns Σ p^k over the primes up to every quotient of n, for
// n ≤ MaxPrimeSumsN and 0 ≤ k ≤ MaxPower. It takes O(n^⅔/log n) time for each 240
// bits of the sums, and 6·√n bytes for each 30. It refuses to keep more than 8 GB.
func PrimeSums(ctx context.Context, n uint64, k int) (*QuotientSums, error) {
	if err := cmp.Or(work.AtMost("n", n, MaxPrimeSumsN), checkPower(k)); err != nil {
		return nil, err
	}
	sums, err := multsum.NewPrimeSums(ctx, n, k)
	if err != nil {
		return nil, err
	}
	return &QuotientSums{sums}, nil
}

// At returns the sum up to v, in constant time. It is an error unless v is 0 or a
// quotient of n, as every number up to √n is.
func (s *QuotientSums) At(v uint64) (*big.Int, error) {
	if s.sums == nil {
		return nil, errors.New("these sums are empty")
	}
	return s.sums.At(v)
}

func checkPower(k int) error {
	if k < 0 || k > MaxPower {
		return fmt.Errorf("k must be from 0 to %d, got %d", MaxPower, k)
	}
	return nil
}
