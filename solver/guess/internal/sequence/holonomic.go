package sequence

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/field"
	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// A holonomic rule is a recurrence with polynomial coefficients:
// lead(n)·a(n) = Σ coefficients[i](n)·a(n−1−i) + free(n), from the first terms at
// index start on. The polynomials have one length.
type holonomic struct {
	lead, free   polynomial
	coefficients []polynomial
	start        int
	first        []*big.Int
	modular      bool // whether it holds only modulo a prime
}

const (
	maxHolonomicOrder = 12
	maxUnknowns       = 160
)

// An ansatz is the form in which a recurrence is sought.
type ansatz struct {
	order int
	free  bool // whether it has a polynomial on its own
	skip  int  // terms that it need not explain
}

// holonomic proposes the recurrence that predicts most. For each order it raises
// the degree until the columns nʲ·a(n−i) are linearly dependent (Kauers, "Guessing
// Handbook", 2009).
func (s sample) holonomic(ctx context.Context) []Formula {
	var best []Formula
	f, ok := s.field()
	if !ok || s.modulus == nil && !s.growsExponentially() {
		return nil
	}
	for order := 1; order <= maxHolonomicOrder && ctx.Err() == nil; order++ {
		for _, skip := range []int{max(s.zeros-order, 0), s.zeros + 3} {
			for _, free := range []bool{false, true} {
				a, limit := ansatz{order, free, skip}, maxUnknowns
				if len(best) > 0 && best[0].Found {
					limit = len(s.terms) - best[0].Spare - order
				}
				if weights := s.relation(f, a, limit); weights != nil {
					if c, ok := s.holonomicCandidate(ctx, a, weights); ok && (len(best) == 0 || c.More < best[0].More || c.More == best[0].More && c.Spare > best[0].Spare) {
						best = []Formula{c}
					}
				}
			}
		}
	}
	return best
}

// growsExponentially reports whether the terms gain a bit in every six or so. Integers
// that obey such a recurrence and grow slowly are a quasi-polynomial, by the
// Pólya–Carlson theorem, and a fit to others is chance.
func (s sample) growsExponentially() bool {
	terms := s.terms[s.zeros:]
	size := func(terms []*big.Int) float64 { return log2(slices.MaxFunc(terms, (*big.Int).CmpAbs)) }
	return len(terms) >= minSpare && size(terms)-size(terms[:len(terms)/2]) >= float64(min(len(terms), 2*maxUnknowns))/12
}

// width is the number of unknowns for each power of n.
func (a ansatz) width() int {
	if a.free {
		return a.order + 2
	}
	return a.order + 1
}

// relation returns the weights of the first relation among up to limit columns,
// if an equation is left over to test it.
func (s sample) relation(f field.Field, a ansatz, limit int) []uint64 {
	rows := min(len(s.terms)-a.skip-a.order, limit+2*enoughBits)
	if rows < 2 {
		return nil
	}
	terms := f.Reduce(s.terms[a.skip:][:rows+a.order])
	columns := make([][]uint64, a.width())
	for i := range columns {
		if i <= a.order {
			columns[i] = slices.Clone(terms[a.order-i:][:rows])
		} else {
			columns[i] = slices.Repeat([]uint64{1}, rows)
		}
	}
	span := field.Span{Field: f}
	for k := 0; k < min(rows, limit) && k/a.width() <= maxDegree; k++ {
		column := columns[k%a.width()]
		if weights := span.Add(column); weights != nil {
			return weights
		}
		for row := range column {
			column[row] = f.Mul(column[row], f.Int(s.first+a.skip+a.order+row))
		}
	}
	return nil
}

// exactly turns a relation's weights into integers, or small representatives of residues.
func (s sample) exactly(a ansatz, weights []uint64) []*big.Int {
	if s.modulus == nil {
		exact, _ := field.Lift(func(f field.Field) []uint64 { return s.relation(f, a, len(weights)) })
		return exact
	}
	f, _ := s.field()
	residues := f.Integers(weights)
	if small, denominator := field.Fractions(residues, s.modulus, 10); small != nil && denominator.Cmp(s.modulus) < 0 {
		return small
	}
	return residues
}

