package guess

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess/internal/sequence"
)

// An Inversion explains a count F by a formula for Q(n) = Σ F(⌊n/g⌋), where g
// runs over the numbers that no prime in Skip divides. [arith.CoprimeCount]
// turns Q back into F.
type Inversion struct {
	// Q is not Found if no choice of Skip gave a formula.
	Q    Formula
	Skip []uint64
}

// Count is [Terms.Count] for ints.
func Count(ctx context.Context, terms []int) (Inversion, error) { return ints(terms).Count(ctx) }

// Count looks for an Inversion of F(n) = Values[n] − Values[0], in which Q is a
// quasi-polynomial or a linear recurrence. It skips no prime, then 2, then other
// small sets, until Q has a formula, and then any further prime that explains the
// terms better. The terms must be integers, from index 0.
func (t Terms) Count(ctx context.Context) (Inversion, error) {
	f, err := t.counts()
	if err != nil {
		return Inversion{}, err
	}
	var nearest Inversion
	for i, skip := range slices.Concat(skipChoices(), rarerSkips(len(f))) {
		q, err := guessInversion(ctx, f, skip)
		if err != nil {
			return Inversion{}, err
		} else if q.Found {
			return Inversion{q, skip}.simplest(ctx, f)
		}
		if i == 0 || q.formula.HasCandidate() && (!nearest.Q.formula.HasCandidate() || q.More < nearest.Q.More) {
			nearest = Inversion{q, skip}
		}
	}
	return nearest, nil
}

func (t Terms) counts() ([]*big.Int, error) {
	if t.First != 0 || t.Modulus != nil {
		return nil, errors.New("a count must be given in integers, from index 0")
	}
	t, err := t.checked()
	return t.Values, err
}

// simplest tries skipping each prime p of Q's period too. If p should have been
// skipped, Q is R(n) + R(n/p) + R(n/p²) + …, which has a period only while n is
// small. While F(n/p) is still 0, the terms cannot tell Q from R, but Q's form can.
func (best Inversion) simplest(ctx context.Context, f []*big.Int) (Inversion, error) {
	found, ok := best.Q.QuasiPolynomial()
	if !ok {
		return best, nil
	}
	for _, p := range slices.Compact(arith.Factor(uint64(len(found.Numerators)))) {
		if slices.Contains(best.Skip, p) {
			continue
		}
		skip := slices.Sorted(slices.Values(append(slices.Clone(best.Skip), p)))
		q, err := guessInversion(ctx, f, skip)
		if err != nil {
			return Inversion{}, err
		}
		if q.Found && (q.Spare > best.Q.Spare || q.Spare == best.Q.Spare && !survivesScaling(found, p)) {
			best = Inversion{q, skip}
		}
	}
	return best, nil
}

// survivesScaling reports whether q can count a set of tuples that scaling by p
// maps into itself and out of itself alike. Then q's steps at multiples of p are,
// to first order, those at other n. For 11 | a and 11 ∤ b they are 0 instead.
func survivesScaling(q arith.QuasiPolynomial, p uint64) bool {
	period := uint64(len(q.Numerators))
	var atMultiples, total, before, after big.Int
	far := period << 40
	for n := far + 1; n <= far+period; n++ {
		q.Eval(&before, n-1)
		q.Eval(&after, n)
		if total.Add(&total, after.Sub(&after, &before)); n%p == 0 {
			atMultiples.Add(&atMultiples, &after)
		}
	}
	gap := atMultiples.Sub(atMultiples.Mul(&atMultiples, new(big.Int).SetUint64(p)), &total)
	// Steps that stay bounded have no first order to compare.
	return total.BitLen() < 30 || gap.BitLen() < total.BitLen()-20
}

func skipChoices() [][]uint64 {
	return [][]uint64{nil, {2}, {3}, {2, 3}, {5}, {2, 5}, {3, 5}, {2, 3, 5}, {7}}
}

// rarerSkips lists the larger primes, alone and with 2 or 3, whose period could show in count terms.
func rarerSkips(count int) (skips [][]uint64) {
	const largest = 31
	for p := uint64(7); p <= largest; p += 2 {
		for _, other := range []uint64{1, 2, 3} {
			if arith.IsPrime(p) && 3*other*p <= uint64(count) && other*p > 7 {
				skips = append(skips, arith.Factor(other*p))
			}
		}
	}
	return skips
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
	return wrap(sequence.FindClassic(ctx, q))
}
