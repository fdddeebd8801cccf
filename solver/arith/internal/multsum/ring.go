package multsum

import (
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// modulusBits is the size of every modulus, which a scaler needs.
const modulusBits = 63

// A scaler multiplies any word by one residue, with a quotient worked out in advance (Shoup).
type scaler struct{ w, quotient, m uint64 }

func newScaler(m wide.Modulus, w uint64) scaler {
	quotient, _ := bits.Div64(w, 0, m.M)
	return scaler{w, quotient, m.M}
}

func (s scaler) times(x uint64) uint64 {
	q, _ := bits.Mul64(x, s.quotient)
	return trim(x*s.w-q*s.m, s.m)
}

// trim reduces an x below 2m.
func trim(x, m uint64) uint64 { return min(x, x-m) }

// A dot is a sum of products of words, which is reduced only at the end.
type dot struct{ top, hi, lo uint64 }

func (d dot) plus(x, y uint64) dot {
	hi, lo := bits.Mul64(x, y)
	lo, carry := bits.Add64(d.lo, lo, 0)
	hi, carry = bits.Add64(d.hi, hi, carry)
	top, _ := bits.Add64(d.top, 0, carry)
	return dot{top, hi, lo}
}

func (d dot) mod(m wide.Modulus) uint64 { return m.Reduce(m.Reduce(d.top%m.M, d.hi), d.lo) }

// classes numbers the residues that are coprime to a modulus, from 0 for the residue 1.
type classes struct {
	modulus  uint64
	residues []uint64
	index    []int     // by residue; −1 if it is not coprime
	times    [][]uint8 // the class of a product
}

func newClasses(modulus uint64) *classes {
	c := &classes{modulus: modulus, index: make([]int, modulus)}
	for r := uint64(1); r <= modulus; r++ {
		if c.index[r%modulus] = -1; wide.GCD(r, modulus) == 1 {
			c.index[r%modulus], c.residues = len(c.residues), append(c.residues, r%modulus)
		}
	}
	for _, r := range c.residues {
		row := make([]uint8, len(c.residues))
		for j, s := range c.residues {
			row[j] = uint8(c.index[r*s%modulus])
		}
		c.times = append(c.times, row)
	}
	return c
}

func (c *classes) count() int { return len(c.residues) }

func (c *classes) has(n uint64) bool { return c.modulus == 1 || c.index[n%c.modulus] >= 0 }

// of is the class of n. A number that is in none must have the value 0, and goes in the first.
func (c *classes) of(n uint64) int {
	if c.modulus == 1 {
		return 0
	}
	return max(0, c.index[n%c.modulus])
}
