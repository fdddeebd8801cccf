// Package wide has the integer arithmetic that needs more care than 64 bits give.
package wide

import (
	"math"
	"math/big"
	"math/bits"
)

// A Sum is a signed 128-bit integer. The zero value is 0. Its methods take and
// return values, so that a loop can keep one in registers.
type Sum struct{ hi, lo uint64 }

// From is x as a Sum.
func From(x int64) Sum { return Sum{uint64(x >> 63), uint64(x)} }

// Add is s + t.
func (s Sum) Add(t Sum) Sum { return s.plus(t.hi, t.lo) }

// Times is s·y, which wraps around as Go's integers do.
func (s Sum) Times(y int64) Sum { return Sum{hi: s.hi * uint64(y)}.PlusScaled(s.lo, y) }

// Half is s/2, rounded down.
func (s Sum) Half() Sum { return Sum{uint64(int64(s.hi) >> 1), s.hi<<63 | s.lo>>1} }

// Plus is s + x.
func (s Sum) Plus(x int64) Sum { return s.plus(uint64(x>>63), uint64(x)) }

// PlusProduct is s + x·y.
func (s Sum) PlusProduct(x, y int64) Sum {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return s.plus(hi-uint64(x>>63&y+y>>63&x), lo)
}

// PlusScaled is s + x·y.
func (s Sum) PlusScaled(x uint64, y int64) Sum {
	hi, lo := bits.Mul64(x, uint64(y))
	return s.plus(hi-uint64(y>>63)&x, lo)
}

// PlusUnsigned is s + x·y.
func (s Sum) PlusUnsigned(x, y uint64) Sum { return s.plus(bits.Mul64(x, y)) }

func (s Sum) plus(hi, lo uint64) Sum {
	lo, carry := bits.Add64(s.lo, lo, 0)
	hi, _ = bits.Add64(s.hi, hi, carry)
	return Sum{hi, lo}
}

// Mod is s modulo m, from 0 to m − 1.
func (s Sum) Mod(m uint64) uint64 {
	if int64(s.hi) < 0 {
		return m - 1 - bits.Rem64(^s.hi, ^s.lo, m)
	}
	return bits.Rem64(s.hi, s.lo, m)
}

// Words returns the halves of s, in two's complement.
func (s Sum) Words() (hi, lo uint64) { return s.hi, s.lo }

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

// Cbrt is the integer part of the cube root of n.
func Cbrt(n uint64) uint64 {
	r := uint64(math.Cbrt(float64(n))) + 1
	for r > 0 && r*r > n/r {
		r--
	}
	return r
}

// Rem is |x| modulo m.
func Rem(x *big.Int, m uint64) (r uint64) {
	words := x.Bits()
	for i := len(words) - 1; i >= 0; i-- {
		hi, lo := bits.Mul64(r, 1<<(bits.UintSize-1))
		_, r = bits.Div64(hi<<1|lo>>63, lo<<1|uint64(words[i]), m)
	}
	return r
}

// Residue is x modulo m, from 0 to m − 1.
func Residue(x *big.Int, m uint64) uint64 {
	r := Rem(x, m)
	if x.Sign() < 0 && r != 0 {
		return m - r
	}
	return r
}

// Log2 is the binary logarithm of |x|, at any size.
func Log2(x *big.Int) float64 {
	if x.IsInt64() {
		return math.Log2(math.Abs(float64(x.Int64())))
	}
	shift := x.BitLen() - 60
	return Log2(new(big.Int).Rsh(x, uint(shift))) + float64(shift)
}
