package multsum

import (
	"cmp"
	"math"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A walk sums an f that agrees at primes with a function g, whose running sum G is
// known. Then f = h * g where h(p) = 0, but at a few special primes, and the sum is
// Σ h(d)·G(n/d). Apart from those, d is powerful: each of its primes is repeated.
//
// The few d with n/d above limit are its nodes, and the method gives G there. The rest
// read a table of G. The special primes would make most of those d, so they go into the
// table instead, one after another, and leave about √n/4 of them.
type walk struct {
	*samples
	method  method
	limit   uint64
	special []int // rising indices of primes
	nodes   []node
	before  []int // for each special prime, the nodes that have neither it nor a smaller one
}

// A node's d is its parent's times p^e.
type node struct {
	x                uint64 // n/d
	parent, prime, e int32
	point            int32 // where x is among the points
}

// walkCost is the cycles of a walk, over √n.
const walkCost = 15

// smallLimit balances the table of G against the values beyond it.
func smallLimit(n uint64) uint64 { return uint64(math.Pow(float64(n), 0.4)) }

// newWalk needs f only at the primes up to fitBound.
func newWalk(s *samples, method method) *walk {
	w := &walk{samples: s, method: method, limit: smallLimit(s.n), nodes: []node{{x: s.n, prime: -1}}}
	w.special = append([]int{0, 1, 2, 3, 4, 5}[:firstRough], method.exceptions()...)
	var supports []uint64
	for i := 0; uint64(s.primes[i])*uint64(s.primes[i]) <= s.n/w.limit; i++ {
		if supports = append(supports, 0); !w.isSpecial(i) {
			supports[i] = method.support(i)
		}
	}
	for parent := 0; parent < len(w.nodes); parent++ {
		d := w.nodes[parent]
		for i := int(d.prime) + 1; i < len(supports) && d.x/uint64(s.primes[i])/uint64(s.primes[i]) > w.limit; i++ {
			w.addNodes(parent, i, supports[i])
		}
	}
	w.before = make([]int, len(w.special))
	for j, index := range slices.Backward(w.special) {
		w.before[j] = len(w.nodes)
		for parent, support := 0, method.support(index); parent < w.before[j]; parent++ {
			w.addNodes(parent, index, support)
		}
	}
	return w
}

func (w *walk) isSpecial(index int) bool {
	_, found := slices.BinarySearch(w.special, index)
	return found
}

func (w *walk) addNodes(parent, index int, support uint64) {
	p := uint64(w.primes[index])
	for e, x := 1, w.nodes[parent].x/p; x > w.limit; e, x = e+1, x/p {
		if support>>e&1 == 1 {
			w.nodes = append(w.nodes, node{x: x, parent: int32(parent), prime: int32(index), e: int32(e)})
		}
	}
}

// points lists the nodes' x, falling and each once.
func (w *walk) points() (xs []uint64) {
	type key struct {
		x    uint64
		node int
	}
	keys := make([]key, len(w.nodes))
	for i, d := range w.nodes {
		keys[i] = key{d.x, i}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(b.x, a.x) })
	for _, k := range keys {
		if len(xs) == 0 || xs[len(xs)-1] != k.x {
			xs = append(xs, k.x)
		}
		w.nodes[k.node].point = int32(len(xs) - 1)
	}
	return xs
}

// A modularWalk is a walk modulo one word.
type modularWalk struct {
	*walk
	m       wide.Modulus
	h       [][]uint64 // by exponent and then prime; 0 at the special primes
	special [][]uint64 // h at those, by exponent
	weights []uint64   // h(d), by node
	table   []uint64   // G, with the special primes so far
}

// sum is given G at the points. The caller asks the meter whether it finished.
func (w *walk) sum(meter *work.Meter, m wide.Modulus, atPoints crt.List) uint64 {
	t := &modularWalk{walk: w, m: m}
	t.findH(meter)
	large := make([]uint64, len(atPoints.Rows[0]))
	inPieces(meter, 0, len(large), func(first, end int) { atPoints.Reduce(large[first:end], first, m) })
	sum := dot{}.plus(1, t.fillTable(meter))
	for i, d := range w.nodes {
		sum = sum.plus(t.weights[i], large[d.point])
	}
	below := make([]uint64, w.before[len(w.before)-1])
	cost := walkCost * math.Sqrt(float64(w.n)) / float64(len(below))
	_ = meter.Each(meter.Threads(), len(below), func(_, i int) {
		below[i] = t.below(w.nodes[i].x, int(w.nodes[i].prime)+1)
		meter.Add(cost)
	})
	for i, value := range below {
		sum = sum.plus(t.weights[i], value)
	}
	return sum.mod(m)
}

