package arith

import "github.com/bezout-lab/bezout/solver/arith/internal/multsum"

// Each limit is the largest size that has been checked. A later release may raise it.
const (
	// MaxN is the largest n for TotientSum and Count.At.
	MaxN uint64 = 1e18
	// MaxMobiusN is the largest n for Mertens and Squarefree.
	MaxMobiusN uint64 = 1e19
	// MaxSumN is the largest n for Count.Sum.
	MaxSumN uint64 = 1e14
	// MaxPrimesN is the largest n for Primes.
	MaxPrimesN uint64 = 1e11
	// MaxTableN is the largest n for a table indexed from 0 to n.
	MaxTableN uint64 = 1e10
	// MaxPrimePiN is the largest n for PrimePi and PrimeSum.
	MaxPrimePiN uint64 = 1e18
	// MaxNthPrimeK is the largest k for NthPrime.
	MaxNthPrimeK uint64 = 2e16
	// MaxPrimeSumsN is the largest n for PrimeSums, and for MultSum with any f.
	MaxPrimeSumsN uint64 = multsum.MaxGeneralN
	// MaxMultSumN is the largest n for MultSum.
	MaxMultSumN uint64 = 1e16
	// MaxPower is the largest k for PrimeSums and SigmaSum.
	MaxPower = 100

	maxGeneralN        = 1e16 // for Count.At with any Q
	maxDivisorSumPower = 24   // of ten, for SigmaSum with k = 0
)
