// Package crt lets a sum be taken in machine words, modulo a few primes, and
// rebuilds it by the Chinese remainder theorem.
package crt

import (
	"math/big"

	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A Basis is the largest primes below a power of 2. A longer one starts with a shorter one.
type Basis struct {
	Primes  []uint64
	units   []*big.Int // each is 1 modulo its prime, and 0 modulo the others
	product *big.Int
}

// New returns primes below 2^primeBits that are enough for any integer of at
// most the given bits, with either sign.
func New(primeBits int, bits float64) *Basis {
	b := &Basis{product: big.NewInt(1)}
	for p := uint64(1)<<primeBits - 1; len(b.Primes) == 0 || wide.Log2(b.product) < bits+1.01; p -= 2 {
		if factor.IsPrimeWord(p) {
			b.Primes = append(b.Primes, p)
			b.product.Mul(b.product, new(big.Int).SetUint64(p))
		}
	}
	for _, p := range b.Primes {
		others := new(big.Int).Quo(b.product, new(big.Int).SetUint64(p))
		inverse, _ := wide.InvMod(wide.Rem(others, p), p)
		b.units = append(b.units, others.Mul(others, new(big.Int).SetUint64(inverse)))
	}
	return b
}

// Join returns the integer nearest 0 that has the given residue modulo each prime.
func (b *Basis) Join(residue func(prime int) uint64) *big.Int {
	return b.JoinNear(new(big.Int), residue)
}

// JoinNear is Join for the integer nearest an estimate, whose error has at most the basis's bits.
func (b *Basis) JoinNear(estimate *big.Int, residue func(prime int) uint64) *big.Int {
	sum, t := new(big.Int).Neg(estimate), new(big.Int)
	for i, unit := range b.units {
		sum.Add(sum, t.Mul(t.SetUint64(residue(i)), unit))
	}
	if sum.Mod(sum, b.product).Cmp(t.Rsh(b.product, 1)) > 0 {
		sum.Sub(sum, b.product)
	}
	return sum.Add(sum, estimate)
}
