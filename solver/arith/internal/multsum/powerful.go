package multsum

import (
	"math"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A powerful sums an f that agrees at primes with an easy function, by a walk.
type powerful struct {
	*samples
	factors    []easyFactor
	exceptions []int // the indices of the primes where f is not g
	meter      *work.Meter
	mertens    *mobius.Table
	exactParts sync.Map
}

func newPowerful(s *samples, factors []easyFactor) *powerful {
	p := &powerful{samples: s, factors: factors}
	for i := range s.firstFitted {
		if !s.rule.classes.has(uint64(s.primes[i])) || !s.rule.holds(uint64(s.primes[i]), s.values[1].at(i)) {
			p.exceptions = append(p.exceptions, i)
		}
	}
	return p
}

// crowding is how many times as many d the exceptions make.
func (p *powerful) crowding() float64 {
	factor := 1.0
	for _, i := range p.exceptions {
		factor *= 1 + 1/math.Sqrt(float64(p.primes[i]))
	}
	return factor
}

func (p *powerful) hasMobius() bool { return slices.ContainsFunc(p.factors, easyFactor.isMobius) }

func (p *powerful) cost(moduli int) (cycles float64) {
	steps := float64(walkCost)
	if len(p.factors) == 2 {
		steps += 0.8 * hyperbolaCost * math.Log(float64(p.n/smallLimit(p.n)))
	}
	if p.hasMobius() {
		cycles = mobius.TableCost(p.n, nil)
	}
	return cycles + float64(moduli)*steps*p.crowding()*math.Sqrt(float64(p.n))
}

func (p *powerful) prepare(m *work.Meter) (err error) {
	if p.meter = m; p.hasMobius() {
		p.mertens, err = mobius.NewTable(m, p.n, nil)
	}
	return err
}

func (p *powerful) sum(m wide.Modulus) (uint64, error) {
	var factors []series
	for i, f := range p.factors {
		if i > 0 && f.degree == p.factors[0].degree && f.character == p.factors[0].character {
			factors = append(factors, factors[0])
		} else {
			factors = append(factors, f.series(m, smallLimit(p.n), p.mertens))
		}
	}
	w := p.newWalk(p.meter, p.function(m), p.exceptions, func(series []uint64, prime uint64) {
		for _, f := range p.factors {
			if f.isMobius() { // whose series is 1 − z
				accumulate(series, m.M)
			} else {
				divideGeometric(m, series, f.at(m, prime))
			}
		}
	})
	w.small = smallSums(m, factors, smallLimit(p.n))
	switch len(factors) {
	case 0:
		return w.sum(p.n, onePart, func(*scratch, uint64, int) uint64 { return 1 % m.M })
	case 1:
		return w.sum(p.n, onePart, func(_ *scratch, x uint64, _ int) uint64 { return m.Reduce(0, sumAt(factors[0], x)) })
	}
	return w.sum(p.n, parts, pair{m, p.meter, factors[0], factors[1], &p.exactParts}.part)
}

// smallSums tabulates G.
func smallSums(m wide.Modulus, factors []series, n uint64) []uint64 {
	g := make([]uint64, n+1)
	g[1] = 1 % m.M
	for _, f := range factors {
		values, next := make([]uint64, n), make([]uint64, n+1)
		f.values(values, 1)
		for i := uint64(1); i <= n; i++ {
			if g[i] != 0 {
				weight := newScaler(m, g[i])
				for j, value := range values[:n/i] {
					next[i*uint64(j+1)] = trim(next[i*uint64(j+1)]+weight.times(value), m.M)
				}
			}
		}
		g = next
	}
	accumulate(g, m.M)
	return g
}
