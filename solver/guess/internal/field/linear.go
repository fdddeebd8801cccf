package field

import (
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
)

// A Span finds linear relations among columns of one length, which arrive one
// at a time. It is Gaussian elimination: k columns of length n cost O(k²n).
type Span struct {
	Field
	added int
	basis []reduced
}

// A reduced column is 1 at its pivot, and 0 at the pivots before it.
type reduced struct {
	pivot int
	// entries holds the column, and then the combination of columns that it is.
	entries []uint64
}

// Rank is the number of independent columns.
func (s *Span) Rank() int { return len(s.basis) }

// Add returns nil if column is independent of those before it. Otherwise it
// returns a weight for each column so far, ending in 1, under which they sum to 0.
func (s *Span) Add(column []uint64) []uint64 {
	s.added++
	v := slices.Concat(column, make([]uint64, s.added))
	v[len(v)-1] = 1
	for _, b := range s.basis {
		if c := v[b.pivot]; c != 0 {
			s.AddScaled(v[b.pivot:], b.entries[b.pivot:], s.Sub(0, c))
		}
	}
	pivot := slices.IndexFunc(v, func(a uint64) bool { return a != 0 })
	if pivot >= len(column) {
		return v[len(column):]
	}
	entries := make([]uint64, len(v))
	s.AddScaled(entries, v, s.Inverse(v[pivot]))
	s.basis = append(s.basis, reduced{pivot, entries})
	return nil
}

// Lift finds fractions from their residues, over a common denominator. It asks
// solve for them modulo one prime after another, from Large down, until they can
// be told. It gives nil if they pass about 1,900 bits, or if the answers differ in length.
func Lift(solve func(Field) []uint64) (numerators []*big.Int, denominator *big.Int) {
	const maxPrimes = 32
	var known []*big.Int
	modulus, f := big.NewInt(1), Large
	for i := range maxPrimes {
		residues := solve(f)
		if i == 0 {
			known = f.Integers(make([]uint64, len(residues)))
		}
		if len(residues) == 0 || len(residues) != len(known) {
			break
		}
		// Garner's step of the Chinese remainder theorem.
		scale := f.Inverse(f.Reduce([]*big.Int{modulus})[0])
		for j, have := range f.Reduce(known) {
			step := new(big.Int).SetUint64(f.Mul(f.Sub(residues[j], have), scale))
			known[j].Add(known[j], step.Mul(step, modulus))
		}
		if numerators, denominator = Fractions(known, modulus.Mul(modulus, f.Big()), 20); numerators != nil {
			return numerators, denominator
		}
		for f -= 2; !arith.IsPrime(uint64(f)); {
			f -= 2
		}
	}
	return nil, nil
}

// Fractions returns fractions with the given residues, over a common denominator.
// Each must take margin bits fewer than the modulus, which a random residue does
// once in about 2^margin times; if one does not, the result is nil. It is rational
// reconstruction by Euclid's algorithm, which looks for a large quotient (Monagan, 2004).
func Fractions(residues []*big.Int, modulus *big.Int, margin int) (numerators []*big.Int, denominator *big.Int) {
	denominator = big.NewInt(1)
	for _, residue := range residues {
		r, s := new(big.Int).Set(modulus), new(big.Int).Mul(residue, denominator)
		x, y, q := new(big.Int), big.NewInt(1), new(big.Int)
		// Throughout, s ≡ y·residue·denominator.
		for s.Mod(s, modulus); s.Sign() != 0 && s.BitLen()+y.BitLen()+margin > modulus.BitLen(); {
			q.QuoRem(r, s, r)
			x, y, r, s = y, x.Sub(x, q.Mul(q, y)), s, r
		}
		if y.BitLen()+margin > modulus.BitLen() {
			return nil, nil
		} else if y.Sign() < 0 {
			s.Neg(s)
			y.Neg(y)
		}
		for _, earlier := range numerators {
			earlier.Mul(earlier, y)
		}
		numerators = append(numerators, s)
		denominator.Mul(denominator, y)
	}
	return numerators, denominator
}
