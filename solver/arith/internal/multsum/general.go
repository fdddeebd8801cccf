package multsum

import (
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A general sums any f that follows a rule: it sums each power of p in the rule
// over the primes, combines those, and extends them to the completely multiplicative
// function that agrees with f at primes. A walk then gives f.
type general struct {
	samples *samples
	extension
	terms []primeTerm
	all   vector // room for withSmallPrimes
}

// A primeTerm is one degree of the rule. Its sums over primes are smaller than f's,
// so once enough moduli have given them, the rest need only reduce them.
type primeTerm struct {
	degree  int
	classes *classes // only one, if the coefficient is the same on all
	basis   powerBasis
	known   []vector // modulo the first primes of the basis
}

func newGeneral(s *samples, large uint64) *general {
	g := &general{samples: s, extension: extension{grid: newGrid(s.n, large)}}
	if large == 0 {
		return g
	}
	first := s.rule.polynomials[0]
	for degree := range first {
		term := primeTerm{degree: degree, classes: newClasses(1)}
		if slices.ContainsFunc(s.rule.polynomials, func(p []*big.Int) bool { return p[degree].Cmp(first[degree]) != 0 }) {
			term.classes = s.rule.classes
		} else if first[degree].Sign() == 0 {
			continue
		}
		term.basis = newPowerBasis(s.n, degree, term.classes)
		g.terms = append(g.terms, term)
	}
	return g
}

func (g *general) cost(moduli int) float64 {
	cycles := g.sieveCost() + float64(moduli)*(g.passCost(1)+2*walkCost*float64(g.root))
	for _, term := range g.terms {
		cycles += float64(min(moduli, len(term.basis.Primes))) * g.passCost(term.classes.count())
	}
	return cycles
}

func (g *general) prepare(m *work.Meter) error { return g.start(m) }

func (g *general) sum(m wide.Modulus) (uint64, error) {
	f := g.samples.function(m)
	onPrimes, err := g.largePrimeSums(f)
	if err != nil {
		return 0, err
	}
	g.tabulate(f)
	large, err := g.run(onPrimes)
	if err != nil {
		return 0, err
	}
	all := g.withSmallPrimes(large[0])
	w := g.samples.newWalk(g.meter, f, nil, func(series []uint64, _ uint64) { divideGeometric(m, series, series[1]) })
	w.small = all[0][:smallLimit(g.n)+1]
	return w.sum(g.n, onePart, func(_ *scratch, x uint64, _ int) uint64 {
		if x <= g.root {
			return all[0][x]
		}
		return all[1][g.n/x]
	})
}

// withSmallPrimes returns the sums over all numbers: up to each x ≤ √n, and up to each larger n/k.
func (g *general) withSmallPrimes(large []uint64) vector {
	m, n, primeSums, composites := g.m.M, g.n, g.primeSums[0], g.composites[0]
	composites[0] = 1 % m // which stands for the number 1
	accumulate(composites, m)
	g.all = g.all.resized(2, max(g.root, g.middle)+1)
	near, far := g.all[0][:g.root+1], g.all[1][:g.middle+1]
	g.inPieces(1, g.root+1, func(x, end uint64) {
		for ; x < end; x++ {
			near[x] = trim(primeSums[(x+1)/2]+composites[(x+1)/2], m)
		}
	})
	for k := uint64(1); k <= g.large; k++ {
		far[k] = trim(large[k]+1%m, m)
	}
	g.inPieces(g.large+1, g.middle+1, func(k, end uint64) {
		for ; k < end; k++ {
			far[k] = trim(primeSums[g.mirror-k]+composites[g.mirror-k], m)
		}
	})
	for index, p := range sieve.WheelPrimes {
		if p <= n {
			g.include(near, far, p, newScaler(g.m, g.samples.values[1].residue(index, m)))
		}
	}
	return g.all
}

// include does G(x) += f(p)·G(x/p) in rising order of x, a factor of p at a time.
func (g *grid) include(near, far []uint64, p uint64, weight scaler) {
	for least := uint64(1); least*p <= g.root; least *= p {
		g.inPieces(least, min(least*p, g.root/p+1), func(quotient, end uint64) {
			for ; quotient < end; quotient++ {
				term, run := weight.times(near[quotient]), near[quotient*p:min(quotient*p+p, g.root+1)]
				for i, sum := range run {
					run[i] = trim(sum+term, weight.m)
				}
			}
		})
	}
	g.inPieces(g.middle/p+1, g.middle+1, func(k, end uint64) {
		for x := float64(g.n / p); k < end; k++ {
			far[k] = trim(far[k]+weight.times(near[int64(x/float64(int64(k)))]), weight.m)
		}
	})
	for most := g.middle / p; most > 0; most /= p {
		g.inPieces(most/p+1, most+1, func(k, end uint64) {
			for ; k < end; k++ {
				far[k] = trim(far[k]+weight.times(far[k*p]), weight.m)
			}
		})
	}
}

// largePrimeSums is Σ f(p) over the rough primes up to each large quotient.
func (g *general) largePrimeSums(f *function) (vector, error) {
	m, total := f.m, g.newVector(1)
	if g.large == 0 {
		return total, nil
	}
	coefficients := g.samples.rule.residues(m)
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
			correction := g.samples.values[1].residue(index, m.M)
			for _, term := range g.terms {
				if term.classes.has(p) {
					correction = m.Sub(correction, m.Mul(coefficients[term.classes.of(p)][term.degree], m.Pow(p, uint64(term.degree))))
				}
			}
			corrections = append(corrections, m.Add(corrections[index], correction))
		}
	}
	for k := uint64(1); k <= g.large; k++ {
		index, _ := slices.BinarySearch(g.samples.primes[:len(corrections)-1], uint32(min(g.n/k, exceptionBound)+1))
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
			row[k] = wide.Residue(term.basis.sum(g.n/uint64(k), func(i int) uint64 { return term.known[i][class][k] }), m.M)
		}
	}
	return sums, nil
}
