package guess

import (
	"context"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
)

// An Inversion explains a count F by a formula for Q(n) = Σ F(⌊n/g⌋), where g
// runs over the numbers that no prime in Skip divides. [arith.CoprimeCount]
// turns Q back into F.
type Inversion struct {
	// Q is not Found if no choice of Skip gave a formula.
	Q    Formula
	Skip []uint64
}

// Count looks for an Inversion of F(n) = terms[n] − terms[0]. It skips no prime,
// then 2, then other small sets, until Q has a formula, and then any further prime
// that makes the formula shorter. Its limits are those of [Sequence].
func Count(ctx context.Context, terms []int) (Inversion, error) {
	f, err := bigTerms(terms)
	if err != nil {
		return Inversion{}, err
	}
	var nearest Inversion
	for i, skip := range skipChoices() {
		q, err := guessInversion(ctx, f, skip)
		if err != nil {
			return Inversion{}, err
		} else if q.Found {
			return Inversion{q, skip}.simplest(ctx, f)
		}
		if i == 0 || q.rule != nil && (nearest.Q.rule == nil || q.More < nearest.Q.More) {
			nearest = Inversion{q, skip}
		}
	}
	return nearest, nil
}

// simplest tries skipping each prime p of Q's period too. If p should have been
// skipped, Q is R(n) + R(n/p) + R(n/p²) + …, which has a period only while n is small.
func (best Inversion) simplest(ctx context.Context, f []*big.Int) (Inversion, error) {
	found, ok := best.Q.rule.(*quasiPolynomial)
	if !ok {
		return best, nil
	}
	for _, p := range slices.Compact(arith.Factor(uint64(len(found.numerators)))) {
		if slices.Contains(best.Skip, p) {
			continue
		}
		skip := slices.Sorted(slices.Values(append(slices.Clone(best.Skip), p)))
		q, err := guessInversion(ctx, f, skip)
		if err != nil {
			return Inversion{}, err
		}
		if q.Found && q.Spare > best.Q.Spare {
			best = Inversion{q, skip}
		}
	}
	return best, nil
}

func skipChoices() [][]uint64 {
	return [][]uint64{nil, {2}, {3}, {2, 3}, {5}, {2, 5}, {3, 5}, {2, 3, 5}, {7}}
}

func isSkipped(g int, skip []uint64) bool {
	return slices.ContainsFunc(skip, func(p uint64) bool { return uint64(g)%p == 0 })
}

// guessInversion guesses Q, whose steps are sums of F's steps over divisors.
func guessInversion(ctx context.Context, f []*big.Int, skip []uint64) (Formula, error) {
	q, steps := make([]*big.Int, len(f)), make([]*big.Int, len(f))
	for n := range f {
		q[n], steps[n] = new(big.Int), new(big.Int).Sub(f[n], f[max(n-1, 0)])
	}
	for g := 1; g < len(f); g++ {
		if err := ctx.Err(); err != nil {
			return Formula{}, err
		}
		if !isSkipped(g, skip) {
			for k := 1; k*g < len(f); k++ {
				q[k*g].Add(q[k*g], steps[k])
			}
		}
		q[g].Add(q[g], q[g-1])
	}
	return find(ctx, q)
}

// QuasiPolynomial returns f in the form that [arith.CoprimeCount] sums fastest.
// It reports false for a recurrence, and if no formula was found.
func (f Formula) QuasiPolynomial() (arith.QuasiPolynomial, bool) {
	q, ok := f.rule.(*quasiPolynomial)
	if !ok || !f.Found {
		return arith.QuasiPolynomial{}, false
	}
	p := arith.QuasiPolynomial{Denominator: new(big.Int).Set(q.denominator), Initial: polynomial(f.initial).clone()}
	for _, numerator := range q.numerators {
		p.Numerators = append(p.Numerators, numerator.clone())
	}
	return p, true
}
