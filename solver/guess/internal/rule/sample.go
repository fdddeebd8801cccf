package rule

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/surd"
)

// A sample is the part of a table to which a condition is fitted: the positions
// with piles up to size, and what each atom is on them.
type sample struct {
	*table
	vocabulary
	size    int
	points  []piles
	all     bitset
	truth   bitset
	firm    bitset // the points that may not be exceptions
	values  map[*quantity][]int
	guessed map[*quantity]bool // whether its set of values has been guessed at, which is slow
	// features are the atoms that need no fitting, simplest first, and no two alike on the points.
	features []feature
}

// A feature is an atom with its length, and the points where it holds.
type feature struct {
	atom
	bits  float64
	where bitset
}

// literalBits pays for an atom's negation and connective.
const literalBits = 2

func newSample(ctx context.Context, t *table, size int) *sample {
	s := &sample{table: t, vocabulary: newVocabulary(t.count, t.symmetric), size: size, values: map[*quantity][]int{}, guessed: map[*quantity]bool{}}
	s.points = slices.Collect(t.positions(0, size))
	s.all = s.where(func(int) bool { return true })
	s.truth = s.where(func(i int) bool { return t.at(s.points[i]) })
	s.firm = s.where(func(i int) bool { return s.points[i].largest() > min(t.n/2, size*3/4) })

	for _, pair := range s.equals {
		ys, xs := s.valuesOf(pair[0]), s.valuesOf(pair[1])
		s.add(comparison{y: pair[0], x: pair[1], slope: surd.Fraction(1, 1), exactly: true}, pair[0].bits, s.where(func(i int) bool { return ys[i] == xs[i] }))
	}
	for _, q := range s.sizes {
		s.addComparisons(comparison{y: q}, s.valuesOf(q), 0, min(size, 64), q.bits, false)
	}
	for _, q := range s.zeros {
		s.addComparisons(comparison{y: q}, s.valuesOf(q), 0, 1, q.bits, false)
	}
	for _, pair := range s.lines {
		s.addLines(ctx, pair)
	}
	s.addSingleClasses()
	s.addNamedSets(ctx)
	s.addCurves(ctx)

	slices.SortStableFunc(s.features, func(a, b feature) int { return cmp.Compare(a.bits, b.bits) })
	seen := map[uint64]bool{newBitset(len(s.points)).hash(): true}
	s.features = slices.DeleteFunc(s.features, func(f feature) bool {
		key := s.all.within(f.where, !f.where.has(0)).hash() // the same for a negation
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	return s
}

func (s *sample) where(holds func(i int) bool) bitset {
	set := newBitset(len(s.points))
	for i := range s.points {
		if holds(i) {
			set.add(i)
		}
	}
	return set
}

func (s *sample) valuesOf(q *quantity) []int {
	if s.values[q] == nil {
		p := piles{}.position(s.count)
		for _, x := range s.points {
			for i := range p {
				p[i].SetInt64(int64(x[i]))
			}
			s.values[q] = append(s.values[q], int(q.value(p).Int64()))
		}
	}
	return s.values[q]
}

func (s *sample) add(a atom, bits float64, where bitset) {
	s.features = append(s.features, feature{a, bits + literalBits, where})
}

// addComparisons compares an excess, which has the given values, with each c from low to high.
func (s *sample) addComparisons(a comparison, excess []int, low, high int, bits float64, onlyEqual bool) {
	equal := make([]bitset, high-low+2) // the first is for all that are below low
	for k := range equal {
		equal[k] = newBitset(len(s.points))
	}
	for i, value := range excess {
		if value <= high {
			equal[max(value-low+1, 0)].add(i)
		}
	}
	above := s.all.within(equal[0], false)
	for a.c = low; a.c <= high; a.c++ {
		at := equal[a.c-low+1]
		above = above.within(at, false)
		a.exactly = true
		s.add(a, bits+surd.Bits(a.c), at)
		if a.exactly = false; !onlyEqual {
			// With a rational slope, ≤ −1 is < 0.
			s.add(a, bits+0.1+surd.Bits(a.c+side(a.c < 0 && a.slope.Q == 0)), s.all.within(above, false))
		}
	}
}

func (s *sample) addLines(ctx context.Context, pair linePair) {
	const mostParts, mostOffset, mostFloorOffset = 12, 8, 2
	xs, ys, excess := s.valuesOf(pair.x), s.valuesOf(pair.y), make([]int, len(s.points))
	for r := 1; r <= mostParts && !pair.onlyFloors; r++ {
		for p := int(math.Ceil(pair.low * float64(r))); float64(p) <= pair.high*float64(r) && p <= min(mostParts, s.size/2); p++ {
			slope := surd.Fraction(p, r)
			if gcd(p, r) > 1 || r > 1 && slope.Bits() > pair.slopeBits {
				continue
			}
			for i := range excess {
				excess[i] = r*ys[i] - p*xs[i]
			}
			offset := max(min(s.size/4, mostOffset), 1)
			s.addComparisons(comparison{y: pair.y, x: pair.x, slope: slope}, excess, -offset, offset, pair.bits+slope.Bits()-1, false)
		}
	}
	// A small table cannot single out a long slope.
	for _, slope := range surd.Between(pair.low, pair.high, min(pair.slopeBits, surd.Bits(4*s.size))) {
		if ctx.Err() != nil {
			return
		}
		// These multiples are small, and so far from integers for a float64.
		alpha := slope.Float()
		for i := range excess {
			excess[i] = ys[i] - int(alpha*float64(xs[i]))
		}
		s.addComparisons(comparison{y: pair.y, x: pair.x, slope: slope}, excess, -mostFloorOffset, mostFloorOffset, pair.bits+slope.Bits()+1, pair.onlyFloors)
	}
}

// addSingleClasses adds the simplest congruences. Others are fitted as the search goes.
func (s *sample) addSingleClasses() {
	const mostModulus = 4
	for _, of := range s.residues {
		for m := 2; m <= min(mostModulus, s.mostModulus(of)) && len(of) == 1; m++ {
			for r := range m {
				a := congruence{of, m, make([]bool, m)}
				a.classes[r] = true
				s.features = append(s.features, s.congruenceFeature(a, 1, m))
			}
		}
	}
}

func (s *sample) addNamedSets(ctx context.Context) {
	for _, set := range namedSets() {
		known := map[int]bool{}
		for _, q := range s.members {
			s.features = append(s.features, s.membershipFeature(ctx, membership{q, set}, known))
		}
	}
}

// membershipFeature keeps in known which numbers are in the set.
func (s *sample) membershipFeature(ctx context.Context, a membership, known map[int]bool) feature {
	values := s.valuesOf(a.of)
	return feature{a, literalBits + a.of.bits + a.set.bits, s.where(func(i int) bool {
		in, ok := known[values[i]]
		if !ok {
			in, _ = a.set.contains(ctx, integer(values[i])) // an error comes again when the condition is tested
			known[values[i]] = in
		}
		return in
	})}
}

// tally counts the false and the true points of a set that are also in another.
func (s *sample) tally(set, other bitset) (t tally) {
	for i, word := range set {
		word &= other[i]
		t[0] += bits.OnesCount64(word &^ s.truth[i])
		t[1] += bits.OnesCount64(word & s.truth[i])
	}
	return t
}
