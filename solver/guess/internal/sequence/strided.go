package sequence

import (
	"context"

	"github.com/bezout-lab/bezout/solver/guess/internal/field"
)

// strided proposes a(n) = c₁·a(n−p) + c₂·a(n−2p) + …, as for the convergents of a
// square root. Its few unknowns show it with half the terms that its order would take.
func (s sample) strided(ctx context.Context) []Formula {
	const mostLags = 3
	if !s.growsExponentially() {
		return nil
	}
	count := len(s.terms)
	for stride := 2; stride <= min(count, maxOrder)/2 && ctx.Err() == nil; stride++ {
		for lags := 1; lags <= mostLags && count-lags*stride >= lags+minSpareIfAmple; lags++ {
			weights, denominator := field.Lift(func(f field.Field) []uint64 {
				rows, span := lags+minSpareIfAmple, field.Span{Field: f}
				for lag := lags; lag > 0; lag-- {
					span.Add(f.Reduce(s.terms[count-rows-lag*stride:][:rows]))
				}
				return span.Add(f.Reduce(s.terms[count-rows:]))
			})
			if weights == nil || !isOne(denominator) || isZero(weights[0]) {
				continue
			}
			r := &recurrence{coefficients: zeros(lags * stride)}
			for i, weight := range weights[:lags] {
				r.coefficients[(lags-i)*stride-1].Neg(weight)
			}
			start := s.anchor(ctx, r)
			spare := count - start - lags*stride - lags
			// Self-similar sequences pass for a few terms. Convergents, whose last coefficient is ±1, have no such trouble.
			tested := spare >= stride || spare > 0 && weights[0].CmpAbs(denominator) == 0
			if start <= s.latestStart() && tested && s.lacks(spare, 2*enoughBits) == 0 {
				return []Formula{s.candidate(r, start, spare, 0)}
			}
		}
	}
	return nil
}

// anchor gives r the earliest first terms from which it yields all the later ones, and returns their position.
func (s sample) anchor(ctx context.Context, r *recurrence) int {
	order := len(r.coefficients)
	start := len(s.terms) - order
	for start > 0 && ctx.Err() == nil && reduce(r.next(s.terms[:start+order-1]), s.modulus).Cmp(s.terms[start+order-1]) == 0 {
		start--
	}
	r.start, r.first = s.first+start, s.terms[start:start+order]
	return start
}
