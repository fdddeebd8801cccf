// Package crt lets a sum be taken in machine words, modulo a few primes, and
// rebuilds it by the Chinese remainder theorem.
package crt

import (
	"math/big"

	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A Basis is a list of coprime moduli. An integer with the residues r is
// Σ (r·inverse mod modulus)·cofactor, less a multiple of their product.
type Basis struct {
	Moduli    []uint64
	cofactors []*big.Int // the product of the other moduli
	inverses  []uint64   // of each cofactor
	product   *big.Int
}

// New returns the largest primes below 2^primeBits, enough of them for any integer
// of at most the given bits, with either sign.
func New(primeBits int, bits float64) *Basis { return NewWithRoots(primeBits, bits, 2) }

// NewWithRoots is New for primes that have the roots of unity of an even order.
func NewWithRoots(primeBits int, bits float64, order uint64) *Basis {
	var primes []uint64
	product := big.NewInt(1)
	for p := (uint64(1)<<primeBits-2)/order*order + 1; len(primes) == 0 || wide.Log2(product) < bits+1.01; p -= order {
		if factor.IsPrimeWord(p) {
			primes = append(primes, p)
			product.Mul(product, new(big.Int).SetUint64(p))
		}
	}
	return Of(primes...)
}

// Of returns the basis of the given moduli.
func Of(moduli ...uint64) *Basis {
	b := &Basis{Moduli: moduli, product: big.NewInt(1)}
	for _, m := range moduli {
		b.product.Mul(b.product, new(big.Int).SetUint64(m))
	}
	for _, m := range moduli {
		cofactor := new(big.Int).Quo(b.product, new(big.Int).SetUint64(m))
		inverse, _ := wide.InvMod(wide.Rem(cofactor, m), m)
		b.cofactors, b.inverses = append(b.cofactors, cofactor), append(b.inverses, inverse)
	}
	return b
}

// Join returns the integer nearest 0 that has the given residue for each modulus.
func (b *Basis) Join(residue func(modulus int) uint64) *big.Int {
	if b.product.IsInt64() { // spares a table's look-up the cost of math/big
		sum, product := uint64(0), b.product.Uint64()
		for i, m := range b.Moduli {
			sum += wide.MulMod(residue(i), b.inverses[i], m) * b.cofactors[i].Uint64()
			sum = min(sum, sum-product)
		}
		if sum > product/2 {
			sum -= product
		}
		return big.NewInt(int64(sum))
	}
	sum, t := new(big.Int), new(big.Int)
	for i, m := range b.Moduli {
		sum.Add(sum, t.Mul(t.SetUint64(wide.MulMod(residue(i), b.inverses[i], m)), b.cofactors[i]))
	}
	if sum.Mod(sum, b.product).Cmp(t.Rsh(b.product, 1)) > 0 {
		sum.Sub(sum, b.product)
	}
	return sum
}

// A List holds integers by their residues, in a basis of moduli below 2^32.
type List struct {
	*Basis
	Rows [][]uint32 // one for each modulus
}

// NewList returns so many zeros.
func (b *Basis) NewList(length int) List {
	l := List{b, make([][]uint32, len(b.Moduli))}
	for i := range l.Rows {
		l.Rows[i] = make([]uint32, length)
	}
	return l
}

// At is the integer at an index.
func (l List) At(index int) *big.Int {
	return l.Join(func(i int) uint64 { return uint64(l.Rows[i][index]) })
}

// Reduce sets out to the integers from an index on, modulo m, without building them. The
// multiple of the product that Join takes away is the nearest integer to a sum of
// fractions, and the room that New leaves lets floats find it (Bernstein's explicit CRT).
func (l List) Reduce(out []uint64, first int, m wide.Modulus) {
	cofactors, reciprocals := make([]uint64, len(l.Moduli)), make([]float64, len(l.Moduli))
	for i, modulus := range l.Moduli {
		cofactors[i], reciprocals[i] = wide.Rem(l.cofactors[i], m.M), 1/float64(modulus)
	}
	negated := m.Sub(0, wide.Rem(l.product, m.M))
	for j := range out {
		var sum wide.Sum
		fractions := 0.5
		for i, row := range l.Rows {
			digit := uint64(row[first+j]) * l.inverses[i] % l.Moduli[i]
			sum, fractions = sum.PlusUnsigned(digit, cofactors[i]), fractions+float64(int64(digit))*reciprocals[i]
		}
		out[j] = m.Reduce(sum.PlusUnsigned(uint64(int64(fractions)), negated).Words())
	}
}
