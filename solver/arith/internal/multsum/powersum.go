package multsum

import (
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A powerSum gives Σ χ(i)·i^k over 1 ≤ i ≤ v, for a periodic χ with the values 0
// and ±1. With v = period·s + r, that is a polynomial in s for each r.
type powerSum struct {
	m        wide.Modulus
	period   uint64
	residues []uint64 // from 1 to the period, where χ is not 0
	terms    int
	table    []uint64 // the polynomial for each count of residues up to r, lowest term first
}

// denominators is the product of the primes of m that divide a denominator of
// Faulhaber's formula for degree k. A period that they divide cancels them.
func denominators(m uint64, k int) uint64 {
	product := uint64(1)
	for p := range sieve.Primes(uint64(k + 1)) {
		if m%p == 0 {
			product *= p
		}
	}
	return product
}

func lcm(a, b uint64) uint64 { return a / wide.GCD(a, b) * b }

// newPowerSum is given the r from 1 to the period with χ(r) ≠ 0, and χ there.
// The period must be a multiple of the denominators.
func newPowerSum(m wide.Modulus, k int, period uint64, residues []uint64, negative func(r uint64) bool) *powerSum {
	s := &powerSum{m: m, period: period, residues: residues, terms: k + 2}
	s.table = make([]uint64, s.terms*(len(residues)+1))
	// (period·s + r)^k is Σ C(k, t)·r^(k−t)·period^t·s^t.
	binomials, scales := make([]uint64, k+1), make([]uint64, k+1)
	for t := range binomials {
		binomials[t], scales[t] = wide.Rem(new(big.Int).Binomial(int64(k), int64(t)), m.M), m.Pow(period, uint64(t))
	}
	moments := make([]uint64, k+1) // Σ χ(r)·C(k, t)·r^(k−t) so far
	for j, r := range residues {
		power := 1 % m.M
		if negative(r) {
			power = m.Sub(0, power)
		}
		for t := k; t >= 0; t, power = t-1, m.Mul(power, r) {
			moments[t] = m.Add(moments[t], m.Mul(power, binomials[t]))
			s.table[(j+1)*s.terms+t] = m.Mul(moments[t], scales[t])
		}
	}
	whole := make([]uint64, s.terms) // the sum over s whole periods
	scale := big.NewRat(1, 1)
	for t, polynomial := range faulhaber(k) {
		for degree, c := range polynomial {
			whole[degree] = m.Add(whole[degree], m.Mul(moments[t], ratResidue(m, new(big.Rat).Mul(c, scale))))
		}
		scale.Mul(scale, new(big.Rat).SetUint64(period))
	}
	for i := range s.table {
		s.table[i] = m.Add(s.table[i], whole[i%s.terms])
	}
	return s
}

// ratResidue needs a denominator that is coprime to m.
func ratResidue(m wide.Modulus, x *big.Rat) uint64 {
	inverse, _ := wide.InvMod(wide.Rem(x.Denom(), m.M), m.M)
	return m.Mul(wide.Residue(x.Num(), m.M), inverse)
}

// faulhaber returns, for each t up to k, Σ i^t over 0 ≤ i < s as a polynomial in s.
// Each is t times the integral of the last, plus the multiple of s that makes it 0 at 1.
func faulhaber(k int) [][]*big.Rat {
	all := [][]*big.Rat{{new(big.Rat), big.NewRat(1, 1)}}
	for t := 1; t <= k; t++ {
		next := []*big.Rat{new(big.Rat), new(big.Rat)}
		for degree := 1; degree <= t; degree++ {
			c := big.NewRat(int64(t), int64(degree+1))
			next = append(next, c.Mul(c, all[t-1][degree]))
			next[1].Sub(next[1], c)
		}
		all = append(all, next)
	}
	return all
}

func (s *powerSum) at(v uint64) uint64 {
	count := 0
	if s.period > 1 {
		count, _ = slices.BinarySearch(s.residues, v%s.period+1)
		v /= s.period
	}
	return horner(s.m, s.table[count*s.terms:][:s.terms], v)
}

func horner(m wide.Modulus, polynomial []uint64, x uint64) uint64 {
	value := polynomial[len(polynomial)-1]
	for i := len(polynomial) - 2; i >= 0; i-- {
		value = m.Add(m.Mul(value, x), polynomial[i])
	}
	return value
}
