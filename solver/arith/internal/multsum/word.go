package multsum

import (
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// modulusBits is the size of the moduli of a walk, so that two residues add up within a word.
const modulusBits = 63

// trim reduces an x below 2m.
func trim(x, m uint64) uint64 { return min(x, x-m) }

// mul is m.Mul, with a short cut for the small numbers that an exact sum mostly has.
func mul(m wide.Modulus, x, y uint64) uint64 {
	if hi, lo := bits.Mul64(x, y); hi != 0 || lo >= m.M {
		return m.Reduce(hi, lo)
	}
	return x * y
}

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
