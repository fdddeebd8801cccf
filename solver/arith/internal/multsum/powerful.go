package multsum

import (
	"math"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A powerful sums an f that agrees at primes with an easy function g. Then f = h * g
// where h(p) = 0, but at a few exceptions, and the sum is Σ h(d)·G(n/d) over the
// 2.2·√n powerful numbers d: those in which every prime is repeated (Golomb, 1970).
type powerful struct {
	*samples
	factors    []easyFactor
	exceptions []int  // the indices of the primes where f is not g
	tabled     uint64 // G is in a table up to here
	meter      *work.Meter
	mertens    *mobius.Table
}

func newPowerful(s *samples, factors []easyFactor) *powerful {
	p := &powerful{samples: s, factors: factors, tabled: uint64(math.Pow(float64(s.n), 0.42))}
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

const powerfulCost = 10 // cycles for each d

func (p *powerful) cost(moduli int) (cycles float64) {
	steps := 2.2 * powerfulCost
	if len(p.factors) == 2 {
		steps += 0.8 * hyperbolaCost * math.Log(float64(p.n/p.tabled))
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

// A walk visits the d, modulo one m. Its primes have the exceptions first, and
// then the others at which h is not all 0, in order.
type walk struct {
	m          wide.Modulus
	primes     []uint64
	h          [][]uint64 // for each prime, by exponent
	squares    []float64  // p², for the regular primes
	atSquares  []uint64   // h(p²)
	exceptions int
	small      []uint64 // G
}

// A node stands for d and its multiples by primes from an index on.
type node struct {
	x, h uint64 // n/d and h(d)
	next int
}

func (p *powerful) sum(m wide.Modulus) (uint64, error) {
	var factors []series
	for i, f := range p.factors {
		if i > 0 && f.degree == p.factors[0].degree && f.character == p.factors[0].character {
			factors = append(factors, factors[0])
		} else {
			factors = append(factors, f.series(m, p.tabled, p.mertens))
		}
	}
	w := p.newWalk(m)
	w.small = smallSums(m, factors, p.tabled)

	// The few d whose G is not in the table are the jobs.
	type job struct {
		node
		part int
	}
	var jobs []job
	var visit func(node)
	visit = func(d node) {
		for part := 0; part == 0 || len(factors) == 2 && part < parts(d.x); part++ {
			jobs = append(jobs, job{d, part})
		}
		w.children(d, len(w.primes), p.tabled+1, visit)
	}
	visit(node{p.n, 1 % m.M, 0})
	return total(p.meter, m, len(jobs), func(s *scratch, i int) uint64 {
		d, g := jobs[i], 1%m.M
		switch len(factors) {
		case 1:
			g = m.Reduce(0, sumAt(factors[0], d.x))
		case 2:
			g = pair{m, factors[0], factors[1]}.part(p.meter, s, d.x, d.part)
		}
		if d.part == 0 {
			g = m.Add(g, w.below(d.x, d.next))
			p.meter.Add(powerfulCost * 2.2 * math.Sqrt(float64(p.n)) / float64(len(jobs)))
		}
		return m.Mul(d.h, g)
	})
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
	accumulate(g, 1, m.M)
	return g
}

func (p *powerful) newWalk(m wide.Modulus) *walk {
	w := &walk{m: m, exceptions: len(p.exceptions)}
	atPrimes := p.atPrimes(m)
	var room []uint64
	add := func(index int) {
		prime, start := uint64(p.primes[index]), len(room)
		room = append(room, 1%m.M, atPrimes(prime, index))
		for e := 2; e < len(p.values) && index < p.values[e].len(); e++ {
			room = append(room, p.values[e].residue(index, m.M))
		}
		// Divide the series Σ f(p^e)·z^e by each factor's: 1/(1 − χ(p)·p^k·z), or 1 − z for μ.
		h := room[start:]
		for _, f := range p.factors {
			if f.isMobius() {
				accumulate(h, 1, m.M)
				continue
			}
			for e, ratio := len(h)-1, f.at(m, prime); e > 0; e-- {
				h[e] = m.Sub(h[e], m.Mul(ratio, h[e-1]))
			}
		}
		if len(w.primes) < w.exceptions {
			w.primes, w.h, w.squares, w.atSquares = append(w.primes, prime), append(w.h, h), append(w.squares, 0), append(w.atSquares, 0)
		} else if slices.Max(h[1:]) != 0 {
			w.primes, w.h = append(w.primes, prime), append(w.h, h)
			w.squares, w.atSquares = append(w.squares, float64(prime*prime)), append(w.atSquares, h[2])
		}
		if room = room[len(room):]; cap(room) < 64 {
			room = make([]uint64, 0, 1<<12)
		}
	}
	for _, index := range p.exceptions {
		add(index)
	}
	for index := 0; index < p.values[2].len() && (index%1024 != 0 || p.meter.Err() == nil); index++ {
		if index >= p.firstFitted || !slices.Contains(p.exceptions, index) {
			add(index)
		}
	}
	return w
}

// children visits each d·p^e with an x of at least least, for the primes up to end.
func (w *walk) children(d node, end int, least uint64, visit func(node)) {
	for i := d.next; i < end; i++ {
		p := w.primes[i]
		e, x := 1, d.x/p
		if i >= w.exceptions {
			if e, x = 2, x/p; x < least {
				return
			}
		}
		for ; x >= least; e, x = e+1, x/p {
			if h := w.h[i][e]; h != 0 {
				visit(node{x, w.m.Mul(d.h, h), i + 1})
			}
		}
	}
}

// below is Σ h(d)·G(x/d) over the d > 1 with primes from next on, leaving out those
// that begin with a prime power q for which x/q is past the table.
func (w *walk) below(x uint64, next int) uint64 {
	// From simple on, a prime's square goes into x, but no cube does, nor two squares.
	simple := max(next, w.exceptions)
	for ; simple < len(w.primes); simple++ {
		if p := w.primes[simple]; x/p/p < p && x/p/p < uint64(len(w.small)) {
			break
		}
	}
	var sum dot
	w.children(node{x, 1 % w.m.M, next}, simple, 1, func(d node) {
		if d.x < uint64(len(w.small)) {
			sum = sum.plus(d.h, w.small[d.x]+w.below(d.x, d.next))
		}
	})
	if x >= 1<<53 { // where floats are no longer exact
		for i := simple; i < len(w.primes) && w.primes[i]*w.primes[i] <= x; i++ {
			sum = sum.plus(w.atSquares[i], w.small[x/w.primes[i]/w.primes[i]])
		}
		return sum.mod(w.m)
	}
	squares, numerator := w.squares[simple:], float64(x)
	values := w.atSquares[simple:][:len(squares)]
	for i := 0; i < len(squares) && squares[i] <= numerator; i++ {
		sum = sum.plus(values[i], w.small[int64(numerator/squares[i])])
	}
	return sum.mod(w.m)
}
