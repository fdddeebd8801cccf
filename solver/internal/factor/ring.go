package factor

import (
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A ring is the integers modulo an odd n of several words, in Montgomery's form.
// Unlike math/big it never allocates or divides. It serves one goroutine.
//
// Each operation sets and returns z, which may be one of the operands.
type ring struct {
	modulus *big.Int
	n       residue
	inverse uint // of −n, modulo the size of a word
	scratch residue
}

// A residue has as many words as the modulus, lowest first.
type residue []uint

func newRing(n *big.Int) *ring {
	r := &ring{modulus: n, n: make(residue, len(n.Bits())), inverse: -uint(wide.OddInverse(uint64(n.Bits()[0])))}
	r.n.set(n)
	r.scratch = r.zero()
	return r
}

func (r *ring) zero() residue { return make(residue, len(r.n)) }

func (r *ring) from(x *big.Int) residue {
	shifted := new(big.Int).Lsh(x, uint(len(r.n)*bits.UintSize))
	return r.zero().set(shifted.Mod(shifted, r.modulus))
}

func (z residue) set(x *big.Int) residue {
	for i, word := range x.Bits() {
		z[i] = uint(word)
	}
	return z
}

// big is the residue times a power of 2, which is all that a gcd needs.
func (z residue) big() *big.Int {
	words := make([]big.Word, len(z))
	for i, word := range z {
		words[i] = big.Word(word)
	}
	return new(big.Int).SetBits(words)
}

// productCost estimates the cycles of mul, with its share of additions.
func (r *ring) productCost() float64 { return float64(50 + 6*len(r.n)*len(r.n)) }

func (r *ring) add(z, x, y residue) residue {
	var carry uint
	for i := range r.scratch {
		r.scratch[i], carry = bits.Add(x[i], y[i], carry)
	}
	return r.reduce(z, carry)
}

func (r *ring) sub(z, x, y residue) residue {
	var borrow, carry uint
	for i := range z {
		z[i], borrow = bits.Sub(x[i], y[i], borrow)
	}
	for i, word := range r.n {
		z[i], carry = bits.Add(z[i], word&-borrow, carry)
	}
	return z
}

func (r *ring) mul(z, x, y residue) residue {
	n := r.n
	t, y := r.scratch[:len(n)], y[:len(n)]
	clear(t)
	var top uint
	for _, digit := range x {
		// Add digit·y and the multiple of n that clears the lowest word, and shift.
		carry, low := mulAdd(digit, y[0], t[0], 0)
		q := low * r.inverse
		qCarry, _ := mulAdd(q, n[0], low, 0)
		for j := 1; j < len(n); j++ {
			carry, low = mulAdd(digit, y[j], t[j], carry)
			qCarry, t[j-1] = mulAdd(q, n[j], low, qCarry)
		}
		t[len(n)-1], top = bits.Add(carry, qCarry, top)
	}
	return r.reduce(z, top)
}

func mulAdd(x, y, a, b uint) (hi, lo uint) {
	hi, lo = bits.Mul(x, y)
	lo, carry := bits.Add(lo, a, 0)
	hi, _ = bits.Add(hi, 0, carry)
	lo, carry = bits.Add(lo, b, 0)
	hi, _ = bits.Add(hi, 0, carry)
	return hi, lo
}

// reduce sets z to the scratch words and one more on top, which are below 2n.
func (r *ring) reduce(z residue, top uint) residue {
	var borrow uint
	for i, word := range r.scratch {
		z[i], borrow = bits.Sub(word, r.n[i], borrow)
	}
	keep := -(borrow &^ top)
	for i, word := range r.scratch {
		z[i] ^= (z[i] ^ word) & keep
	}
	return z
}
