package multsum

import (
	"math"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// firstRough is the index of 17. The smaller primes are left to the walk.
const firstRough = len(sieve.WheelPrimes)

// quotients numbers the quotients of n, which is below 2^50, by rising cells: the
// odd numbers up to √n, and then the other quotients. A number is in the cell of
// the least quotient that is not below it.
type quotients struct {
	n, root uint64
	mirror  uint64 // n/k, if above root, has the cell mirror − k
}

// cell takes an odd t or a quotient.
func (q quotients) cell(t uint64) uint64 {
	if t <= q.root {
		return (t + 1) / 2
	}
	return q.mirror - uint64(int64(float64(int64(q.n))/float64(int64(t))))
}

// A grid is what the passes of one sum share. The large quotients are n/k for k up
// to large; the others, up to limit, are small, and are cut into segments.
type grid struct {
	quotients
	large, limit uint64
	segmentCells uint64 // the most in a segment
	chunkPrimes  int    // the fewest whose easy leaves make a job

	meter    *work.Meter
	pi       *sieve.PiTable // up to limit
	rank     []uint32       // π up to root
	primes   []uint32       // those that can divide a small rough composite, or are at most root or exceptionBound
	inverses []float64      // of those
	inverseK []float64      // of 1 to large
	easy     []easyPrimes   // by k
	cuts     []uint64       // the quotients at which segments meet
}

// easyPrimes has the indices of the primes with p² ≤ n/k < p³. From near on, n/kp is at most √n.
type easyPrimes struct{ first, near, end int }

// largeCount balances the work above limit with that below. It is measured. The
// primes that need not follow a rule stay below limit.
func largeCount(n uint64) uint64 {
	if n <= fitBound {
		return 0
	}
	return min(uint64(2.2*math.Cbrt(float64(n))), wide.Sqrt(n)/2, n/exceptionBound-1)
}

func newGrid(n, large uint64) *grid {
	root := wide.Sqrt(n)
	return &grid{
		quotients: quotients{n, root, (root+1)/2 + 1 + n/(root+1)},
		large:     large, limit: n / (large + 1), segmentCells: max(1<<14, large), chunkPrimes: batch,
	}
}

// Estimates in cycles.
const (
	primeCost     = 25 // of a prime up to limit
	compositeCost = 10
	easyLeafCost  = 3
	hardLeafCost  = 50
)

// cost estimates the cycles of so many passes.
func (g *grid) cost(passes int) float64 {
	limit := float64(g.limit) + 20
	primes, leaves := limit/math.Log(limit), float64(g.large)/math.Log(limit)
	return sieve.BitmapCost*limit + float64(passes)*(primeCost*primes+compositeCost*(sieve.Density*limit-primes)+
		leaves*(4*easyLeafCost*math.Sqrt(limit)+4.5*hardLeafCost*math.Cbrt(limit)))
}

// start finds the primes.
func (g *grid) start(m *work.Meter) (err error) {
	g.meter = m
	if g.pi, err = sieve.NewPiTable(m, max(g.limit, 17)); err != nil {
		return err
	}
	last := max(g.limit/17, g.root, min(g.limit, exceptionBound), 13)
	g.primes, g.inverses, g.rank = make([]uint32, g.pi.Pi(last)), make([]float64, g.pi.Pi(last)), make([]uint32, g.root+1)
	inPieces(m, 13, int(last), func(after, last int) {
		index := g.pi.Pi(uint64(after))
		for p := range g.pi.Primes(uint64(after), uint64(last)) {
			g.primes[index], g.inverses[index] = uint32(p), 1/float64(int64(p))
			index++
		}
	})
	inPieces(m, 0, len(g.rank), func(first, end int) {
		index := g.roughPi(uint64(first))
		for p := range g.pi.Primes(uint64(max(first, 13)), uint64(end)) {
			for ; first < int(p); first++ {
				g.rank[first] = uint32(index)
			}
			index++
		}
		for ; first < end; first++ {
			g.rank[first] = uint32(index)
		}
	})
	g.inverseK, g.easy = make([]float64, g.large+1), make([]easyPrimes, g.large+1)
	inPieces(m, 1, len(g.easy), func(k, end int) {
		for ; k < end; k++ {
			x := g.n / uint64(k)
			first, near := g.roughPi(wide.Cbrt(x)), g.roughPi(x/(g.root+1))
			g.inverseK[k], g.easy[k] = 1/float64(k), easyPrimes{first, max(first, near), g.roughPi(wide.Sqrt(x))}
		}
	})
	g.cut()
	return m.Err()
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

// roughPi is the number of primes up to t, but at least firstRough.
func (g *grid) roughPi(t uint64) int { return g.pi.Pi(max(t, 13)) }

// inPieces shares the indices from first up to end among threads. The caller asks the meter whether it finished.
func inPieces(m *work.Meter, first, end int, do func(first, end int)) {
	piece := min(1<<16, max(1<<10, (end-first)/(8*m.Threads())))
	_ = m.Each(m.Threads(), (end-first+piece-1)/piece, func(_, job int) {
		from := first + job*piece
		do(from, min(from+piece, end))
	})
}
