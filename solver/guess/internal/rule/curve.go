package rule

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/guess/internal/sequence"
	"github.com/bezout-lab/bezout/solver/guess/internal/surd"
)

// A rising sequence has terms from index 1.
type rising struct {
	at    func(ctx context.Context, n *big.Int) (*big.Int, error)
	write func(n notation.Notation, name string) string // as a sequence.Formula does
	bits  float64
	known []*big.Int // the first terms
}

// guessRising returns a formula for rising terms, if there is one that goes on rising for a while.
func guessRising(ctx context.Context, terms []*big.Int) *rising {
	const tried = 100
	f, err := sequence.Find(ctx, terms, 1)
	if err != nil || !f.Found || f.Modulus() != nil {
		return nil
	}
	s := &rising{f.At, f.Write, f.Bits(), slices.Clone(terms)}
	for range tried {
		term, err := f.At(ctx, integer(len(s.known)+1))
		if err != nil || term.Cmp(s.known[len(s.known)-1]) <= 0 {
			return nil
		}
		s.known = append(s.known, term)
	}
	return s
}

// multiples is ⌊nα⌋ for α > 1, with the terms up to a bound known.
func multiples(alpha surd.Number, bound int) *rising {
	line := surd.Through(alpha)
	s := &rising{
		at:    func(_ context.Context, n *big.Int) (*big.Int, error) { return line.Floor(n), nil },
		write: func(n notation.Notation, _ string) string { return n.Math("⌊%s⌋", line.Write(n, "n")) },
	}
	for n := 1; float64(n-1)*alpha.Float() <= float64(bound); n++ {
		s.known = append(s.known, line.Floor(integer(n)))
	}
	return s
}

func (s *rising) define(n notation.Notation, name string) string {
	return sequence.Define(s.write(n, name), name)
}

// find returns the number of terms up to x, and whether x is one. Past the known
// terms, it doubles the index and then halves the gap.
func (s *rising) find(ctx context.Context, x *big.Int) (count *big.Int, found bool, err error) {
	if i, found := slices.BinarySearchFunc(s.known, x, (*big.Int).Cmp); i < len(s.known) {
		return integer(i + side(found)), found, nil
	}
	count = integer(len(s.known))
	for gap, doubling := integer(1), true; gap.Sign() > 0 && !found; {
		index := new(big.Int).Add(count, gap)
		term, err := s.at(ctx, index)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, false, err
		} else if term.Cmp(x) <= 0 {
			count, found = index, term.Cmp(x) == 0
		} else {
			doubling = false
		}
		if doubling {
			gap.Lsh(gap, 1)
		} else {
			gap.Rsh(gap, 1)
		}
	}
	return count, found, nil
}

// A curve says that two quantities are the terms of two rising sequences at one index.
type curve struct {
	of    [2]*quantity
	terms [2]*rising
}

func (a curve) holds(ctx context.Context, p position) (bool, error) {
	index, found, err := a.terms[0].find(ctx, a.of[0].value(p))
	if !found {
		return false, err
	}
	other, found, err := a.terms[1].find(ctx, a.of[1].value(p))
	return found && index.Cmp(other) == 0, err
}

func (a curve) write(n notation.Notation, negated bool) string {
	var terms [2]string
	var definitions []string
	for i, name := range []string{"s", "v"} {
		if terms[i] = a.terms[i].write(n, name); strings.ContainsAny(terms[i], "=,") {
			terms[i], definitions = name+"(n)", append(definitions, a.terms[i].define(n, name))
		}
	}
	text := n.Math("(%s, %s) = (%s, %s)", a.of[0].write(n), a.of[1].write(n), terms[0], terms[1]) +
		n.Words(pick([2]string{" for some ", " for no "}, negated)) + n.Math("n ≥ 1")
	if len(definitions) > 0 {
		text += n.Words(", where ") + strings.Join(definitions, n.Words("; "))
	}
	return text
}

// count is the number of pairs on the curve with a + b ≤ n.
func (a curve) count(ctx context.Context, n *big.Int) (*big.Int, error) {
	sums := rising{at: func(ctx context.Context, k *big.Int) (*big.Int, error) {
		x, errX := a.terms[0].at(ctx, k)
		y, errY := a.terms[1].at(ctx, k)
		if err := cmp.Or(errX, errY); err != nil {
			return nil, err
		}
		return x.Add(x, y), nil
	}}
	count, _, err := sums.find(ctx, n)
	// The smaller and the larger pile come in two orders, but for the few first that may be equal.
	if err == nil && len(a.of[0].name) > 1 {
		terms := new(big.Int).Set(count)
		count.Lsh(count, 1)
		for i, x := range a.terms[0].known[:min(len(a.terms[0].known), len(a.terms[1].known))] {
			if x.Cmp(a.terms[1].known[i]) == 0 && integer(i).Cmp(terms) < 0 {
				count.Sub(count, integer(1))
			}
		}
	}
	return count, err
}

// addCurves adds the complementary Beatty pairs with short slopes, and a curve
// through the points of the rarer outcome if they rise.
func (s *sample) addCurves(ctx context.Context) {
	const beattyBits, mostSlopeBits = 6, 12
	for _, of := range s.curves {
		for _, alpha := range surd.Between(1, 2, mostSlopeBits) {
			s.addCurve(curve{of, [2]*rising{multiples(alpha, s.size), multiples(alpha.Partner(), s.size)}}, beattyBits+alpha.Bits())
		}
		all := s.tally(s.all, s.all)
		var points [][2]int
		for i := range s.all.within(s.truth, all[1] < all[0]).members() {
			if point := [2]int{s.valuesOf(of[0])[i], s.valuesOf(of[1])[i]}; len(points) == 0 || point != points[len(points)-1] {
				points = append(points, point)
			}
		}
		var terms [2][]*big.Int
		for i, point := range points {
			if i > 0 && (point[0] <= points[i-1][0] || point[1] <= points[i-1][1]) {
				terms = [2][]*big.Int{}
				break
			}
			terms = [2][]*big.Int{append(terms[0], integer(point[0])), append(terms[1], integer(point[1]))}
		}
		if x := guessRising(ctx, terms[0]); x != nil {
			if y := guessRising(ctx, terms[1]); y != nil {
				s.addCurve(curve{of, [2]*rising{x, y}}, guessedSetBits+x.bits+y.bits)
			}
		}
	}
}

func (s *sample) addCurve(a curve, bits float64) {
	partner := make([]int, s.size+1)
	for i, x := range a.terms[0].known[:min(len(a.terms[0].known), len(a.terms[1].known))] {
		if y := a.terms[1].known[i]; x.Cmp(integer(s.size)) <= 0 && y.IsInt64() {
			partner[x.Int64()] = int(y.Int64())
		}
	}
	xs, ys := s.valuesOf(a.of[0]), s.valuesOf(a.of[1])
	s.add(a, a.of[0].bits+bits, s.where(func(i int) bool { return partner[xs[i]] == ys[i] }))
}
