package arith

import (
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

var smallPrimes = [...]uint64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}

// IsPrime reports whether n is prime. The answer is certain: no composite below
// 2^64 passes the Miller–Rabin test to the first twelve prime bases.
func IsPrime(n uint64) bool {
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
	m := newMontgomery(n)
	return !slices.ContainsFunc(bases, m.witnesses)
}

// A montgomery multiplies modulo an odd n, with x held as x·2^64 mod n.
type montgomery struct{ n, inverse, one uint64 }

func newMontgomery(n uint64) montgomery {
	inverse := n // right to 3 bits; each of Newton's steps doubles that
	for range 5 {
		inverse *= 2 - n*inverse
	}
	return montgomery{n, inverse, -n % n}
}

func (m montgomery) mul(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	excess, _ := bits.Mul64(lo*m.inverse, m.n)
	return m.sub(hi, excess)
}

func (m montgomery) sub(x, y uint64) uint64 {
	difference, borrow := bits.Sub64(x, y, 0)
	return difference + m.n&-borrow
}

// witnesses reports whether the base proves n composite.
func (m montgomery) witnesses(base uint64) bool {
	twos := bits.TrailingZeros64(m.n - 1)
	x, square := m.one, wide.MulMod(base, m.one, m.n)
	for e := (m.n - 1) >> twos; e > 0; e >>= 1 {
		if e&1 == 1 {
			x = m.mul(x, square)
		}
		square = m.mul(square, square)
	}
	if x == m.one {
		return false
	}
	for range twos {
		if x == m.n-m.one {
			return false
		}
		x = m.mul(x, x)
	}
	return true
}

// Factor returns the prime factors of n in order, each as often as it divides n.
// There are none for 0 and 1. It takes about n^¼ steps at worst.
func Factor(n uint64) []uint64 {
	if n < 2 {
		return nil
	}
	var factors []uint64
	for p := uint64(2); p < 128 && p*p <= n; p = (p + 1) | 1 {
		for n%p == 0 {
			factors, n = append(factors, p), n/p
		}
	}
	factors = appendFactors(factors, n)
	slices.Sort(factors)
	return factors
}

func appendFactors(factors []uint64, n uint64) []uint64 {
	switch {
	case n == 1:
		return factors
	case IsPrime(n):
		return append(factors, n)
	}
	d := wide.Sqrt(n)
	if d*d != n {
		m := newMontgomery(n)
		d = n
		for c := uint64(1); d == n; c++ {
			d = m.rho(c)
		}
	}
	return appendFactors(appendFactors(factors, d), n/d)
}

// rho returns a divisor of n above 1, which with bad luck is n. It is Brent's
// form of Pollard's method, on the map x² − c.
func (m montgomery) rho(c uint64) uint64 {
	const batch = 64 // steps that share one gcd
	next := func(x uint64) uint64 { return m.sub(m.mul(x, x), c) }
	y := m.one
	for length := batch; ; length *= 2 {
		x := y
		for range length / batch {
			start, product := y, m.one
			for range batch {
				y = next(y)
				product = m.mul(product, m.sub(x, y))
			}
			if gcd(product, m.n) == 1 {
				continue
			}
			for y = next(start); ; y = next(y) {
				if d := gcd(m.sub(x, y), m.n); d != 1 {
					return d
				}
			}
		}
	}
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
