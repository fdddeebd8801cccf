package sequence

import (
	"context"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/guess/internal/field"
)

const (
	maxDegree     = 16
	maxPeriod     = 2520
	maxOrder      = 512
	maxExceptions = 8 // besides leading zeros
)

// A fit is a quasi-polynomial or a linear recurrence that agrees with the terms
// from position start on, modulo the large prime.
type fit struct {
	start      int
	spare      int // terms that it predicts
	required   int // spare terms to be believed
	shape      shape
	recurrence []uint64 // nil if the shape alone says what it is
}

func (f fit) shortfall() int { return max(f.required-f.spare, 0) }

// beats prefers a fit that is believed, and then the one that predicts more.
func (f fit) beats(other *fit) bool {
	return other == nil || f.shortfall() < other.shortfall() || f.shortfall() == other.shortfall() && f.spare > other.spare
}

// latestStart is the last position from which a formula may begin to hold.
func (s sample) latestStart() int { return s.zeros + maxExceptions }

// required adds to the usual evidence what is asked of a formula that holds only
// from start: a term for each exception, with all the leading zeros as one. Terms
// that are all zeros may be leading zeros themselves. A constant must outlast the
// zeros, or it may be just the next step of ⌊n/20⌋.
func (s sample) required(usual, start int) int {
	if s.zeros == len(s.terms) {
		return usual + minSpare
	}
	required := usual + max(start-s.zeros, 0) + min(start, s.zeros, 1)
	if start >= s.flat {
		return max(required, s.zeros)
	}
	return required
}

// classic proposes a quasi-polynomial or a linear recurrence with constant coefficients.
func (s sample) classic(ctx context.Context) []Formula {
	best, err := s.fitQuasiPolynomial(ctx)
	if err == nil && (best == nil || best.shortfall() > 0 || best.start > 0 || best.shape.period > 1) {
		best, err = s.fitRecurrence(ctx, best)
	}
	// One or two terms to spare may well be chance.
	if err != nil || best == nil || best.spare < 1 || 2*best.spare < best.required && len(s.terms) > 2*minSpare {
		return nil
	}
	r := s.build(ctx, *best)
	if r == nil {
		return nil
	}
	more := best.shortfall()
	if q, ok := r.(*quasiPolynomial); ok {
		more = max(more, s.lineLacks(q, best.start))
	}
	return []Formula{s.candidate(r, best.start, best.spare, more)}
}

// build works out a fit's coefficients exactly. It is nil if they fail on some term.
func (s sample) build(ctx context.Context, f fit) rule {
	terms, start := s.terms[f.start:], s.first+f.start
	known := terms
	if order := len(f.recurrence); order > 0 {
		c, denominator := field.Lift(func(p field.Field) []uint64 {
			return p.BerlekampMassey(ctx, p.Reduce(terms[:2*order]), order)
		})
		r := &recurrence{c, start, terms[:order:order]}
		if len(c) != order || !isOne(denominator) || !r.explains(ctx, terms) {
			return nil
		} else if f.shape.period == 0 {
			return r
		}
		known = r.extend(ctx, f.shape.period*(f.shape.degree+1))
	}
	q, err := interpolate(ctx, f.shape, start, known)
	if err != nil || !q.explains(ctx, terms, start) {
		return nil
	}
	return q
}

// lineLacks is how many more terms it takes to believe q, if its steps take just
// two values, as those of a rounded line do. Any slope passes for a nearby fraction
// for a while, as π does for 22/7, and N terms of a line hold only about 2·log₂ N
// bits. So N must grow with the fraction's description, and more so if q has the marks
// of a slope just below it: the offset that it would give, or an exception that is one more such step.
func (s sample) lineLacks(q *quasiPolynomial, start int) int {
	run := len(q.numerators)
	if q.degree() != 1 || run == 1 {
		return 0
	}
	steps := differences(s.terms[max(start-1, 0):], 1)
	count := map[string]int{}
	for _, step := range steps[min(start, 1):] {
		if count[step.String()]++; len(count) > 2 {
			return 0
		}
	}
	// The fraction is how often in a period the rarer step comes, and a whole part if no step is 0.
	share := float64(count[steps[len(steps)-1].String()]) / float64(len(steps))
	needed := 2 * run * (int(math.Round(float64(run)*min(share, 1-share))) + 1 - min(count["0"], 1))
	if rise, offset, ok := q.line(); ok && (isJustBelow(rise, offset) || start > 0 && run > 2 && count[steps[0].String()] > 0) {
		needed = max(needed, 3*run*run)
	}
	return max(needed-len(s.terms), 0)
}

// isJustBelow reports whether rise·n + offset is rise·k − 1, where k counts from 0 or from 1.
func isJustBelow(rise, offset *big.Int) bool {
	above := new(big.Int).Add(offset, integer(1))
	return !isOne(rise) && (isZero(above) || above.Cmp(rise) == 0)
}
