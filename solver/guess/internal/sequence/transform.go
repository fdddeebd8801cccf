package sequence

import (
	"context"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// withSumsAndDifferences runs searches on the terms, on their differences and on their partial sums.
func (s sample) withSumsAndDifferences(ctx context.Context, searches []search) (found []Formula) {
	if len(s.terms) < minSpare || len(searches) == 0 {
		return nil
	}
	each := func(terms []*big.Int) (all []Formula) {
		derived := newSample(terms, s.first)
		for _, search := range searches {
			all = append(all, search(derived, ctx)...)
		}
		return all
	}
	found = each(s.terms)
	for _, f := range each(slices.Concat(s.terms[:1], differences(s.terms, 1))) {
		r := &partialSums{of: f.rule.(summableRule), from: f.start(), before: new(big.Int)}
		if len(f.initial) > 0 {
			r.before = s.terms[len(f.initial)-1]
		}
		found = append(found, s.candidate(r, max(len(f.initial)-1, 0), f.Spare, f.More))
	}
	// Sums are known up to a constant. A multiplicative function starts at 1.
	for constant := range 2 {
		sums := []*big.Int{integer(constant)}
		for i, term := range s.terms {
			sums = append(sums, new(big.Int).Add(sums[i], term))
		}
		for _, f := range each(sums) {
			if b, ok := f.rule.(*beatty); ok {
				b.line.Add %= b.line.Scale // a whole number cancels
			}
			found = append(found, s.candidate(firstDifferences{f.rule}, len(f.initial), f.Spare, f.More))
		}
	}
	return found
}

// transformBits is the cost of saying that sums or differences are meant.
const transformBits = 3

// nextName is the letter for a sequence in terms of which the named one is defined.
func nextName(name string) string { return string(name[0] + 1) }

// A summableRule adds up its terms, from the first at which it holds to the one at n.
type summableRule interface {
	rule
	sum(ctx context.Context, n *big.Int) (*big.Int, error)
}

// partialSums is before + Σ of(k) over from ≤ k ≤ n.
type partialSums struct {
	of     summableRule
	from   int
	before *big.Int
}

func (r *partialSums) at(ctx context.Context, n *big.Int) (*big.Int, error) {
	if n.Cmp(integer(r.from)) < 0 {
		return new(big.Int).Set(r.before), nil
	}
	sum, err := r.of.sum(ctx, n)
	if err != nil {
		return nil, err
	}
	return sum.Add(sum, r.before), nil
}

func (r *partialSums) atMod(ctx context.Context, n, m *big.Int) (*big.Int, error) {
	if h, ok := r.of.(*holonomic); ok && n.Cmp(integer(r.from)) >= 0 {
		return h.summed(r.before).atMod(ctx, n, m)
	}
	value, err := r.at(ctx, n)
	return reduce(value, m), err
}

func (r *partialSums) bits() float64 { return r.of.bits() + bitsOf(r.before) + transformBits }

func (r *partialSums) kind() string { return "a running sum of " + r.of.kind() }

func (r *partialSums) write(n notation.Notation, name string) string {
	inner := nextName(name)
	sum := n.Sum(notation.Term{Coefficient: r.before}, notation.Times(1, n.Math("%s(%s) + … + %[1]s(n)", inner, n.Int(r.from))))
	return name + "(n) = " + sum + n.Words(", where ") + Define(r.of.write(n, inner), inner)
}

// firstDifferences is of(n+1) − of(n).
type firstDifferences struct{ of rule }

func (r firstDifferences) at(ctx context.Context, n *big.Int) (*big.Int, error) {
	return r.atMod(ctx, n, nil)
}

func (r firstDifferences) atMod(ctx context.Context, n, m *big.Int) (*big.Int, error) {
	before, err := valueOf(ctx, r.of, n, m)
	if err != nil {
		return nil, err
	}
	after, err := valueOf(ctx, r.of, new(big.Int).Add(n, integer(1)), m)
	if err != nil {
		return nil, err
	}
	return reduce(after.Sub(after, before), m), nil
}

func (r firstDifferences) bits() float64 { return r.of.bits() + transformBits }

func (r firstDifferences) kind() string { return "the differences of " + r.of.kind() }

func (r firstDifferences) write(n notation.Notation, name string) string {
	inner := nextName(name)
	return n.Math("%s(n) = %s(n+1) − %[2]s(n)", name, inner) + n.Words(", where ") + Define(r.of.write(n, inner), inner)
}
