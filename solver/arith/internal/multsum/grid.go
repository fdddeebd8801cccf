package multsum

import (
	"math"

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
	segmentCells uint64 // what fits the second-level cache, unless a vector is longer

	meter    *work.Meter
	pi       *sieve.PiTable // up to limit
	primes   []uint32       // those that can divide a small rough composite, or are at most root
	inverses []float64      // of the primes up to root
	inverseK []float64      // of 1 to large
	cuts     []uint64       // the quotients at which segments meet
}

// largeCount balances the work above limit with that below. It is measured.
func largeCount(n uint64) uint64 {
	if n <= fitBound {
		return 0
	}
	return min(uint64(1.5*math.Cbrt(float64(n))), wide.Sqrt(n)/2)
}

func newGrid(n, large uint64) *grid {
	g := &grid{n: n, root: wide.Sqrt(n), large: large, limit: n / (large + 1), segmentCells: max(1<<14, large/2)}
	g.middle = n / (g.root + 1)
	g.mirror = (g.root+1)/2 + 1 + g.middle
	return g
}

// Estimates in cycles.
const (
	primeCost     = 22 // of a prime up to limit
	compositeCost = 18
	easyLeafCost  = 5.5
	hardLeafCost  = 70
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
	g.inverseK = make([]float64, g.large+1)
	for k := range g.inverseK {
		g.inverseK[k] = 1 / float64(k)
	}
	g.cut()
	return nil
}

// cut divides the small quotients into segments, each on one side of √n. None has
// more than its share of the numbers, or more cells than segmentCells.
func (g *grid) cut() {
	g.cuts = []uint64{0}
	share := g.limit/uint64(4*g.meter.Threads()) + 1
	for t := uint64(0); t < g.limit; g.cuts = append(g.cuts, t) {
		if t < g.root {
			t = min(g.root, t+2*g.segmentCells)
			continue
		}
		k := g.n / (t + 1) // of the next quotient
		t = g.n / max(g.large+1, k-min(k, g.segmentCells-1), min(k, g.n/(t+share)))
	}
}

// cell takes an odd t or a quotient, up to limit.
func (g *grid) cell(t uint64) uint64 {
	if t <= g.root {
		return (t + 1) / 2
	}
	return g.mirror - uint64(int64(float64(int64(g.n))/float64(int64(t))))
}

func (g *grid) cells() uint64 { return g.cell(g.limit) + 1 }

// span is the cells of a segment, from first up to end.
func (g *grid) span(segment int) (first, end uint64) {
	return g.cell(g.cuts[segment]) + 1, g.cell(g.cuts[segment+1]) + 1
}

// inPieces shares the indices from first up to end among threads. The caller asks the meter whether it finished.
func (g *grid) inPieces(first, end uint64, do func(first, end uint64)) {
	const piece = 1 << 15
	_ = g.meter.Each(g.meter.Threads(), int((end-first+piece-1)/piece), func(_, job int) {
		from := first + uint64(job)*piece
		do(from, min(from+piece, end))
	})
}

// roughPi is the number of primes up to t, but at least firstRough.
func (g *grid) roughPi(t uint64) int { return g.pi.Pi(max(t, 13)) }
