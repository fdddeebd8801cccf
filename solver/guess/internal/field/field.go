// Package field is the arithmetic modulo a word-sized prime in which guesses
// are sought, before they are checked exactly.
package field

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A Field is a modulus below 2^63, and its numbers are the residues from 0 up.
// All but division works for a composite modulus too.
type Field uint64

// Large is the prime for sequences of integers.
const Large Field = 1<<61 - 1

// Of returns m as a Field, if it is small enough.
func Of(m *big.Int) (Field, bool) { return Field(m.Uint64()), m.BitLen() < 64 }

// Big returns the modulus.
func (f Field) Big() *big.Int { return new(big.Int).SetUint64(uint64(f)) }

// Int returns the residue of n.
func (f Field) Int(n int) uint64 { return uint64(n%int(f)) + uint64(n%int(f)>>63)&uint64(f) }

// Reduce returns the residues of numbers.
func (f Field) Reduce(numbers []*big.Int) []uint64 {
	residues := make([]uint64, len(numbers))
	for i, number := range numbers {
		residues[i] = wide.Residue(number, uint64(f))
	}
	return residues
}

// Signed returns the integer nearest to 0 with the residue a.
func (f Field) Signed(a uint64) int64 {
	if a > uint64(f)/2 {
		return int64(a) - int64(f)
	}
	return int64(a)
}

// Integers returns the Signed of each residue.
func (f Field) Integers(residues []uint64) []*big.Int {
	numbers := make([]*big.Int, len(residues))
	for i, a := range residues {
		numbers[i] = big.NewInt(f.Signed(a))
	}
	return numbers
}

// Add returns a + b.
func (f Field) Add(a, b uint64) uint64 { return min(a+b, a+b-uint64(f)) }

// Sub returns a − b.
func (f Field) Sub(a, b uint64) uint64 { return min(a-b, a-b+uint64(f)) }

// Mul returns a·b.
func (f Field) Mul(a, b uint64) uint64 { return wide.MulMod(a, b, uint64(f)) }

// Inverse returns 1/a, or 0 if there is none.
func (f Field) Inverse(a uint64) uint64 {
	if inverse, ok := wide.InvMod(a, uint64(f)); ok {
		return inverse
	}
	return 0
}

// AddScaled adds c·src to the start of dst. It divides once, by Shoup's method.
func (f Field) AddScaled(dst, src []uint64, c uint64) {
	ratio, _ := bits.Div64(c, 0, uint64(f))
	for i, a := range src {
		quotient, _ := bits.Mul64(a, ratio)
		dst[i] = f.Add(dst[i], f.Add(a*c-quotient*uint64(f), 0))
	}
}

// Predict gives the term after terms by the recurrence s[n] = Σ c[i]·s[n−1−i].
func (f Field) Predict(c, terms []uint64) uint64 {
	var high, low, carry uint64
	for i, coefficient := range c {
		h, l := bits.Mul64(coefficient, terms[len(terms)-1-i])
		low, carry = bits.Add64(low, l, 0)
		high = f.Add(high, h+carry)
	}
	_, rest := bits.Div64(high, low, uint64(f))
	return rest
}

// BerlekampMassey returns the c of the shortest recurrence s[n] = Σ c[i]·s[n−1−i]
// that holds from some n on, in O(len(s)·order) steps (Massey, "Shift-register
// synthesis and BCH decoding", 1969). It is nil if that would pass maxOrder, or
// if ctx ends.
func (f Field) BerlekampMassey(ctx context.Context, s []uint64, maxOrder int) []uint64 {
	current, previous := []uint64{1}, []uint64{1}
	length, gap, scale := 0, 1, uint64(1)
	for n := range s {
		miss := f.Predict(current, s[:n+1])
		if miss == 0 {
			gap++
			continue
		}
		next := make([]uint64, max(len(current), len(previous)+gap))
		copy(next, current)
		f.AddScaled(next[gap:], previous, f.Sub(0, f.Mul(miss, scale)))
		if gap++; 2*length <= n {
			length, previous, scale, gap = n+1-length, current, f.Inverse(miss), 1
		}
		for current = next; current[len(current)-1] == 0; {
			current = current[:len(current)-1]
		}
		if length > maxOrder || ctx.Err() != nil {
			return nil
		}
	}
	c := make([]uint64, len(current)-1)
	f.AddScaled(c, current[1:], f.Int(-1))
	return c
}
