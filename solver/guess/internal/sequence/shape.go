package sequence

import (
	"context"
	"math"
	"math/big"
	"slices"
)

// A shape is a family of quasi-polynomials, in which only the lowest few
// coefficients depend on the residue. Taking differences varying times at a step
// of period, and degree + 1 − varying times at a step of 1, leaves zeros.
type shape struct{ period, degree, varying int }

// unknowns is the number of terms that determine a member.
func (s shape) unknowns() int { return s.period*s.varying + s.degree + 1 - s.varying }

// required asks for three periods at least, since a sequence such as ⌊nφ⌋ can
// keep a false period 2.6 times over, and for each residue to be tested. Terms
// that stay small for the degree, as those of n mod 12 do for degree 7, pass one
// such test by mere symmetry, and so must pass three.
func (s shape) required(reach float64) int {
	switch {
	case s.varying == 1:
		return max(minSpare, 2*s.period)
	case s.degree >= 2 && reach < math.Ldexp(1, s.degree-2):
		return 3 * s.period
	}
	return max(minSpare, s.period+1)
}

// A differenceTable holds at [k][n] the kth difference that starts at term n.
type differenceTable [][]uint64

func newDifferenceTable(terms []uint64) differenceTable {
	table := differenceTable{terms}
	for len(table) <= maxDegree && len(terms) > 1 {
		next := make([]uint64, len(terms)-1)
		for i := range next {
			next[i] = large.Sub(terms[i+1], terms[i])
		}
		table, terms = append(table, next), next
	}
	return table
}

// fits reports whether the s.unknowns() + 1 terms from n belong to one member of s.
func (t differenceTable) fits(s shape, n int) bool {
	row := t[s.degree+1-s.varying]
	var sum uint64
	for i, binomial := 0, 1; i <= s.varying; i, binomial = i+1, binomial*(s.varying-i)/(i+1) {
		sum = large.Sub(large.Mul(uint64(binomial), row[n+i*s.period]), sum)
	}
	return sum == 0
}

// reach is the range of the terms over their number.
func (s sample) reach() float64 {
	if len(s.terms) == 0 {
		return 0
	}
	spread, _ := new(big.Int).Sub(slices.MaxFunc(s.terms, (*big.Int).Cmp), slices.MinFunc(s.terms, (*big.Int).Cmp)).Float64()
	return spread / float64(len(s.terms))
}

// fitQuasiPolynomial returns the best fit of any shape, or nil.
func (s sample) fitQuasiPolynomial(ctx context.Context) (best *fit, err error) {
	table, count := newDifferenceTable(s.residues), len(s.residues)
	reach := s.reach()
	stumble := 0 // the term that last broke a long fit, and is likely to break the next
	for period := 1; period <= min(maxPeriod, count/2+1); period++ {
		for degree := range maxDegree + 1 {
			for varying := 1; varying <= degree+1 && (period > 1 || varying == 1); varying++ {
				sh := shape{period, degree, varying}
				last := count - 1 - sh.unknowns()
				if last < 0 || best != nil && best.shortfall() == 0 && last < best.spare {
					break
				}
				if n := stumble - sh.unknowns(); !table.fits(sh, last) || n >= s.latestStart() && !table.fits(sh, n) {
					continue
				}
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				start := last
				for start > 0 && table.fits(sh, start-1) {
					start--
				}
				if start > s.latestStart() {
					stumble = start - 1 + sh.unknowns()
				} else if f := (fit{start, last + 1 - start, s.required(sh.required(reach), start), sh, nil}); f.beats(best) {
					best = &f
				}
			}
		}
	}
	return best, nil
}

// fitRecurrence returns a fit that beats best, or else best.
func (s sample) fitRecurrence(ctx context.Context, best *fit) (*fit, error) {
	var tried [][]uint64
	// The leading zeros may be part of the pattern, as in 0, 0, 1, 1, 2, 4, 7.
	skips := []int{max(s.zeros-maxOrder/2, 0)}
	for skip := s.zeros; skip <= min(s.latestStart(), len(s.terms)); skip++ {
		skips = append(skips, skip)
	}
	for _, skip := range skips {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		window := s.residues[skip:min(len(s.residues), skip+4*maxOrder)]
		c := large.BerlekampMassey(ctx, window, maxOrder)
		if len(c) == 0 || 2*len(c) >= len(s.residues) || slices.ContainsFunc(tried, func(t []uint64) bool { return slices.Equal(t, c) }) {
			continue
		}
		tried = append(tried, c)
		start := len(s.residues) - len(c)
		for ; start > 0 && large.Predict(c, s.residues[:start+len(c)-1]) == s.residues[start+len(c)-1]; start-- {
			if start%4096 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		f := fit{start: start, spare: len(s.residues) - start - 2*len(c), recurrence: c}
		f.required = s.required(max(minSpare, (len(c)+1)/2), start)
		if start > s.latestStart() || f.spare < 1 {
			continue
		}
		if f.shortfall() > 0 && f.spare >= max(minSpareIfAmple, len(c)/4) && s.evidence(f.spare) >= ampleBits {
			f.required = f.spare
		}
		if !f.beats(best) {
			continue
		}
		if hasRootsOfUnity(c) {
			f.required = s.required(max(minSpare, len(c)), start)
			f.shape = shapeOf(c, s.residues[start:start+len(c)])
		}
		if f.beats(best) {
			best = &f
		}
	}
	return best, nil
}

// hasRootsOfUnity is a quick test that every quasi-polynomial's recurrence
// passes: its characteristic polynomial reads the same backwards, up to sign.
func hasRootsOfUnity(c []uint64) bool {
	last := c[len(c)-1]
	for i, coefficient := range c[:len(c)-1] {
		if large.Add(coefficient, large.Mul(last, c[len(c)-2-i])) != 0 {
			return false
		}
	}
	return large.Mul(last, last) == 1
}

// shapeOf runs a recurrence on, to learn if it is a quasi-polynomial whose
// period is too long to show in the terms. If not, the period is 0.
func shapeOf(c, first []uint64) shape {
	degree := min(len(c)-1, maxDegree)
	terms := slices.Clone(first)
	holds := func(s shape) bool {
		for len(terms) < s.unknowns()+len(c) {
			terms = append(terms, large.Predict(c, terms))
		}
		for n := range c {
			if !(differenceTable{terms}).fits(s, n) {
				return false
			}
		}
		return true
	}
	for period := 1; period <= maxPeriod; period++ {
		if holds(shape{period, degree, degree + 1}) {
			for degree > 0 && holds(shape{period, degree - 1, degree}) {
				degree--
			}
			return shape{period, degree, degree + 1}
		}
	}
	return shape{}
}
