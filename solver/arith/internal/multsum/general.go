package multsum

import (
	"math"
	"math/big"
	"slices"
	"sort"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A general serves any f that follows a rule. Its g is completely multiplicative, and
// agrees with f at the rough primes. To extend g it needs g's sums over primes. The rule
// is a combination of functions χ(p)·p^k, whose sums the same extension gives, so each
// of those takes lanes too, and g takes the last ones.
type general struct {
	extension
	samples *samples
	small   []*big.Int // f at the primes that need not follow the rule
	terms   []*primeTerm
	basis   *crt.Basis // for g
	lanes   []lane
}

// A primeTerm is one degree of the rule, less its denominator and a common factor.
type primeTerm struct {
	factor *big.Int
	tails  crt.List // by k, its sum over the primes in (limit, n/k]
}

// A lane has one function modulo one number.
type lane struct {
	modulus     uint64
	polynomials [][]uint64 // by residue; the coefficients that are left out are 0
	term        *primeTerm // nil for g
	row         int        // the modulus's place in its basis
	weight      uint64     // of χ in the term
}

func newGeneral(s *samples, large uint64) (*general, error) {
	g := &general{extension: extension{grid: newGrid(s.n, large)}, samples: s}
	for i := range s.firstFitted {
		g.small = append(g.small, new(big.Int).Set(s.values[1].at(i)))
	}
	direct, size := s.fitsLane(s.rule.degree()), 0.0
	if !direct {
		size = g.sumBits()
	}
	if size > maxSumBits {
		return nil, errTooLarge
	}
	for degree := range s.rule.degree() + 1 {
		g.addTerm(degree, direct)
	}
	if g.basis = crt.New(lanes.Bits, size); direct {
		g.basis = crt.Of(s.modulus.Uint64())
	}
	for row, m := range g.basis.Moduli {
		g.lanes = append(g.lanes, lane{modulus: m, polynomials: s.rule.residues(wide.NewModulus(m)), row: row})
	}
	return g, nil
}

// addTerm writes the coefficients c of a degree as Σ weight·χ, where the weight is the
// mean of c/χ. If f's own modulus lacks the values of χ, the term is summed exactly.
func (g *general) addTerm(degree int, direct bool) {
	rule, term := g.samples.rule, &primeTerm{factor: new(big.Int)}
	var coefficients []*big.Int
	for _, polynomial := range rule.polynomials {
		term.factor.GCD(nil, nil, term.factor, polynomial[degree])
	}
	if term.factor.Sign() == 0 {
		return
	}
	for _, polynomial := range rule.polynomials {
		coefficients = append(coefficients, new(big.Int).Quo(polynomial[degree], term.factor))
	}
	c := rule.classes
	if !slices.ContainsFunc(coefficients, func(x *big.Int) bool { return x.Cmp(coefficients[0]) != 0 }) {
		c = newClasses(1)
	}
	size := wide.Log2(slices.MaxFunc(coefficients, (*big.Int).CmpAbs)) + primeSumBits(g.n, degree)
	basis := crt.NewWithRoots(lanes.Bits, size, uint64(max(2, c.count())))
	if direct && c.hasRoots(g.samples.modulus.Uint64()) {
		basis = crt.Of(g.samples.modulus.Uint64())
	}
	term.tails, g.terms = basis.NewList(int(g.large)+1), append(g.terms, term)
	characters := c.characters()
	for row, modulus := range basis.Moduli {
		m := wide.NewModulus(modulus)
		roots := c.roots(m)
		share, _ := wide.InvMod(uint64(c.count()), modulus)
		for _, exponents := range characters {
			l := lane{modulus, make([][]uint64, c.modulus), term, row, 0}
			for class, e := range exponents {
				l.polynomials[c.residues[class]] = append(make([]uint64, degree), roots[e])
				l.weight = m.Add(l.weight, m.Mul(wide.Residue(coefficients[class], modulus), roots[(len(roots)-e)%len(roots)]))
			}
			if l.weight = m.Mul(l.weight, share); l.weight != 0 {
				g.lanes = append(g.lanes, l)
			}
		}
	}
}

// sumBits bounds g's sums. Let |g(p)| be w(p)·p^degree. A number is m times its largest prime,
// and a quarter of the numbers up to n/m at most are rough primes. So the sum is at most
// 1 + n^(degree+1)·max w/4·Σ w(m)/m, where m has only primes up to √n, and few of them.
func (g *general) sumBits() float64 {
	rule, logN := g.samples.rule, math.Log2(float64(g.n))
	degree := float64(rule.degree())
	// euler is log₂ of (1 − share)^−count, which is a geometric series.
	euler := func(share, count float64) float64 { return -count * math.Log2(max(0, 1-share)) }
	most := rule.growth(exceptionBound) - degree*math.Log2(exceptionBound) // log₂ of max w
	// Σ 1/p over the other primes up to √n is within 0.02 of the difference of ln ln (Rosser and Schoenfeld, 1962).
	reciprocals := max(0, math.Log(logN/2/math.Log2(exceptionBound))) + 0.02
	product := euler(math.Exp2(most)/exceptionBound, reciprocals*exceptionBound)
	for i := firstRough; i < len(g.small); i++ {
		logP := math.Log2(float64(g.samples.primes[i]))
		w := wide.Log2(g.small[i]) - degree*logP
		most, product = max(most, w), product+euler(math.Exp2(w-logP), 1)
	}
	// Or else: Σ w(p)/p is below 2·max w, and m has fewer than log₁₇ n primes.
	byCount := (max(most, 0) + math.Log2(3)) * math.Floor(logN/math.Log2(17)-0.99)
	return max(0, (degree+1)*logN+most-2+min(product, byCount)) + 1
}

func (g *general) cost() float64 { return g.grid.cost(passes(len(g.lanes))) }

func passes(laneCount int) int { return (laneCount + lanes.Width - 1) / lanes.Width }

func (g *general) exceptions() []int { return nil }

func (g *general) support(index int) uint64 {
	if index < firstRough {
		return math.MaxUint64
	}
	return math.MaxUint64 &^ 0b10
}

func (g *general) eulerFactor(m wide.Modulus, index int) (factor eulerFactor) {
	if index >= firstRough {
		factor.ratios[0] = g.samples.values[1].residue(index, m)
	}
	return factor
}

func (g *general) sums(meter *work.Meter, xs []uint64) (crt.List, error) {
	sums := g.basis.NewList(len(xs))
	if err := g.start(meter); err != nil {
		return sums, err
	}
	large := sort.Search(len(xs), func(i int) bool { return xs[i] <= g.limit })
	g.points = xs[large:]
	for pass := range slices.Chunk(g.lanes, lanes.Width) {
		g.setLanes(pass)
		v, atLimit, err := g.run()
		if err != nil {
			return sums, err
		}
		if pass[0].term != nil {
			g.addTails(pass, g.primeTails(v, atLimit))
		}
		if pass[len(pass)-1].term != nil {
			continue
		}
		onPrimes := g.ruleTails(pass)
		g.ring.AddConstant(onPrimes, atLimit)
		g.carryBelow(onPrimes, len(g.primes))
		g.ring.AddEach(v, onPrimes)
		g.ring.AddConstant(v, g.ring.One)
		at := make([]lanes.Vec, large, len(xs))
		for i := range at {
			at[i] = v[g.n/xs[i]]
		}
		at = append(at, g.atPoints...)
		for i, l := range pass {
			if l.term == nil {
				g.ring.Residues(sums.Rows[l.row], at, i)
			}
		}
	}
	return sums, meter.Err()
}

// setLanes makes the functions of a pass the extension's.
func (g *general) setLanes(pass []lane) {
	var moduli []uint64
	period, terms := 1, 1
	for _, l := range pass {
		moduli, period = append(moduli, l.modulus), max(period, len(l.polynomials))
		terms = max(terms, len(l.polynomials[1%len(l.polynomials)]))
	}
	g.setFunction(newPeriodic(lanes.NewRing(moduli), uint64(period), terms-1, func(i int, _, residue uint64, degree int) uint64 {
		if polynomial := pass[i].polynomials[int(residue)%len(pass[i].polynomials)]; degree < len(polynomial) {
			return polynomial[degree]
		}
		return 0
	}))
	first := slices.IndexFunc(pass, func(l lane) bool { return l.term == nil })
	for i := firstRough; first >= 0 && i < len(g.small); i++ {
		value := g.ring.From(func(_ int, m uint64) uint64 { return wide.Residue(g.small[i], m) })
		copy(g.values[i][first:], value[first:])
	}
}

// addTails adds each character's sums to those of its term.
func (g *general) addTails(pass []lane, tails []lanes.Vec) {
	inPieces(g.meter, 1, len(tails), func(first, end int) {
		residues := make([]uint32, end-first)
		for i, l := range pass {
			if l.term == nil {
				return
			}
			g.ring.Residues(residues, tails[first:end], i)
			row := l.term.tails.Rows[l.row][first:]
			for k, residue := range residues {
				row[k] = uint32((uint64(row[k]) + l.weight*uint64(residue)) % l.modulus)
			}
		}
	})
}

// ruleTails is Σ g(p) over the primes in (limit, n/k], in the lanes of g.
func (g *general) ruleTails(pass []lane) []lanes.Vec {
	tails := make([]lanes.Vec, g.large+1)
	inPieces(g.meter, 1, len(tails), func(first, end int) {
		residues, sums := make([]uint64, end-first), make([]lanes.Vec, end-first)
		for _, term := range g.terms {
			for i, l := range pass {
				if l.term == nil {
					term.tails.Reduce(residues, first, wide.NewModulus(l.modulus))
					g.ring.SetResidues(sums, residues, i)
				}
			}
			scale := g.ring.From(func(_ int, m uint64) uint64 { return g.samples.rule.over(term.factor, wide.NewModulus(m)) })
			g.ring.AddScaled(tails[first:end], sums, 1, scale)
		}
	})
	return tails
}
