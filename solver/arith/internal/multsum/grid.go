package multsum

import (
	"math"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// firstRough is the index of 17. The smaller primes are dealt with last.
const firstRough = len(sieve.WheelPrimes)

// A grid numbers the quotients of n, which is below 2^50. The large ones, n/k for
// k up to large, go by k. The small ones, up to limit, have rising cells: the odd
// numbers up to √n, and then the other quotients. A number is in the cell of the
// least quotient that is not below it.
type grid struct {
	n, root      uint64
	large, limit uint64
	middle       uint64 // n/k is above root for k up to this
	mirror       uint64 // such a quotient's cell is mirror − k

	meter    *work.Meter
	pi       *sieve.PiTable // up to limit
	primes   []uint32       // those that can divide a small rough composite, or are at most root
	inverses []float64      // of the primes up to root
}

// largeCount balances the work above limit with that below. It is measured.
func largeCount(n uint64) uint64 {
	if n <= fitBound {
		return 0
	}
	return min(uint64(Tune*math.Cbrt(float64(n))), wide.Sqrt(n)/2)
}

var Tune = 1.5

func newGrid(n, large uint64) *grid {
	g := &grid{n: n, root: wide.Sqrt(n), large: large, limit: n / (large + 1)}
	g.middle = n / (g.root + 1)
	g.mirror = (g.root+1)/2 + 1 + g.middle
	return g
}

// Estimates in cycles.
const (
	primeCost     = 25 // of a prime up to limit
	compositeCost = 16
	easyLeafCost  = 4.5
	hardLeafCost  = 50
)

// passCost estimates the cycles of one table and one extend.
func (g *grid) passCost(classes int) float64 {
	limit, large := float64(g.limit)+20, float64(g.large)
	primes, leaves := limit/math.Log(limit), large/math.Log(limit)
	return primeCost*primes + compositeCost*(sieve.Density*limit-primes) +
		float64(classes)*leaves*(4*easyLeafCost*math.Sqrt(limit)+4.5*hardLeafCost*math.Cbrt(limit))
}

func (g *grid) sieveCost() float64 { return sieve.BitmapCost * float64(g.limit) }

// start finds the primes.
func (g *grid) start(m *work.Meter) (err error) {
	g.meter = m
	if g.pi, err = sieve.NewPiTable(m, max(g.limit, 17)); err != nil {
		return err
	}
	for p := range g.pi.Primes(0, max(g.limit/17, g.root, 13)) {
		if g.primes = append(g.primes, uint32(p)); p <= g.root {
			g.inverses = append(g.inverses, 1/float64(p))
		}
	}
	return nil
}

// cell takes an odd t or a quotient, up to limit.
func (g *grid) cell(t uint64) uint64 {
	if t <= g.root {
		return (t + 1) / 2
	}
	return g.mirror - uint64(int64(float64(int64(g.n))/float64(int64(t))))
}

func (g *grid) cells() uint64 { return g.cell(g.limit) + 1 }

// roughPi is the number of primes up to t, but at least firstRough.
func (g *grid) roughPi(t uint64) int { return g.pi.Pi(max(t, 13)) }

// cuts divides the small quotients into ranges for threads. The ranges grow from √n,
// where the cells are dense, up to an equal share of the numbers.
func (g *grid) cuts() []uint64 {
	cuts := []uint64{0, g.root}
	share := g.limit/uint64(3*g.meter.Threads()) + 1
	for t := g.root; t < g.limit; cuts = append(cuts, g.n/(g.n/t)) {
		t = min(g.limit, t+min(3*t, share))
	}
	return slices.Compact(cuts)
}

// A function is a multiplicative function modulo m, whose sums are kept apart by class.
type function struct {
	m       wide.Modulus
	classes *classes
	at      func(p uint64, index int) uint64 // at a prime up to limit, for any thread
	powers  [][]uint64                       // by exponent, from 1, and index in the grid's primes
}

// tabulate sets the powers, given the values at exponents from 2.
func (f *function) tabulate(g *grid, at func(p uint64, index, e int) uint64) {
	f.powers = [][]uint64{nil, make([]uint64, len(g.primes))}
	for i, prime := range g.primes {
		p := uint64(prime)
		if p <= g.n {
			f.powers[1][i] = f.at(p, i)
		}
		for e, rest := 2, g.n/p; rest >= p; e, rest = e+1, rest/p {
			if e == len(f.powers) {
				f.powers = append(f.powers, nil)
			}
			f.powers[e] = append(f.powers[e], at(p, i, e))
		}
	}
}

// primeTable sums f over the rough primes up to each small quotient, at index
// cell·classes + class. It reuses the buffer.
func (g *grid) primeTable(f *function, buffer []uint64) []uint64 {
	width, cuts := uint64(f.classes.count()), g.cuts()
	table := zeros(buffer, width*g.cells())
	_ = g.meter.Each(g.meter.Threads(), len(cuts)-1, func(_, job int) { // the caller asks the meter
		lo, hi := max(13, cuts[job]), max(13, cuts[job+1])
		index := g.roughPi(lo)
		const batch = 1 << 14
		for p := range g.pi.Primes(lo, hi) {
			entry := &table[g.cell(p)*width+uint64(f.classes.of(p))]
			*entry = trim(*entry+f.at(p, index), f.m.M)
			if index++; index%batch == 0 && !g.meter.Add(batch*primeCost) {
				return
			}
		}
	})
	accumulate(table, int(width), f.m.M)
	return table
}

// accumulate turns each of width interleaved columns into its running sums.
func accumulate(table []uint64, width int, m uint64) {
	for i, x := range table[width:] {
		table[i+width] = trim(table[i]+x, m)
	}
}

func zeros(buffer []uint64, n uint64) []uint64 {
	if uint64(cap(buffer)) < n {
		return make([]uint64, n)
	}
	clear(buffer[:n])
	return buffer[:n]
}
