package rule

import (
	"context"
	"slices"
	"sort"

	"github.com/bezout-lab/bezout/solver/guess/internal/surd"
)

// mostModulus is the largest modulus whose every class shows a few times over.
func (s *sample) mostModulus(of []*quantity) int {
	if len(of) > 1 {
		return min(s.size/2, []int{2: 12, 3: 7}[len(of)])
	}
	values := s.valuesOf(of[0])
	return max(min(slices.Max(values)/2, s.size/2, []int{1: 256, 2: 24, 3: 12}[s.count]), 2)
}

// classOf gives a point's residues as an index into a congruence's classes.
func classOf(values [][]int, i, modulus int) (class int) {
	for _, v := range values {
		class = class*modulus + (v[i]%modulus+modulus)%modulus
	}
	return class
}

func (s *sample) valuesOfEach(of []*quantity) (values [][]int) {
	for _, q := range of {
		values = append(values, s.valuesOf(q))
	}
	return values
}

// congruenceBits is the length of a congruence that picks some of so many classes.
func congruenceBits(of []*quantity, modulus, picked, classes int) float64 {
	choice := tally{picked, classes - picked}
	return literalBits + of[0].bits + 0.9*float64(min(len(of)-1, 1)) + surd.Bits(modulus-1) - 1 +
		choice.information() + surd.Bits(max(min(choice[0], choice[1])-1, 0))
}

func (s *sample) congruenceFeature(a congruence, picked, classes int) feature {
	values := s.valuesOfEach(a.of)
	where := s.where(func(i int) bool { return a.classes[classOf(values, i, a.modulus)] })
	return feature{a, congruenceBits(a.of, a.modulus, picked, classes), where}
}

// A census counts the points of one class or value.
type census struct{ all, firm tally }

func (c *census) add(d census) { c.all, c.firm = c.all.plus(d.all), c.firm.plus(d.firm) }

func (s *sample) countPoint(c *census, i int) {
	value := side(s.truth.has(i))
	c.all[value]++
	c.firm[value] += side(s.firm.has(i))
}

// histogram counts the open points by the value of q, from the least that it has.
func (s *sample) histogram(q *quantity, open bitset) (counts []census, least int) {
	values := s.valuesOf(q)
	least = slices.Min(values)
	counts = make([]census, slices.Max(values)-least+1)
	for i := range open.members() {
		s.countPoint(&counts[values[i]-least], i)
	}
	return counts, least
}

// fitCongruences returns the congruences that tell most about the open points,
// among those whose classes all pass a test for one outcome.
func (s *sample) fitCongruences(open bitset, passes func(c census, outcome int) bool) (features []feature) {
	const kept = 6
	type fit struct {
		congruence
		picked, classes int
		length          float64
	}
	var best []fit
	total := s.tally(open, open)
	for _, of := range s.residues {
		counter := s.classCounter(of, open)
		for m, most := 2, s.mostModulus(of); m <= most; m++ {
			counts := counter(m)
			for outcome := range 2 {
				var inside tally
				picked, classes := 0, 0
				for _, c := range counts {
					if classes += side(c.all != tally{}); passes(c, outcome) {
						picked, inside = picked+1, inside.plus(c.all)
					}
				}
				if picked == 0 || picked == classes {
					continue
				}
				length := congruenceBits(of, m, picked, classes) + inside.information() + total.minus(inside).information()
				if at := sort.Search(len(best), func(i int) bool { return length < best[i].length }); at < kept {
					a := congruence{of, m, s.pickClasses(of, m, counts, func(c census) bool { return passes(c, outcome) })}
					best = slices.Insert(best, at, fit{a, picked, classes, length})
					best = best[:min(len(best), kept)]
				}
			}
		}
	}
	for _, f := range best {
		features = append(features, s.congruenceFeature(f.congruence, f.picked, f.classes))
	}
	return features
}

// classCounter returns a function that counts the open points in each class of a modulus.
func (s *sample) classCounter(of []*quantity, open bitset) func(modulus int) []census {
	if len(of) == 1 {
		byValue, least := s.histogram(of[0], open)
		return func(m int) []census {
			counts, class := make([]census, m), (least%m+m)%m
			for _, c := range byValue {
				counts[class].add(c)
				if class++; class == m {
					class = 0
				}
			}
			return counts
		}
	}
	values := s.valuesOfEach(of)
	return func(m int) []census {
		counts := make([]census, power(m, len(of)))
		for i := range open.members() {
			s.countPoint(&counts[classOf(values, i, m)], i)
		}
		for class := range counts {
			if first := s.firstOrder(class, m, len(of)); first != class {
				counts[first].add(counts[class])
				counts[class] = census{}
			}
		}
		return counts
	}
}

// firstOrder is the class that stands for a class. In a symmetric table it has the residues in rising order.
func (s *sample) firstOrder(class, modulus, count int) (first int) {
	if !s.symmetric || count == 1 {
		return class
	}
	for _, digit := range slices.Sorted(slices.Values(digits(class, modulus, count))) {
		first = first*modulus + digit
	}
	return first
}

// pickClasses returns the classes that pass. Those with no point go with the majority, which shortens the list.
func (s *sample) pickClasses(of []*quantity, modulus int, counts []census, passes func(census) bool) []bool {
	classes := make([]bool, len(counts))
	var empty []int
	var votes tally
	for class := range classes {
		if c := counts[s.firstOrder(class, modulus, len(of))]; c.all == (tally{}) {
			empty = append(empty, class)
		} else {
			classes[class] = passes(c)
			votes[side(classes[class])]++
		}
	}
	for _, class := range empty {
		classes[class] = votes[1] > votes[0]
	}
	return classes
}

// fitSets guesses the set of a quantity's true values, if that quantity alone
// decides the open points and takes every value up to some bound.
func (s *sample) fitSets(ctx context.Context, open bitset) (features []feature) {
	for _, q := range s.members {
		counts, least := s.histogram(q, open)
		if slices.ContainsFunc(counts, func(c census) bool { return c.all[0] > 0 && c.all[1] > 0 }) {
			continue
		}
		for len(counts) > 0 && counts[0].all == (tally{}) {
			counts, least = counts[1:], least+1
		}
		var in []bool
		for i := 0; i < len(counts) && counts[i].all != (tally{}); i++ {
			in = append(in, counts[i].all[1] > 0)
		}
		if 2*len(in) < s.size || s.guessed[q] {
			continue
		}
		s.guessed[q] = true
		for _, set := range guessSets(ctx, in, least) {
			features = append(features, s.membershipFeature(ctx, membership{q, set}, map[int]bool{}))
		}
	}
	return features
}
