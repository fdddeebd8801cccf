package guess

import (
	"context"
	"math/big"
	"slices"
)

const (
	maxMixedPeriod = 12
	maxMixedDegree = 3
	// mixedWindow is enough terms to determine the largest mixture twice over.
	mixedWindow = 4*maxMixedPeriod*maxMixedDegree + 8
	// minMixedSpare is above minSpare because so many mixtures are tried.
	minMixedSpare = 12
)

// A Mixture explains terms as P(n) + F(n), where F is the count that the
// Inversion explains. A count of what is not coprime has that form.
type Mixture struct {
	// P is a quasi-polynomial. It is Found if Q is, with the same terms to spare.
	P Formula
	Inversion
}

// MixedCount looks for a Mixture whose P and Q have degree 3 or less and a common
// period up to 12. It skips the primes that [Count] does, and needs twice as many
// terms as the two formulas have unknowns.
func MixedCount(ctx context.Context, terms []int) (Mixture, error) {
	f, err := bigTerms(terms)
	if err != nil || len(f) <= minMixedSpare {
		return Mixture{}, err
	}
	window := residuesOf(f[:min(len(f), mixedWindow)])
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
func (b stepBasis) at(n int) []residue {
	values, power := make([]residue, b.size()), residue(1)
	for k := range b.degree {
		values[n%b.period*b.degree+k], power = power, power.times(residue(n))
	}
	return values
}

// mixture finds P modulo prime, and then checks both formulas exactly.
func (b stepBasis) mixture(ctx context.Context, f []*big.Int, window []residue, spare int) (Mixture, error) {
	for _, skip := range skipChoices() {
		if err := ctx.Err(); err != nil {
			return Mixture{}, err
		}
		weights, ok := solveLinear(b.equations(window, skip))
		if !ok {
			continue
		}
		plain, rest := b.separate(f, weights[:b.size()])
		p, err := find(ctx, plain)
		if err != nil {
			return Mixture{}, err
		}
		q, err := guessInversion(ctx, rest, skip)
		if err != nil {
			return Mixture{}, err
		}
		if _, ok := p.QuasiPolynomial(); ok && q.Found {
			inversion, err := Inversion{q, skip}.simplest(ctx, rest)
			p.Spare = min(spare, p.Spare, inversion.Q.Spare)
			inversion.Q.Spare = p.Spare
			return Mixture{p, inversion}, err
		}
	}
	return Mixture{}, nil
}

// equations says that the steps of the terms, less P's, add up over divisors to
// Q's. A row has the factors of P's unknowns, of Q's, and of an exception in Q's
// first step, and then the right-hand side.
func (b stepBasis) equations(terms []residue, skip []uint64) [][]residue {
	rows := make([][]residue, len(terms))
	for n := 1; n < len(terms); n++ {
		rows[n] = slices.Concat(make([]residue, b.size()), b.at(n), []residue{0, 0})
	}
	rows[1][2*b.size()] = 1
	for k := 1; k < len(terms); k++ {
		basis, step := b.at(k), terms[k].minus(terms[k-1])
		for g := 1; k*g < len(terms); g++ {
			if row := rows[k*g]; !isSkipped(g, skip) {
				for i, value := range basis {
					row[i] = row[i].plus(value)
				}
				row[len(row)-1] = row[len(row)-1].plus(step)
			}
		}
	}
	return rows[1:]
}

// separate returns the terms of the P whose steps have the given weights, and f less them.
func (b stepBasis) separate(f []*big.Int, weights []residue) (plain, rest []*big.Int) {
	plain, rest = []*big.Int{f[0]}, []*big.Int{new(big.Int)}
	for n := 1; n < len(f); n++ {
		var step residue
		for i, value := range b.at(n) {
			step = step.plus(value.times(weights[i]))
		}
		plain = append(plain, new(big.Int).Add(plain[n-1], big.NewInt(step.signed())))
		rest = append(rest, new(big.Int).Sub(f[n], plain[n]))
	}
	return plain, rest
}
