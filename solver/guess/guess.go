package guess

import (
	"context"
	"fmt"
	"math/big"
	"slices"
)

const (
	maxDegree     = 16
	maxPeriod     = 2520
	maxOrder      = 512
	maxExceptions = 8 // besides leading zeros
	minSpare      = 4
	// maxTerms keeps a search to a few seconds.
	maxTerms = 1 << 20
)

// Sequence looks for a formula for terms, which are indexed from 0. If there is
// none, the result is not Found and there is no error.
//
// A quasi-polynomial may have degree 16 and period 2,520, and a recurrence order
// 512. Any number of leading zeros and 8 further terms may be exceptions. There
// may be 2^20 terms; a hundred take about a millisecond.
func Sequence(ctx context.Context, terms []int) (Formula, error) {
	exact, err := bigTerms(terms)
	if err != nil {
		return Formula{}, err
	}
	f, err := find(ctx, exact)
	// Powers of an even number overflow to 0, and so look like exceptions before it.
	if err == nil && (!f.Found || slices.ContainsFunc(f.initial, isLarge)) {
		if spoilt, err := findBeforeOverflow(ctx, exact); err != nil || spoilt.fitting > 0 {
			return spoilt, err
		}
	}
	return f, err
}

// isLarge is true where a float64 loses digits, and an int is soon to overflow.
func isLarge(term *big.Int) bool { return term.BitLen() > 53 }

// findBeforeOverflow looks for a formula that fails only among large terms. It is
// not Found, and serves to say how many terms it fits.
func findBeforeOverflow(ctx context.Context, terms []*big.Int) (Formula, error) {
	small := slices.IndexFunc(terms, isLarge)
	if small < 0 {
		return Formula{}, nil
	}
	f, err := find(ctx, terms[:small])
	if err != nil || !f.Found {
		return Formula{}, err
	}
	for n := small; n < len(terms); n++ {
		if value, err := f.At(ctx, big.NewInt(int64(n))); err != nil || value.Cmp(terms[n]) != 0 {
			return Formula{rule: f.rule, fitting: n}, err
		}
	}
	return Formula{}, nil
}

func bigTerms(terms []int) ([]*big.Int, error) {
	if len(terms) > maxTerms {
		return nil, fmt.Errorf("%d terms are more than the limit of %d; a few hundred are usually plenty", len(terms), maxTerms)
	}
	exact := make([]*big.Int, len(terms))
	for i, term := range terms {
		exact[i] = big.NewInt(int64(term))
	}
	return exact, nil
}

// A sample is the terms to be explained.
type sample struct {
	terms    []*big.Int
	residues []residue
	zeros    int // leading
	flat     int // the index from which the terms are all equal
}

// A fit is a kind of formula that agrees with the terms from start on, modulo prime.
type fit struct {
	start      int
	spare      int // terms that it predicts
	required   int // spare terms to be believed
	shape      shape
	recurrence []residue // nil if the shape alone says what it is
}

func (f fit) shortfall() int { return max(f.required-f.spare, 0) }

// beats prefers a fit that is believed, and then the one that predicts more.
func (f fit) beats(other *fit) bool {
	return other == nil || f.shortfall() < other.shortfall() || f.shortfall() == other.shortfall() && f.spare > other.spare
}

// latestStart is the last index from which a formula may begin to hold.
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

func find(ctx context.Context, terms []*big.Int) (Formula, error) {
	s := sample{terms: terms, residues: residuesOf(terms)}
	if s.zeros = slices.IndexFunc(terms, func(t *big.Int) bool { return t.Sign() != 0 }); s.zeros < 0 {
		s.zeros = len(terms)
	}
	for s.flat = len(terms) - 1; s.flat > 0 && terms[s.flat-1].Cmp(terms[s.flat]) == 0; {
		s.flat--
	}
	best, err := s.fitQuasiPolynomial(ctx)
	if err != nil {
		return Formula{}, err
	}
	if best == nil || best.shortfall() > 0 || best.start > 0 || best.shape.period > 1 {
		if best, err = s.fitRecurrence(ctx, best); err != nil {
			return Formula{}, err
		}
	}
	none := Formula{terms: len(terms), More: max(len(terms), 8)}
	// One or two terms to spare may well be chance.
	if best == nil || best.spare < 1 || 2*best.spare < best.required && len(terms) > 2*minSpare {
		return none, nil
	}
	f := Formula{terms: len(terms), Spare: best.spare, More: best.shortfall(), initial: terms[:best.start]}
	if f.rule, err = s.build(ctx, *best); err != nil {
		return Formula{}, err
	}
	if holds, err := f.rule.explains(ctx, terms, best.start); !holds || err != nil {
		return none, err
	}
	f.Found = f.More == 0
	return f, nil
}

// build works out a fit's coefficients exactly.
func (s sample) build(ctx context.Context, f fit) (rule, error) {
	terms := s.terms[f.start:]
	if f.recurrence != nil {
		r := newRecurrence(f.recurrence, f.start, terms)
		if f.shape.period == 0 {
			return r, nil
		}
		var err error
		if terms, err = r.extend(ctx, f.shape.period*(f.shape.degree+1)); err != nil {
			return nil, err
		}
	}
	return interpolate(ctx, f.shape, f.start, terms)
}
