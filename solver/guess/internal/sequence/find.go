package sequence

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/field"
)

const large = field.Large

// A sample is the terms to be explained.
type sample struct {
	terms    []*big.Int
	first    int      // the index of terms[0]
	modulus  *big.Int // nil for integers
	residues []uint64 // modulo large
	zeros    int      // leading
	flat     int      // the position from which the terms are all equal
}

func newSample(terms []*big.Int, first int) sample {
	s := sample{terms: terms, first: first, residues: large.Reduce(terms)}
	for s.zeros < len(terms) && isZero(terms[s.zeros]) {
		s.zeros++
	}
	for s.flat = len(terms) - 1; s.flat > 0 && terms[s.flat-1].Cmp(terms[s.flat]) == 0; {
		s.flat--
	}
	return s
}

// candidate is the formula in which r holds from position start, and which lacks more terms.
func (s sample) candidate(r rule, start, spare, more int) Formula {
	return Formula{Found: more == 0, Spare: spare, More: more, rule: r, first: s.first, initial: s.terms[:start:start], modulus: s.modulus}
}

// A search proposes formulas of one kind. It may give up when ctx ends.
type search func(sample, context.Context) []Formula

// Find looks for a formula of any kind for terms, which it keeps.
func Find(ctx context.Context, terms []*big.Int, first int) (Formula, error) {
	s := newSample(terms, first)
	candidates := s.classic(ctx)
	searches := []search{sample.beatty, sample.regular, sample.multiplicative}
	if len(candidates) == 0 || !candidates[0].Found {
		// These include the linear recurrences, and so are no rivals to one.
		searches = append(searches, sample.holonomic)
		candidates = slices.Concat(candidates, s.strided(ctx), s.product(ctx), s.hiddenModulus(ctx))
	} else if candidates[0].Spare > maxCompared {
		searches = nil
	}
	return s.choose(ctx, append(candidates, s.withSumsAndDifferences(ctx, searches)...))
}

// FindClassic looks only for a quasi-polynomial or a linear recurrence, which are quick to evaluate.
func FindClassic(ctx context.Context, terms []*big.Int) (Formula, error) {
	s := newSample(terms, 0)
	return s.choose(ctx, s.classic(ctx))
}

// maxCompared is the most terms on which two formulas are compared.
const maxCompared = 4096

// Bits is the length of the description of a formula that is Found.
func (f Formula) Bits() float64 {
	return f.rule.bits() + bitsOf(f.initial...) + float64(len(f.initial))
}

// choose takes the first candidate with enough evidence, unless a simpler one
// disagrees with it further on. Candidates come in the order in which they are
// preferred as ways to write one sequence.
func (s sample) choose(ctx context.Context, candidates []Formula) (Formula, error) {
	first := slices.IndexFunc(candidates, func(f Formula) bool { return f.Found })
	if first < 0 {
		return s.nearest(candidates), ctx.Err()
	}
	best := candidates[first]
	slices.SortStableFunc(candidates, func(a, b Formula) int { return cmp.Compare(a.Bits(), b.Bits()) })
	for _, rival := range candidates {
		if rival.Bits() >= best.Bits() {
			break
		}
		more := s.termsToTellApart(ctx, best, rival)
		if more > 0 && rival.Found {
			return rival, ctx.Err()
		} else if more > 0 {
			best.Found, best.More = false, more
			best.reason = fmt.Sprintf("%s fits, but so does %s; %d more would tell them apart", best.rule.kind(), rival.rule.kind(), more)
			break
		}
	}
	return best, ctx.Err()
}

// termsToTellApart is how many more terms reach the first on which a and b
// differ, or 0 if they seem to be one sequence.
func (s sample) termsToTellApart(ctx context.Context, a, b Formula) int {
	for more := 1; more <= min(4*len(s.terms)+64, maxCompared); more++ {
		n := integer(s.first + len(s.terms) - 1 + more)
		x, errA := valueOf(ctx, a.rule, n, a.modulus)
		y, errB := valueOf(ctx, b.rule, n, b.modulus)
		if errA != nil || errB != nil {
			break
		} else if x.Cmp(y) != 0 {
			return more
		} else if more >= 2*minSpare && x.BitLen() > ampleBits {
			break // large terms do not agree by chance, and are slow to find
		}
	}
	return 0
}

// nearest explains why no candidate is Found, and asks for more terms only if they could help.
func (s sample) nearest(candidates []Formula) Formula {
	// With this many terms, all but the longest formulas of each kind would have shown.
	const plenty = 64
	if len(candidates) > 0 {
		f := slices.MinFunc(candidates, func(a, b Formula) int { return cmp.Compare(a.More, b.More) })
		f.reason = fmt.Sprintf("%s fits, but with only %s to spare; try %d more", f.rule.kind(), termCount(f.Spare), f.More)
		if f.Spare >= 2*minSpare {
			f.reason = fmt.Sprintf("%s fits, but that may be chance; try %d more", f.rule.kind(), f.More)
		}
		return f
	}
	count := len(s.terms)
	f := Formula{reason: "no quasi-polynomial, recurrence or other known kind fits " + termCount(count)}
	switch {
	case s.modulus != nil && count < 2*s.mostModularOrder():
		f.More = max(count, 8)
		f.reason = fmt.Sprintf("no recurrence fits %s modulo %v; a linear one of order r takes 2r + %d, so %d more might show one", termCount(count), s.modulus, minSpare, f.More)
	case s.growsTooFast():
		f.reason += "; they grow faster than any of those"
	case count < plenty:
		f.More = max(count, 8)
		f.reason += fmt.Sprintf("; %d more might show a longer one", f.More)
	default:
		f.reason += fmt.Sprintf("; a linear recurrence would need an order above %d", min(count/3, maxOrder, s.mostModularOrder()))
	}
	return f
}

// FindInts is Find for terms that may have overflowed an int or been rounded in a
// float64. If a formula fails only among the large terms, it says how many it fits.
func FindInts(ctx context.Context, terms []*big.Int, first int) (Formula, error) {
	// A float64 loses digits here, and an int is soon to overflow.
	isLarge := func(term *big.Int) bool { return term.BitLen() > 53 }
	f, err := Find(ctx, terms, first)
	small := slices.IndexFunc(terms, isLarge)
	// Powers of an even number overflow to 0, and so look like exceptions before it.
	if err != nil || small < 0 || f.Found && !slices.ContainsFunc(f.initial, isLarge) {
		return f, err
	}
	early, err := Find(ctx, terms[:small], first)
	for i := small; i < len(terms) && early.Found; i++ {
		if value, err := early.At(ctx, integer(first+i)); err != nil || value.Cmp(terms[i]) != 0 {
			const text = "%s fits the first %d terms, but the next may have overflowed or been rounded; try terms[:%[2]d]"
			return Formula{rule: early.rule, reason: fmt.Sprintf(text, early.rule.kind(), i)}, ctx.Err()
		}
	}
	return f, err
}
