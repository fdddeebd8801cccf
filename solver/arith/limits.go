package arith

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

	maxGeneralN = 1e16 // for Count.At with any Q
)
