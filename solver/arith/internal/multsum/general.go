package multsum

import (
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A general sums any f that follows a rule: it sums each power of p in the rule
// over the primes, combines those into f's own sums, and extends them.
type general struct {
	*samples
	extension
	terms []primeTerm
}

// A primeTerm is one degree of the rule. Its sums over primes are smaller than f's,
// so once enough moduli have given them, the rest need only reduce them.
type primeTerm struct {
	degree  int
	classes *classes // only one, if the coefficient is the same on all
	basis   *crt.Basis
	known   []vector // modulo the first primes of the basis
}

func newGeneral(s *samples, large uint64) *general {
	g := &general{samples: s, extension: extension{grid: newGrid(s.n, large)}}
	if large == 0 {
		return g
	}
	first := s.rule.polynomials[0]
	for degree := range first {
		term := primeTerm{degree: degree, classes: newClasses(1), basis: powerBasis(s.n, degree)}
		if slices.ContainsFunc(s.rule.polynomials, func(p []*big.Int) bool { return p[degree].Cmp(first[degree]) != 0 }) {
			term.classes = s.rule.classes
		} else if first[degree].Sign() == 0 {
			continue
		}
		g.terms = append(g.terms, term)
	}
	return g
}

func (g *general) cost(moduli int) float64 {
	cycles := g.sieveCost() + float64(moduli)*g.passCost(1)
	for _, term := range g.terms {
		cycles += float64(min(moduli, len(term.basis.Primes))) * g.passCost(term.classes.count())
	}
	return cycles
}

func (g *general) prepare(m *work.Meter) error { return g.start(m) }

func (g *general) sum(m wide.Modulus) (uint64, error) {
	f := &function{m: m, classes: newClasses(1), at: g.atPrimes(m)}
	onPrimes, err := g.largePrimeSums(f)
	if err != nil {
		return 0, err
	}
	f.tabulate(g.grid, func(_ uint64, index, e int) uint64 { return g.values[e].residue(index, m.M) })
	g.function, g.extension.primeSums = f, g.primeTable(f, g.extension.primeSums)
	large, err := g.run(onPrimes)
	if err != nil {
		return 0, err
	}
	accumulate(g.composites, 1, m.M)

	// Each number is a rough one times a product d of the smaller primes.
	var over func(d uint64, index int) uint64
	over = func(d uint64, index int) uint64 {
		x := g.grid.n / d
		var sum dot
		if x > g.limit {
			sum = sum.plus(1, 1+large[0][d])
		} else {
			sum = sum.plus(1, 1+g.extension.primeSums[g.cell(x)]+g.composites[g.cell(x)])
		}
		for ; index < firstRough; index++ {
			p := sieve.WheelPrimes[index]
			for e, power := 1, p; power <= x; e, power = e+1, power*p {
				sum = sum.plus(f.powers[e][index], over(d*power, index+1))
			}
		}
		return sum.mod(m)
	}
	return over(1, 0), nil
}

// largePrimeSums is Σ f(p) over the rough primes up to each large quotient.
func (g *general) largePrimeSums(f *function) (vector, error) {
	m, total := f.m, g.newVector(1)
	if g.large == 0 {
		return total, nil
	}
	coefficients := g.rule.residues(m)
	for i := range g.terms {
		term := &g.terms[i]
		sums, err := g.termSums(term, m)
		if err != nil {
			return nil, err
		}
		for class, row := range sums {
			for k, sum := range row {
				total[0][k] = m.Add(total[0][k], m.Mul(coefficients[class][term.degree], sum))
			}
		}
	}
	// Small primes need not follow the rule.
	corrections := make([]uint64, firstRough+1)
	for p := range sieve.Primes(exceptionBound) {
		if index := len(corrections) - 1; p > 13 {
			correction := f.at(p, index)
			for _, term := range g.terms {
				if term.classes.has(p) {
					correction = m.Sub(correction, m.Mul(coefficients[term.classes.of(p)][term.degree], m.Pow(p, uint64(term.degree))))
				}
			}
			corrections = append(corrections, m.Add(corrections[index], correction))
		}
	}
	for k := uint64(1); k <= g.large; k++ {
		index, _ := slices.BinarySearch(g.samples.primes[:len(corrections)-1], uint32(min(g.grid.n/k, exceptionBound)+1))
		total[0][k] = m.Add(total[0][k], corrections[index])
	}
	return total, nil
}

func (g *general) termSums(term *primeTerm, m wide.Modulus) (vector, error) {
	if len(term.known) < len(term.basis.Primes) {
		sums, err := g.sumPowers(m, term.degree, term.classes)
		term.known = append(term.known, sums)
		return sums, err
	}
	sums := g.newVector(term.classes.count())
	for class, row := range sums {
		for k := 1; k < len(row); k++ {
			row[k] = wide.Residue(term.basis.Join(func(i int) uint64 { return term.known[i][class][k] }), m.M)
		}
	}
	return sums, nil
}