// findH divides f's series at each prime by g's, and then finds the weights.
func (t *modularWalk) findH(meter *work.Meter) {
	divide := func(index int) []uint64 {
		h := t.series(t.m, make([]uint64, len(t.values)), index)
		t.method.eulerFactor(t.m, index).divide(t.m, h)
		return h
	}
	t.h = make([][]uint64, len(t.values))
	for e := 2; e < len(t.h); e++ {
		t.h[e] = make([]uint64, t.values[e].len())
	}
	inPieces(meter, 0, len(t.h[2]), func(index, end int) {
		for ; index < min(end, len(t.h[3])); index++ {
			for e, h := range divide(index)[2:] {
				t.h[e+2][index] = h
			}
		}
		for ; index < end; index++ { // nearly all primes have no cube, and h(p) is 0
			t.h[2][index] = t.m.Sub(t.values[2].residue(index, t.m), t.method.eulerFactor(t.m, index).square(t.m))
		}
	})
	for _, index := range t.walk.special {
		h := divide(index)
		t.special = append(t.special, h)
		for e := 2; e < len(h); e++ {
			t.h[e][index] = 0
		}
	}
	t.weights = make([]uint64, len(t.nodes))
	t.weights[0] = 1 % t.m.M
	level := len(t.before) // of the special prime whose nodes these are
	for i := 1; i < len(t.nodes); i++ {
		for level > 0 && i >= t.before[level-1] {
			level--
		}
		if d := t.nodes[i]; level < len(t.before) {
			t.weights[i] = mul(t.m, t.weights[d.parent], t.special[level][d.e])
		} else {
			t.weights[i] = mul(t.m, t.weights[d.parent], t.h[d.e][d.prime])
		}
	}
}

// fillTable tabulates G, and puts the special primes in. Before each goes in, it sums
// the terms that a power of that prime takes from a node to the table. It returns their total.
func (t *modularWalk) fillTable(meter *work.Meter) uint64 {
	values := tabulate(t.m, t.limit, t.primes, func(series []uint64, index int) { t.method.eulerFactor(t.m, index).expand(t.m, series) })
	t.table = make([]uint64, len(values))
	var sum dot
	for j, index := range t.walk.special {
		if meter.Err() != nil {
			break
		}
		accumulate(t.table, values, t.m.M)
		p, h := uint64(t.primes[index]), t.special[j]
		for i, d := range t.nodes[:t.before[j]] {
			var terms dot
			for e, x := 1, d.x/p; x > 0; e, x = e+1, x/p {
				if x <= t.limit {
					terms = terms.plus(h[e], t.table[x])
				}
			}
			sum = sum.plus(t.weights[i], terms.mod(t.m))
		}
		multiply(t.m, values, p, h)
	}
	accumulate(t.table, values, t.m.M)
	return sum.mod(t.m)
}

// below is Σ h(d)·G(x/d) over the d > 1 with primes from next on, leaving out those
// that begin with a prime power q for which x/q is past the table.
func (t *modularWalk) below(x uint64, next int) uint64 {
	var sum dot
	squares := t.h[2]
	for i := next; i < len(squares); i++ {
		p := uint64(t.primes[i])
		y := x / (p * p)
		if y == 0 {
			break
		}
		if y < p && y <= t.limit { // no cube goes into x, nor a second square
			sum = sum.plus(squares[i], t.table[y])
			continue
		}
		for e := 2; y > 0; e, y = e+1, y/p {
			if h := t.h[e][i]; h != 0 && y <= t.limit {
				if sum = sum.plus(h, t.table[y]); y > p*p {
					sum = sum.plus(h, t.below(y, i+1))
				}
			}
		}
	}
	return sum.mod(t.m)
}
