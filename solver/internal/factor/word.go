package factor

import (
	"math"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

var smallPrimes = [...]uint64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}

// IsPrimeWord reports whether n is prime. The answer is certain: no composite below
// 2^64 passes the Miller–Rabin test to the first twelve prime bases.
func IsPrimeWord(n uint64) bool {
	for _, p := range smallPrimes {
		if n%p == 0 {
			return n == p
		}
	}
	if n < 41*41 {
		return n > 1
	}
	bases := smallPrimes[:]
	switch { // the least composites that pass the first 2, 4 and 7 bases
	case n < 1373653:
		bases = bases[:2]
	case n < 3215031751:
		bases = bases[:4]
	case n < 341550071728321:
		bases = bases[:7]
	}
	m := wide.NewMontgomery(n)
	return !slices.ContainsFunc(bases, func(base uint64) bool { return witnesses(m, base) })
}

// witnesses reports whether the base proves n composite.
func witnesses(m wide.Montgomery, base uint64) bool {
	twos := bits.TrailingZeros64(m.N - 1)
	x, square := m.One, m.From(base)
	for e := (m.N - 1) >> twos; e > 0; e >>= 1 {
		if product := m.Mul(x, square); e&1 == 1 { // a move, where a branch could not be predicted
			x = product
		}
		square = m.Mul(square, square)
	}
	if x == m.One {
		return false
	}
	for range twos {
		if x == m.N-m.One {
			return false
		}
		x = m.Mul(x, x)
	}
	return true
}

// A trialDivisor divides n when n·inverse ≤ bound, modulo 2^64. That product is then the quotient.
type trialDivisor struct{ prime, inverse, bound uint64 }

var trialDivisors = func() (divisors []trialDivisor) {
	for p := uint64(3); p < 128; p += 2 {
		if IsPrimeWord(p) {
			divisors = append(divisors, trialDivisor{p, wide.OddInverse(p), math.MaxUint64 / p})
		}
	}
	return divisors
}()

// Word returns the prime factors of n in order, each as often as it divides n.
// There are none for 0 and 1. It takes about n^¼ steps at worst.
func Word(n uint64) []uint64 {
	if n < 2 {
		return nil
	}
	var factors []uint64
	for ; n%2 == 0; n /= 2 {
		factors = append(factors, 2)
	}
	for _, d := range trialDivisors {
		for ; n*d.inverse <= d.bound; n *= d.inverse {
			factors = append(factors, d.prime)
		}
	}
	factors = appendFactors(factors, n)
	slices.Sort(factors)
	return factors
}

func appendFactors(factors []uint64, n uint64) []uint64 {
	switch root := wide.Sqrt(n); {
	case n == 1:
		return factors
	case root*root == n:
		all := appendFactors(factors, root)
		return append(all, all[len(factors):]...)
	case IsPrimeWord(n):
		return append(factors, n)
	}
	m, d := wide.NewMontgomery(n), n
	for c := uint64(1); d == n; c++ {
		d = rhoWord(m, c)
	}
	return appendFactors(appendFactors(factors, d), n/d)
}

// rhoWord returns a divisor of n above 1, which with bad luck is n. It is Brent's
// form of Pollard's method, on the map x² − c.
func rhoWord(m wide.Montgomery, c uint64) uint64 {
	const batch = 64 // steps that share one gcd
	next := func(x uint64) uint64 { return m.Sub(m.Mul(x, x), c) }
	y := m.One
	for length := batch; ; length *= 2 {
		x := y
		for range length / batch {
			start, product := y, m.One
			for range batch {
				y = next(y)
				product = m.Mul(product, m.Sub(x, y))
			}
			if wide.GCD(product, m.N) == 1 {
				continue
			}
			for y = next(start); ; y = next(y) {
				if d := wide.GCD(m.Sub(x, y), m.N); d != 1 {
					return d
				}
			}
		}
	}
}
