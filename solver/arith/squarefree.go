package arith

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// Squarefree returns the number of squarefree k from 1 to n, for n ≤ MaxMobiusN.
// It takes O(√n) time and O(n^¼) memory.
func Squarefree(ctx context.Context, n uint64) (uint64, error) {
	if err := work.AtMost("n", n, MaxMobiusN); err != nil {
		return 0, err
	}
	if n < smallRoot*smallRoot {
		count := uint64(0)
		for d, mu := range smallMobius()[1 : wide.Sqrt(n)+1] {
			count += uint64(mu) * (n / uint64((d+1)*(d+1)))
		}
		return count, ctx.Err()
	}

	// The count is Σ μ′(d)·R(n/d²) over rough d, where R counts the numbers free
	// of the wheel's squares. Sums wrap around on the way.
	cells := wide.Sqrt(n)/sieve.CellSpan + 1
	const sieveCost, jobCells = 0.7 * sieve.CellSpan, 1 << 17
	m := work.NewMeter(ctx, "squarefree", sieveCost*float64(cells))
	defer m.Close()
	direct := uint64(math.Cbrt(float64(n)))/sieve.CellSpan + 1
	cuts := []uint64{0}
	for cut := direct; cut < cells; cut += jobCells {
		cuts = append(cuts, cut)
	}
	cuts = append(cuts, cells)
	var count atomic.Uint64
	primes := sieve.New(cells)
	err := m.Each(m.Threads(), len(cuts)-1, func(_, job int) {
		for s := range primes.Fork().Segments(cuts[job], cuts[job+1]) {
			if job == 0 {
				count.Add(squarefreeByRoot(n, s))
			} else {
				count.Add(squarefreeByQuotient(m, n, s, cuts[job+1]))
			}
			if !m.Add(sieveCost * float64(len(s.Cells))) {
				return
			}
		}
	})
	if err != nil {
		return 0, err
	}
	return count.Load(), nil
}

const smallRoot = 1 << 12

var smallMobius = sync.OnceValue(func() []int {
	mu, _ := MobiusTable(context.Background(), smallRoot) // nothing can fail
	return mu
})

// squarefreeByRoot is the sum over the d in s.
func squarefreeByRoot(n uint64, s *sieve.Segment) (sum uint64) {
	for d, mu := range s.Mobius(s.Bounds()) {
		sum += uint64(mu) * wheelFree(n/d/d, sieve.WheelPrimes[:])
	}
	return sum
}

// squarefreeByQuotient is the share of s in the sum over a job's d, which end at
// the given cell. It goes by j = n/d², which changes more slowly than d here.
func squarefreeByQuotient(m *work.Meter, n uint64, s *sieve.Segment, end uint64) (sum uint64) {
	lo, hi := s.Bounds()
	after := n / hi / hi
	for j := n / lo / lo; j > after && (j%(1<<16) != 0 || m.Add(0)); j-- {
		if j%4 != 0 && j%9 != 0 && j%25 != 0 && j%49 != 0 && j%121 != 0 && j%169 != 0 {
			sum += uint64(s.Sum(wide.Sqrt(n / j)))
		}
	}
	if hi == end*sieve.CellSpan {
		sum += uint64(s.Total) * wheelFree(after, sieve.WheelPrimes[:])
	}
	return sum
}

// wheelFree counts the numbers up to y that the square of none of the primes divides.
func wheelFree(y uint64, primes []uint64) uint64 {
	count := y
	for i, p := range primes {
		if y < p*p {
			break
		}
		count -= wheelFree(y/(p*p), primes[i+1:])
	}
	return count
}
