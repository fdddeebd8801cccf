package multsum

import (
	"math"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A walk sums an f that agrees at primes with a function g, whose running sum G is
// known. Then f = h * g where h(p) = 0, but at a few exceptions, and the sum is
// Σ h(d)·G(n/d) over the 2.2·√n powerful numbers d: those in which every prime is repeated.
//
// Its primes have the exceptions first, and then the others at which h is not all 0, in order.
type walk struct {
	m          wide.Modulus
	meter      *work.Meter
	exceptions int
	primes     []uint32
	starts     []uint32  // of each prime's part of h
	h          []uint64  // by exponent, from 1
	squares    []float64 // p²
	atSquares  []uint64  // h(p²)
	small      []uint64  // G, as far as it is worth a table
}

// walkCost is the cycles of a walk, over √n.
const walkCost = 40

// smallLimit balances the table of G against the values beyond it.
func smallLimit(n uint64) uint64 { return uint64(math.Pow(float64(n), 0.42)) }

// newWalk is given the indices of the exceptions, and a function that divides the
// series Σ f(p^e)·z^e by that of g.
func (s *samples) newWalk(meter *work.Meter, f *function, exceptions []int, divide func(series []uint64, p uint64)) *walk {
	size := len(exceptions) + s.values[2].len()
	w := &walk{
		m: f.m, meter: meter, exceptions: len(exceptions), primes: make([]uint32, 0, size), starts: make([]uint32, 0, size),
		h: make([]uint64, 0, 2*size+size/8), squares: make([]float64, 0, size), atSquares: make([]uint64, 0, size),
	}
	series, prime := make([]uint64, 65), make([]uint64, 1)
	add := func(index int) {
		series, prime[0] = series[:2], uint64(s.primes[index])
		series[0] = 1 % f.m.M
		f.values(series[1:], prime, index)
		for e := 2; e < len(s.values) && index < s.values[e].len(); e++ {
			series = append(series, s.values[e].residue(index, f.m.M))
		}
		if divide(series, prime[0]); len(w.primes) < w.exceptions || slices.Max(series[1:]) != 0 {
			w.primes, w.starts, w.h = append(w.primes, s.primes[index]), append(w.starts, uint32(len(w.h))), append(w.h, series[1:]...)
			w.squares, w.atSquares = append(w.squares, float64(prime[0]*prime[0])), append(w.atSquares, series[:3][2])
		}
	}
	for _, index := range exceptions {
		add(index)
	}
	for index := 0; index < s.values[2].len() && (index%1024 != 0 || meter.Err() == nil); index++ {
		if index >= s.firstFitted || !slices.Contains(exceptions, index) {
			add(index)
		}
	}
	return w
}

// divideGeometric divides a series by 1 + ratio·z + ratio²·z² + ….
func divideGeometric(m wide.Modulus, series []uint64, ratio uint64) {
	for e := len(series) - 1; e > 0; e-- {
		series[e] = m.Sub(series[e], m.Mul(ratio, series[e-1]))
	}
}

// A node stands for d and its multiples by primes from an index on.
type node struct {
	x, h uint64 // n/d and h(d)
	next int
}

// sum is given G beyond the table, as a sum of so many parts.
func (w *walk) sum(n uint64, parts func(x uint64) int, part func(s *scratch, x uint64, part int) uint64) (uint64, error) {
	type job struct {
		node
		part int
	}
	var jobs []job
	var visit func(node)
	visit = func(d node) {
		for i := range parts(d.x) {
			jobs = append(jobs, job{d, i})
		}
		w.children(d, len(w.primes), uint64(len(w.small)), visit)
	}
	visit(node{n, 1 % w.m.M, 0})
	cost := walkCost * math.Sqrt(float64(n)) / float64(len(jobs))
	return total(w.meter, w.m, len(jobs), func(s *scratch, i int) uint64 {
		d := jobs[i]
		g := part(s, d.x, d.part)
		if w.meter.Add(cost); d.part == 0 {
			g = w.m.Add(g, w.below(d.x, d.next))
		}
		return w.m.Mul(d.h, g)
	})
}

func onePart(uint64) int { return 1 }

// children visits each d·p^e with an x of at least least, for the primes up to end.
func (w *walk) children(d node, end int, least uint64, visit func(node)) {
	for i := d.next; i < end; i++ {
		p := uint64(w.primes[i])
		e, x := 1, d.x/p
		if i >= w.exceptions {
			if e, x = 2, x/p; x < least {
				return
			}
		}
		for ; x >= least; e, x = e+1, x/p {
			if h := w.h[int(w.starts[i])+e-1]; h != 0 {
				visit(node{x, w.m.Mul(d.h, h), i + 1})
			}
		}
	}
}

// below is Σ h(d)·G(x/d) over the d > 1 with primes from next on, leaving out those
// that begin with a prime power q for which x/q is past the table.
func (w *walk) below(x uint64, next int) uint64 {
	// From simple on, a prime's square may go into x, but no cube does, nor two squares.
	simple := max(next, w.exceptions)
	for ; simple < len(w.primes); simple++ {
		if p := uint64(w.primes[simple]); x/(p*p) < min(p, uint64(len(w.small))) {
			break
		}
	}
	var sum dot
	w.children(node{x, 1 % w.m.M, next}, simple, 1, func(d node) {
		if d.x < uint64(len(w.small)) {
			sum = sum.plus(d.h, w.small[d.x])
			if d.next < w.exceptions || d.next < len(w.primes) && w.squares[d.next] <= float64(d.x) {
				sum = sum.plus(d.h, w.below(d.x, d.next))
			}
		}
	})
	if x >= 1<<53 { // where floats are no longer exact
		for i, p := range w.primes[simple:] {
			sum = sum.plus(w.atSquares[simple+i], w.small[x/uint64(p)/uint64(p)])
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
