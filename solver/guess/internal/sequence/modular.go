package sequence

import (
	"context"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess/internal/field"
)

const (
	maxModularOrder  = 4096
	maxRevealedOrder = 8
)

// field returns the sample's field, which is large for integers. It reports false unless the modulus is a prime below 2^63.
func (s sample) field() (field.Field, bool) {
	if s.modulus == nil {
		return large, true
	}
	f, ok := field.Of(s.modulus)
	return f, ok && arith.IsPrime(uint64(f))
}

func (s sample) mostModularOrder() int {
	if _, ok := s.field(); ok {
		return maxModularOrder
	}
	return maxRingOrder
}

// centred returns the integers nearest to 0 with the residues of numbers.
func (s sample) centred(numbers []*big.Int) []*big.Int {
	half, numbers := new(big.Int).Rsh(s.modulus, 1), polynomial(numbers).clone()
	for _, x := range numbers {
		if x.Mod(x, s.modulus).Cmp(half) > 0 {
			x.Sub(x, s.modulus)
		}
	}
	return numbers
}

// FindModular looks for a formula for residues from 0 to modulus − 1.
func FindModular(ctx context.Context, terms []*big.Int, first int, modulus *big.Int) (Formula, error) {
	s := newSample(terms, first)
	candidates := s.beforeWrapping(ctx, modulus)
	s.modulus = modulus
	return s.choose(ctx, append(candidates, s.modular(ctx)...))
}

// beforeWrapping proposes a formula for the integers that the first terms are,
// if it gives the later residues too.
func (s sample) beforeWrapping(ctx context.Context, modulus *big.Int) []Formula {
	count := min(len(s.terms), 1)
	for count < len(s.terms) && (s.terms[count].Cmp(s.terms[count-1]) >= 0 || 2*s.terms[count-1].BitLen() < modulus.BitLen()) {
		count++
	}
	// The last few may have wrapped around and still have risen.
	for end := count; end > max(count-minSpare, 0); end-- {
		found := newSample(s.terms[:end], s.first).classic(ctx)
		if len(found) == 0 {
			continue
		}
		f := found[0]
		f.modulus, f.Spare = modulus, f.Spare+len(s.terms)-end
		if f.More <= len(s.terms)-end && f.agrees(ctx, s.terms[end:], s.first+end) {
			f.Found, f.More = true, 0
			return []Formula{f}
		}
	}
	return nil
}

// agrees reports whether f's rule gives the terms from index start.
func (f Formula) agrees(ctx context.Context, terms []*big.Int, start int) bool {
	for i, term := range terms {
		if value, err := valueOf(ctx, f.rule, integer(start+i), f.modulus); err != nil || ctx.Err() != nil || value.Cmp(term) != 0 {
			return false
		}
	}
	return true
}

// modular proposes recurrences modulo the sample's modulus.
func (s sample) modular(ctx context.Context) []Formula {
	found := s.modularRecurrence(ctx)
	if len(found) > 0 && found[0].Found {
		return found
	}
	return append(found, s.holonomic(ctx)...)
}

func (s sample) modularRecurrence(ctx context.Context) []Formula {
	var c []*big.Int
	if f, ok := s.field(); ok {
		c = f.Integers(f.BerlekampMassey(ctx, f.Reduce(s.terms[:min(len(s.terms), 2*maxModularOrder+ampleBits)]), maxModularOrder))
	} else {
		c = s.ringRecurrence(ctx)
	}
	r, order := &recurrence{coefficients: s.centred(c)}, len(c)
	start := s.anchor(ctx, r)
	spare := len(s.terms) - start - 2*order
	if order == 0 || spare < 1 || start > s.latestStart()+order {
		return nil
	}
	more := s.lacks(spare, enoughBits)
	// Terms that repeat hold no new bits, but a period that recurs is evidence too.
	if spare >= 3*order+start+enoughBits {
		more = 0
	}
	if more > 0 && s.evidence(spare) < enoughBits/2 {
		return nil
	}
	return []Formula{s.candidate(r, start, spare, more)}
}

// hiddenModulus proposes a recurrence for integers that were reduced modulo a
// number: one of the primes that contests use, or one that the terms reveal.
func (s sample) hiddenModulus(ctx context.Context) []Formula {
	if len(s.terms) < 2*minSpare || slices.MinFunc(s.terms, (*big.Int).Cmp).Sign() < 0 {
		return nil
	}
	largest := slices.MaxFunc(s.terms, (*big.Int).Cmp)
	// Residues fall about as often as they rise, once they have wrapped around.
	falls := 0
	for i, term := range s.terms[1:] {
		if term.Cmp(s.terms[i]) < 0 && s.terms[i].BitLen()+2 >= largest.BitLen() {
			falls++
		}
	}
	if largest.BitLen() > 63 || falls < 3 {
		return nil
	}
	for i, modulus := range []*big.Int{s.revealedModulus(largest), integer(998244353), integer(1e9 + 7), integer(1e9 + 9)} {
		if modulus.Cmp(largest) > 0 && modulus.BitLen() <= largest.BitLen()+2 {
			s.modulus = modulus
			// The modulus was an unknown too.
			for _, f := range s.modular(ctx) {
				if r, ok := f.rule.(*recurrence); i == 0 && (!ok || len(r.first) > maxRevealedOrder) {
					continue // it is not the recurrence that revealed the modulus
				}
				if f.Spare--; f.Found && f.Spare >= minSpare && s.evidence(f.Spare) >= 2*enoughBits {
					return []Formula{f}
				}
			}
		}
	}
	return nil
}

// revealedModulus uses that a recurrence of order r makes the modulus divide every
// Hankel determinant of size r + 1. It returns their gcd for the least r at which
// that passes the largest term, or else 0.
func (s sample) revealedModulus(largest *big.Int) *big.Int {
	const determinants = 12
	for size := 2; size <= maxRevealedOrder+1 && 2*size+minSpare <= len(s.terms); size++ {
		common := new(big.Int)
		for end := len(s.terms); end >= max(2*size, len(s.terms)-determinants); end-- {
			common.GCD(nil, nil, common, hankel(s.terms[end-2*size+1:end]))
		}
		if common.Cmp(largest) > 0 {
			return common
		}
	}
	return new(big.Int)
}

// hankel is the determinant of the matrix with terms[i+j] at i, j, up to its sign,
// by Bareiss's elimination without fractions.
func hankel(terms []*big.Int) *big.Int {
	size := (len(terms) + 1) / 2
	rows := make([]polynomial, size)
	for i := range rows {
		rows[i] = polynomial(terms[i : i+size]).clone()
	}
	previous, product := integer(1), new(big.Int)
	for k := range size {
		i := slices.IndexFunc(rows[k:], func(row polynomial) bool { return !isZero(row[k]) })
		if i < 0 {
			return new(big.Int)
		}
		rows[k], rows[k+i] = rows[k+i], rows[k]
		for _, row := range rows[k+1:] {
			for j := k + 1; j < size; j++ {
				row[j].Sub(row[j].Mul(row[j], rows[k][k]), product.Mul(row[k], rows[k][j]))
				row[j].Quo(row[j], previous)
			}
		}
		previous = rows[k][k]
	}
	return previous
}
