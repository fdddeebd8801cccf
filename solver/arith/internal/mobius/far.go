package mobius

import (
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A farValue is M′ and C at one quotient N/j.
type farValue struct{ sum, count int64 }

const shortFarRow = 16

// A farPass adds the terms of a job of far quotients. These are sparse, so it
// collects the values at N/j for a run of j, and looks terms up by j = kn.
type farPass struct {
	*worker
	job      Job
	observer observer
	next     uint64 // the next j; they fall as the sieve rises
	held     int    // values at the end of the worker's buffer
}

func (f *farPass) add(s *sieve.Segment) {
	if f.buffer == nil {
		// Walking a band costs O(√j), which its values must outnumber.
		last := f.above(f.Near)
		f.buffer = make([]farValue, min(last+1, max(1<<14, 8*wide.Sqrt(last))))
	}
	for after := f.above(s.First + uint64(len(s.Cells))); f.next > after; {
		free := f.buffer[:len(f.buffer)-f.held]
		count := min(uint64(len(free)), f.next-after)
		f.next -= count
		f.held += int(count)
		lookUp(free[uint64(len(free))-count:], s, f.n, f.next+1)
		if f.held == len(f.buffer) && !f.flush() {
			return
		}
	}
}

// lookUp sets the values at n/j for j from first up.
func lookUp(values []farValue, s *sieve.Segment, n size, first uint64) {
	for i := range values {
		values[i].sum, values[i].count = s.SumAndCount(n.over(first + uint64(i)))
	}
}

// flush adds the terms of the values held, and reports whether to go on.
func (f *farPass) flush() bool {
	if f.held == 0 {
		return true
	}
	values, first := f.buffer[len(f.buffer)-f.held:], f.next+1
	f.held = 0
	if f.observer != nil {
		f.observer.far(first, values)
	}
	for l := range f.lists {
		b := f.band(f.job, &f.lists[l], f.next, f.next+uint64(len(values)), shortFarRow)
		mu := b.list.mu
		for i := b.first; i < b.turn; i++ {
			lo, hi := b.row(i)
			f.sums[i] += sumFarRow(values, first, uint64(f.k[i]), b.list.values[lo:hi], mu)
		}
		for c := range b.columns() {
			addFarColumn(f.sums[c.lo:c.hi], values, first, f.k[c.lo:c.hi], uint64(b.list.values[c.n]), mu)
		}
	}
	return f.meter.Add(0)
}

func sumFarRow(values []farValue, first, k uint64, ns []uint32, mu int64) int64 {
	var sum, count int64
	for _, n := range ns {
		v := &values[k*uint64(n)-first]
		sum += v.sum
		count += v.count
	}
	return sum + mu*count
}

func addFarColumn(sums []int64, values []farValue, first uint64, ks []uint32, n uint64, mu int64) {
	for i, k := range ks[:len(sums)] {
		v := &values[uint64(k)*n-first]
		sums[i] += v.sum + mu*v.count
	}
}