func (s sample) holonomicCandidate(ctx context.Context, a ansatz, weights []uint64) (Formula, bool) {
	// The more unknowns, the more ways there were to fit by chance.
	needed := enoughBits + float64(len(weights))
	if s.evidence(len(s.terms)-a.order-len(weights)+1) < needed/4 {
		return Formula{}, false
	}
	exact := s.exactly(a, weights)
	if len(exact) != len(weights) {
		return Formula{}, false
	}
	r := newHolonomic(a, exact)
	if isZero(r.lead.top()) {
		return Formula{}, false
	}
	// Find the first term from which the recurrence gives each next one.
	start := len(s.terms) - a.order
	for ; start > 0 && ctx.Err() == nil; start-- {
		lead, right := r.sides(integer(s.first+start+a.order-1), s.terms[:start+a.order-1])
		if isZero(reduce(lead, s.modulus)) || !isZero(reduce(right.Sub(right, lead.Mul(lead, s.terms[start+a.order-1])), s.modulus)) {
			break
		}
	}
	r.start, r.first, r.modular = s.first+start, s.terms[start:start+a.order], s.modulus != nil
	spare := len(s.terms) - max(start, s.zeros-a.order) - a.order - (len(weights) - 1)
	if start > s.latestStart() || spare < 1 || s.modulus == nil && !r.staysWhole(s.terms, s.first) {
		return Formula{}, false
	}
	if s.modulus == nil && !r.lead.isConstant() {
		needed -= enoughBits / 2 // staying whole is evidence too
	}
	return s.candidate(r, start, spare, s.lacks(spare, needed)), true
}

func newHolonomic(a ansatz, weights []*big.Int) *holonomic {
	size := (len(weights) + a.width() - 1) / a.width()
	all := make([]polynomial, a.order+2)
	for i := range all {
		all[i] = zeros(size)
	}
	for k, weight := range weights {
		all[k%a.width()][k/a.width()].Set(weight)
	}
	negated := all[1:]
	if all[0].top().Sign() < 0 {
		negated = all[:1]
	}
	for _, c := range slices.Concat(negated...) {
		c.Neg(c)
	}
	return &holonomic{lead: all[0], coefficients: all[1 : a.order+1], free: all[a.order+1]}
}

// top is p's highest coefficient other than 0, if it has one.
func (p polynomial) top() *big.Int {
	for len(p) > 1 && isZero(p[len(p)-1]) {
		p = p[:len(p)-1]
	}
	return p[len(p)-1]
}

func (p polynomial) isConstant() bool { return len(p) == 1 || isZero(p[1:].top()) }

// sides returns lead(n), and the right side at n given the terms before it.
func (r *holonomic) sides(n *big.Int, before []*big.Int) (lead, right *big.Int) {
	right = r.free.at(n)
	for i, p := range r.coefficients {
		c := p.at(n)
		right.Add(right, c.Mul(c, before[len(before)-1-i]))
	}
	return r.lead.at(n), right
}

// staysWhole reports whether the next terms are integers, as a false recurrence's seldom are.
func (r *holonomic) staysWhole(terms []*big.Int, first int) bool {
	const tried = 64
	n, terms := first+len(terms), slices.Clone(terms[len(terms)-len(r.first):])
	for k := range tried {
		lead, right := r.sides(integer(n+k), terms)
		if isZero(lead) {
			return false
		} else if _, rest := right.QuoRem(right, lead, new(big.Int)); !isZero(rest) {
			return false
		}
		terms = append(terms, right)
	}
	return true
}

func (r *holonomic) bits() float64 {
	all := slices.Concat(slices.Concat(r.coefficients...), r.lead, r.free, r.first)
	return bitsOf(all...) + float64(len(all))
}

func (r *holonomic) kind() string {
	return fmt.Sprintf("a recurrence of order %d with coefficients of degree %d", len(r.coefficients), len(r.lead)-1)
}

func (r *holonomic) write(n notation.Notation, name string) string {
	var right []notation.Term
	for i, p := range r.coefficients {
		right = append(right, p.times(n, termAt(n, name, -1-i)))
	}
	right = append(right, r.free.terms(n, "n")...)
	return n.Sum(r.lead.times(n, termAt(n, name, 0))) + " = " + n.Sum(right...) + writeFirst(n, name, r.start, r.first)
}

// times writes p·factor, with p's content as the coefficient and the rest in linear factors if it has them.
func (p polynomial) times(n notation.Notation, factor string) notation.Term {
	content := new(big.Int)
	for _, c := range p {
		content.GCD(nil, nil, content, c)
	}
	if p.isConstant() {
		return notation.Term{Coefficient: p[0], Factor: factor}
	} else if scale, factors := p.split(); factors != nil {
		return notation.Term{Coefficient: scale, Factor: writeProduct(n, factors) + n.Math("·") + factor}
	} else if p.top().Sign() < 0 {
		content.Neg(content)
	}
	p = p.clone()
	for _, c := range p {
		c.Quo(c, content)
	}
	return notation.Term{Coefficient: content, Factor: n.Factor(p.terms(n, "n")...) + n.Math("·") + factor}
}
