package rule

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/bezout-lab/bezout/solver/guess/internal/surd"
)

// At each depth, the search follows the clauses that tell most, and looks for
// clauses of two literals that start with one of so many splits.
var (
	clausesFollowed = [...]int{8, 4, 2, 1}
	splitsTried     = [...]int{8, 3, 0, 0}
)

const (
	// With more literals, almost any table of this size can be pieced together.
	maxLiterals = 4
	// maxScans bounds the passes over all atoms, and so the time of a search.
	maxScans = 160
)

// A search is a beam search for the shortest condition that agrees with a sample.
type search struct {
	*sample
	best  condition
	scans int
}

// A step is a clause that may come next, with what it costs and leaves open.
type step struct {
	clause
	bits       float64
	exceptions []piles
	rest       bitset
	outlook    float64 // bits, plus what it takes to list the rest
}

// A shortlist holds the steps with the best outlooks, of which no two leave the same points open.
type shortlist struct {
	size  int
	steps []step
}

func (l *shortlist) takes(outlook float64) bool {
	return len(l.steps) < l.size || outlook < l.steps[l.size-1].outlook
}

func (l *shortlist) add(next step) {
	if i := slices.IndexFunc(l.steps, func(s step) bool { return slices.Equal(s.rest, next.rest) }); i < 0 {
		l.steps = append(l.steps, next)
	} else if next.outlook < l.steps[i].outlook {
		l.steps[i] = next
	}
	slices.SortStableFunc(l.steps, func(a, b step) int { return cmp.Compare(a.outlook, b.outlook) })
	l.steps = l.steps[:min(len(l.steps), l.size)]
}

// shortest returns the shortest condition that it finds, if any is below limit bits.
func (s *sample) shortest(ctx context.Context, limit float64) (condition, bool) {
	run := search{sample: s, best: condition{bits: limit}}
	// Short lists first, since each one found bounds the search for longer ones.
	for _, depth := range []int{2, len(clausesFollowed)} {
		run.extend(ctx, condition{bits: 1}, s.all, depth)
	}
	return run.best, run.best.bits < limit
}

// extend tries ways to complete c with up to depth clauses, where open holds the points that it has not decided.
func (s *search) extend(ctx context.Context, c condition, open bitset, depth int) {
	for _, otherwise := range []bool{false, true} {
		if exceptions, bits, ok := s.except(c.exceptions, open, otherwise); ok && c.bits+bits < s.best.bits {
			s.best = condition{c.clauses, otherwise, exceptions, c.bits + bits}
		}
	}
	if depth == 0 || len(c.atoms()) == maxLiterals || c.bits+s.features[0].bits >= s.best.bits || s.scans >= maxScans || ctx.Err() != nil {
		return
	}
	level := len(c.clauses)
	steps := &shortlist{size: clausesFollowed[level]}
	s.addSteps(ctx, steps, c, open, nil)
	for _, split := range s.splits(open, splitsTried[level]*side(len(c.atoms())+2 <= maxLiterals)) {
		for _, negated := range []bool{false, true} {
			s.addSteps(ctx, steps, c, open, &guard{split, negated})
		}
	}
	for _, next := range steps.steps {
		if c.bits+next.bits < s.best.bits {
			s.extend(ctx, condition{clauses: append(slices.Clip(c.clauses), next.clause), exceptions: next.exceptions, bits: c.bits + next.bits}, next.rest, depth-1)
		}
	}
}

// except adds to the exceptions the points of a set that do not have an outcome,
// and returns their cost. Exceptions must be few, and small next to the table:
// those that go on to its edge are likely to go on beyond it.
func (s *sample) except(exceptions []piles, set bitset, outcome bool) (all []piles, bits float64, ok bool) {
	most := []int{1: 16, 2: 8, 3: 8}[s.count]
	all = slices.Clip(exceptions)
	for i := range set.within(s.truth, !outcome).members() {
		if s.firm.has(i) || len(all) == most {
			return nil, 0, false
		}
		all, bits = append(all, s.points[i]), bits+2+surd.Bits(i+1)
	}
	const mostFarOut = 2
	return all, bits, len(all) <= mostFarOut || !slices.ContainsFunc(all, func(x piles) bool { return x.largest() > s.n/3 })
}

// A guard is the first literal of a clause of two.
type guard struct {
	feature
	negated bool
}

