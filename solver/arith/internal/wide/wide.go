// Package wide has the integer arithmetic that needs more care than 64 bits give.
package wide

import (
	"math"
	"math/big"
	"math/bits"
)

// A Sum is a signed 128-bit accumulator. The zero value is 0.
type Sum struct{ hi, lo uint64 }

// AddProduct adds x·y.
func (s *Sum) AddProduct(x, y int64) {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	s.add(hi-uint64(x>>63&y)-uint64(y>>63&x), lo)
}

// AddScaled adds x·y.
func (s *Sum) AddScaled(x uint64, y int64) {
	hi, lo := bits.Mul64(x, uint64(y))
	s.add(hi-uint64(y>>63)&x, lo)
}

// AddUnsigned adds x·y.
func (s *Sum) AddUnsigned(x, y uint64) { s.add(bits.Mul64(x, y)) }

func (s *Sum) add(hi, lo uint64) {
	var carry uint64
	s.lo, carry = bits.Add64(s.lo, lo, 0)
	s.hi, _ = bits.Add64(s.hi, hi, carry)
}

// Mod is s modulo m, for s ≥ 0.
func (s Sum) Mod(m uint64) uint64 { return bits.Rem64(s.hi, s.lo, m) }

// Big returns s as a new big.Int.
func (s Sum) Big() *big.Int {
	z := big.NewInt(int64(s.hi))
	return z.Lsh(z, 64).Add(z, new(big.Int).SetUint64(s.lo))
}

// MulMod is x·y modulo m.
func MulMod(x, y, m uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	return bits.Rem64(hi, lo, m)
}

// Sqrt is ⌊√n⌋. The float root is only a first guess: it can be one off above 2^52.
func Sqrt(n uint64) uint64 {
	r := min(uint64(math.Sqrt(float64(n))), math.MaxUint32)
	for r*r > n {
		r--
	}
	for r < math.MaxUint32 && (r+1)*(r+1) <= n {
		r++
	}
	return r
}
