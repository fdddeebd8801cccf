package guess

import (
	"context"
	"math/big"

	"github.com/bezout-lab/bezout/solver/guess/internal/field"
	"github.com/bezout-lab/bezout/solver/guess/internal/sequence"
)

const (
	maxMixedPeriod = 12
	maxMixedDegree = 3
	// mixedWindow is enough terms to determine the largest mixture twice over.
	mixedWindow = 4*maxMixedPeriod*maxMixedDegree + 8
	// minMixedSpare is high because so many mixtures are tried.
	minMixedSpare = 12

	large = field.Large
)

// A Mixture explains terms as P(n) + F(n), where F is the count that the
// Inversion explains. A count of what is not coprime has that form.
type Mixture struct {
	// P is a quasi-polynomial. It is Found if Q is, with the same terms to spare.
	P Formula
	Inversion
}

// MixedCount is [Terms.MixedCount] for ints.
func MixedCount(ctx context.Context, terms []int) (Mixture, error) {
	return ints(terms).MixedCount(ctx)
}

// MixedCount looks for a Mixture whose P and Q have degree 3 or less and a common
// period up to 12. It skips small primes as [Terms.Count] does, and needs twice as many
// terms as the two formulas have unknowns.
func (t Terms) MixedCount(ctx context.Context) (Mixture, error) {
	f, err := t.counts()
	if err != nil || len(f) <= minMixedSpare {
		return Mixture{}, err
	}
	window := large.Reduce(f[:min(len(f), mixedWindow)])
	for period := 1; period <= maxMixedPeriod; period++ {
		for degree := 1; degree <= maxMixedDegree; degree++ {
			b := stepBasis{period, degree}
			unknowns := 2*b.size() + 2 // with the first term, and Q's first step
			if spare := len(f) - unknowns; spare >= max(unknowns, minMixedSpare) {
				if m, err := b.mixture(ctx, f, window, spare); err != nil || m.Q.Found {
					return m, err
				}
			}
		}
	}
	return Mixture{}, nil
}

// A stepBasis spans the steps of the quasi-polynomials of a period and degree:
// each lower power of n on each residue.
type stepBasis struct{ period, degree int }

func (b stepBasis) size() int { return b.period * b.degree }

// at is the basis at n ≥ 1.
func (b stepBasis) at(n int) []uint64 {
	values, power := make([]uint64, b.size()), uint64(1)
	for k := range b.degree {
		values[n%b.period*b.degree+k], power = power, large.Mul(power, uint64(n))
	}
	return values
}

// mixture finds P modulo prime, and then checks both formulas exactly.
func (b stepBasis) mixture(ctx context.Context, f []*big.Int, window []uint64, spare int) (Mixture, error) {
	for _, skip := range skipChoices() {
		if err := ctx.Err(); err != nil {
			return Mixture{}, err
		}
		weights := b.solve(window, skip)
		if weights == nil {
			continue
		}
		plain, rest := b.separate(f, weights[:b.size()])
		p, err := wrap(sequence.FindClassic(ctx, plain))
		if err != nil {
			return Mixture{}, err
		}
		q, err := guessInversion(ctx, rest, skip)
		if err != nil {
			return Mixture{}, err
		}
		if _, ok := p.QuasiPolynomial(); ok && q.Found {
			inversion, err := Inversion{q, skip}.simplest(ctx, rest)
			spare = min(spare, p.Spare, inversion.Q.Spare)
			p.Spare, p.formula.Spare, inversion.Q.Spare, inversion.Q.formula.Spare = spare, spare, spare, spare
			return Mixture{p, inversion}, err
		}
	}
	return Mixture{}, nil
}

// solve returns the weights of P's steps, and others after them, or nil. The steps
// of the terms, less P's, must add up over divisors to Q's, but for Q's first step.
func (b stepBasis) solve(terms, skip []uint64) []uint64 {
	size := b.size()
	columns := make([][]uint64, 2*size+2)
	for i := range columns {
		columns[i] = make([]uint64, len(terms))
	}
	columns[2*size][1] = 1
	right := columns[2*size+1]
	for k := 1; k < len(terms); k++ {
		basis, step := b.at(k), large.Sub(terms[k], terms[k-1])
		for i, value := range basis {
			columns[size+i][k] = value
		}
		for g := 1; k*g < len(terms); g++ {
			if !isSkipped(g, skip) {
				for i, value := range basis {
					columns[i][k*g] = large.Add(columns[i][k*g], value)
				}
				right[k*g] = large.Sub(right[k*g], step)
			}
		}
	}
	span := field.Span{Field: large}
	for _, column := range columns[:2*size+1] {
		span.Add(column)
	}
	return span.Add(right)
}

// separate returns the terms of the P whose steps have the given weights, and f less them.
func (b stepBasis) separate(f []*big.Int, weights []uint64) (plain, rest []*big.Int) {
	plain, rest = []*big.Int{f[0]}, []*big.Int{new(big.Int)}
	for n := 1; n < len(f); n++ {
		var step uint64
		for i, value := range b.at(n) {
			step = large.Add(step, large.Mul(value, weights[i]))
		}
		plain = append(plain, new(big.Int).Add(plain[n-1], big.NewInt(large.Signed(step))))
		rest = append(rest, new(big.Int).Sub(f[n], plain[n]))
	}
	return plain, rest
}