// addSteps finds the clauses of one literal, after the guard if there is one, that
// decide some open points rightly and save more bits than they cost.
func (s *search) addSteps(ctx context.Context, steps *shortlist, c condition, open bitset, g *guard) {
	scope, prefix, spent := open, []literal(nil), 0.0
	if g != nil {
		scope, prefix, spent = open.within(g.where, !g.negated), []literal{{g.atom, g.negated}}, g.bits
	}
	budget := s.best.bits - c.bits - spent
	if budget <= s.features[0].bits {
		return
	}
	s.scans++
	total, firm := s.tally(open, open), scope.within(s.firm, true)
	whole := s.tally(scope, scope)
	before := total.information() + surd.Bits(min(total[0], total[1]))
	consider := func(f feature) {
		seen := s.outcomesSeen(firm, f.where)
		if seen == [2][2]bool{{true, true}, {true, true}} {
			return
		}
		inside := s.tally(scope, f.where)
		for in, decided := range []tally{whole.minus(inside), inside} {
			outcome := side(decided[1] > decided[0])
			if seen[in][1-outcome] {
				continue
			}
			left := total.minus(decided)
			outlook := spent + f.bits + left.information() + surd.Bits(min(left[0], left[1]))
			if outlook >= before || !steps.takes(outlook) {
				continue
			}
			covered := scope.within(f.where, in == 1)
			if exceptions, bits, ok := s.except(c.exceptions, covered, outcome == 1); ok && outlook+bits < before {
				next := clause{append(slices.Clip(prefix), literal{f.atom, in == 0}), outcome == 1}
				steps.add(step{next, spent + f.bits + bits, exceptions, open.within(covered, false), outlook + bits})
			}
		}
	}
	for _, f := range s.features {
		if f.bits >= budget {
			break
		}
		consider(f)
	}
	fitted := s.fitCongruences(scope, func(c census, outcome int) bool {
		return c.firm[1-outcome] == 0 && (c.all[outcome] > c.all[1-outcome] || c.firm[outcome] > 1)
	})
	if g == nil {
		fitted = append(fitted, s.fitSets(ctx, scope)...)
	}
	for _, f := range fitted {
		consider(f)
	}
}

// outcomesSeen says which outcomes the points of a set have outside another and
// inside it. For most atoms a word or two show all four.
func (s *sample) outcomesSeen(set, other bitset) (seen [2][2]bool) {
	var outFalse, outTrue, inFalse, inTrue uint64
	for i := len(set) - 1; i >= 0; i-- {
		yes, no := set[i]&s.truth[i], set[i]&^s.truth[i]
		outFalse, outTrue, inFalse, inTrue = outFalse|no&^other[i], outTrue|yes&^other[i], inFalse|no&other[i], inTrue|yes&other[i]
		if outFalse != 0 && outTrue != 0 && inFalse != 0 && inTrue != 0 {
			break
		}
	}
	return [2][2]bool{{outFalse != 0, outTrue != 0}, {inFalse != 0, inTrue != 0}}
}

// splits returns the features that tell most about the open points, and a few of
// the simplest, since in "x is odd exactly when y is" neither part tells anything alone.
func (s *sample) splits(open bitset, count int) []feature {
	const mostBits = 14
	if count == 0 {
		return nil
	}
	simple := s.features[:sort.Search(len(s.features), func(i int) bool { return s.features[i].bits > mostBits })]
	simplest := simple[:min(count, len(simple))]
	return slices.Concat(simplest, s.mostTelling(open, simple[len(simplest):], count))
}

// mostTelling returns up to count features that shorten the description of the open points, best first.
func (s *sample) mostTelling(open bitset, features []feature, count int) (best []feature) {
	total := s.tally(open, open)
	lengths := []float64{total.information()}
	for _, f := range features {
		inside := s.tally(open, f.where)
		length := f.bits + inside.information() + total.minus(inside).information()
		if at := sort.Search(len(lengths), func(i int) bool { return length < lengths[i] }); at < min(count, len(lengths)) {
			best, lengths = slices.Insert(best, at, f), slices.Insert(lengths, at, length)
		}
	}
	return best[:min(len(best), count)]
}

// closest builds a condition greedily, and lets each clause be wrong at some points.
func (s *sample) closest() condition {
	const mostClauses, mostBits = 3, 24 // a long atom is no help to a reader
	c, open := condition{bits: 1}, s.all
	for len(c.clauses) < mostClauses {
		fitted := s.fitCongruences(open, func(c census, outcome int) bool { return c.all[outcome] > c.all[1-outcome] })
		best := s.mostTelling(open, append(slices.DeleteFunc(fitted, func(f feature) bool { return f.bits > mostBits }), s.features...), 1)
		if len(best) == 0 {
			break
		}
		inside := s.tally(open, best[0].where)
		outside := s.tally(open, open).minus(inside)
		// The side with fewer mistakes is decided, and the other is split again.
		decided, negated := inside, min(outside[0], outside[1]) < min(inside[0], inside[1])
		if negated {
			decided = outside
		}
		c.clauses = append(c.clauses, clause{[]literal{{best[0].atom, negated}}, decided[1] > decided[0]})
		c.bits, open = c.bits+best[0].bits, open.within(best[0].where, negated)
	}
	rest := s.tally(open, open)
	c.otherwise = rest[1] > rest[0]
	return c
}
