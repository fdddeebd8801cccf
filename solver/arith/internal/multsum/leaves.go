package multsum

import "github.com/bezout-lab/bezout/solver/arith/internal/lanes"

// addByQuotient takes terms of the primes with indices from first up to end through the
// stages. sum gives those of n/k for a range of the primes, so the kernels get long
// sums: the terms of n/k can wait until a stage reads it, which is at the primes of k.
func (w *worker) addByQuotient(first, end int, sum func(k uint64, first, end int) lanes.Vec) {
	least := uint64(w.primes[first])
	top := min(w.large, w.n/least/least)
	w.reach(top)
	w.pending = resized(w.pending, len(w.v))
	for k := range w.pending {
		w.pending[k] = end
	}
	addFrom := func(k uint64, first int) {
		if end := min(w.pending[k], w.easy[k].end); first < end && !w.stopped {
			w.v[k], w.pending[k] = w.ring.Add(w.v[k], sum(k, first, end)), first
		}
	}
	for i := min(end, w.roughPi(top)) - 1; i >= first; i-- {
		for p, k := uint64(w.primes[i]), uint64(w.primes[i]); k <= top; k += p {
			addFrom(k, i)
		}
		w.carry(w.v, i)
	}
	for k := uint64(1); k <= top; k++ {
		addFrom(k, first)
	}
	w.carryBelow(w.v, first)
}

// addLosses adds every term −g(p)·P(p − 1).
func (w *worker) addLosses() {
	r, count := w.ring, len(w.sums)-1
	if count == firstRough {
		return
	}
	w.losses = resized(w.losses, count+1)
	for i := range count {
		w.losses[i+1] = r.Mul(w.values[i], w.sums[i])
	}
	r.Accumulate(w.losses)
	w.addByQuotient(firstRough, count, func(_ uint64, first, end int) lanes.Vec { return r.Sub(w.losses[first], w.losses[end]) })
}

// addNearEasyLeaves adds the easy leaves up to √n, which are most of all leaves, for a range of
// primes. The range is short, so that one k after another finds its part of the table in the cache.
func (w *worker) addNearEasyLeaves(first, end int) {
	w.addByQuotient(first, end, func(k uint64, first, end int) lanes.Vec {
		first = min(end, max(first, w.easy[k].near))
		w.pay(easyLeafCost * float64(end-first))
		return w.ring.DotQuotients(w.values[first:], w.sums, w.rank, w.n/k, w.inverses[first:end])
	})
}

// addFarEasyLeaves adds the easy leaves in a segment above √n, given their sum for
// each k. Their primes are above n^¼ and their k below it, so they come before any stage that reads n/k.
func (w *worker) addFarEasyLeaves(s *segment, sum func(k uint64, first, end int) lanes.Vec) {
	if s.lo < w.root {
		return
	}
	most, least := w.n/(s.lo+1), w.n/(s.hi+1) // kp is in (least, most]
	for k := uint64(1); k <= w.large && (most/k)*(most/k) > s.lo; k++ {
		if first, end := max(w.easy[k].first, int(w.rank[least/k])), int(w.rank[most/k]); first < end {
			w.reach(k)
			w.v[k] = w.ring.Add(w.v[k], sum(k, first, end))
		}
	}
}

// finishFarEasyLeaves adds each such leaf's share of the segments below its own.
func (w *worker) finishFarEasyLeaves() {
	r := w.ring
	for i := 0; i < len(w.segments) && w.meter.Err() == nil; i++ {
		s := &w.segments[i]
		w.addFarEasyLeaves(s, func(_ uint64, first, end int) lanes.Vec {
			return r.Mul(s.primesBelow, r.Sub(w.sums[end], w.sums[first]))
		})
	}
	w.carryBelow(w.v, len(w.primes))
}

// hardLeaves is the range of k for which n/kp is in a segment, and is at least p².
func (x *extension) hardLeaves(s *segment, p uint64) (first, last uint64) {
	return x.n/p/(s.hi+1) + 1, min(x.large, x.n/p/max(s.lo+1, p*p))
}

// addHardLeaves adds those of a prime in the worker's segment, and notes the segment's total.
func (w *worker) addHardLeaves(index int) {
	p := uint64(w.primes[index])
	first, last := w.hardLeaves(w.segment, p)
	ends := append(w.at[:0], uint32(len(w.cells)))
	for k, x := first, float64(w.n/p)+0.5; k <= last; k++ {
		cell := w.mirror - k*p
		if w.hi <= w.root {
			cell = uint64(int64(x*w.inverseK[k])+1) / 2
		}
		ends = append(ends, uint32(cell+1-w.origin))
	}
	w.at, w.spare = ends, resized(w.spare, len(ends))
	w.ring.RunningSums(w.spare, w.cells, w.blocks, ends)
	if w.totals[index] = w.spare[0]; first <= last {
		w.reach(last)
		w.ring.AddScaled(w.v[first:last+1], w.spare[1:], 1, w.values[index])
	}
	w.pay(hardLeafCost * float64(len(ends)))
}

// finishHardLeaves adds each hard leaf's share of the segments below its own.
func (w *worker) finishHardLeaves() {
	r := w.ring
	w.reach(w.large)
	for i := w.stages(w.limit) - 1; i >= firstRough && w.meter.Err() == nil; i-- {
		var below lanes.Vec
		for j := range w.segments {
			if first, last := w.hardLeaves(&w.segments[j], uint64(w.primes[i])); first <= last {
				r.AddConstant(w.v[first:last+1], r.Mul(below, w.values[i]))
			}
			below = r.Add(below, w.segments[j].total(i))
		}
		w.carry(w.v, i)
	}
}
