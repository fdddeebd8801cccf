package multsum

import (
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
)

// An extension turns sums of a completely multiplicative g over rough primes into
// sums over all rough numbers above 1, with a g and a modulus in each lane. It is
// Lucy's sieve run backwards. Let P(x) be the sum over the primes up to x, and S(x)
// that plus the sum over the composites with no prime below p. Taking p from √n down,
// each stage does, for x ≥ p²,
//
//	S(x) += g(p)·(S(x/p) − P(p − 1)).
//
// Only the large x = n/k are held. Where x/p is large too, the term is carried from
// there. Where it is small the term is a leaf: an easy one if x/p < p², so that S is P
// there, and else a hard one. The stages are linear, so each job takes its own terms
// through all of them, and the results add up. So do the P of the large quotients, which come last.
type extension struct {
	*grid
	ring *lanes.Ring
	g    *periodic // at the primes past the grid's
	// values has g at the grid's primes. By the index of a prime up to √n, sums has
	// Σ g(p) over those before it, and losses Σ g(p)·P(p − 1).
	values, sums, losses []lanes.Vec
	segments             []segment
	workers              []worker

	// points are falling small quotients. A pass leaves 1 + S at each in atPoints.
	points   []uint64
	atPoints []lanes.Vec
	// keep, if set, is given P at the cells of each segment, less its value before the segment.
	keep func(s *segment, sums []lanes.Vec)
}

// A worker is one thread's room for jobs.
type worker struct {
	*extension
	v       []lanes.Vec // by k, as far as the job has reached; the rest of its capacity is 0
	pending []int

	*segment
	cells, blocks, spare []lanes.Vec
	at                   []uint32

	unpaid  float64 // cycles that the meter has not heard of
	stopped bool
}

func (w *worker) pay(cycles float64) {
	if w.unpaid += cycles; w.unpaid > 1e6 {
		w.stopped, w.unpaid = !w.meter.Add(w.unpaid), 0
	}
}

// reach makes v go up to k.
func (w *worker) reach(k uint64) { w.v = w.v[:max(len(w.v), int(k)+1)] }

// resized returns so many elements, in the memory of xs if it has room, whose values are then left over.
// Unlike slices.Grow, make does not touch fresh memory, which leaves that to the threads that fill it.
func resized[T any](xs []T, length int) []T {
	if cap(xs) < length {
		return make([]T, length, max(length, 2*cap(xs)))
	}
	return xs[:length]
}

// setFunction starts a pass. The caller may then change the values at some primes.
func (x *extension) setFunction(g *periodic) {
	x.ring, x.g, x.values = g.ring, g, resized(x.values, len(x.primes))
	inPieces(x.meter, firstRough, len(x.primes), func(first, end int) {
		var primes [batch]uint64
		for ; first < end; first += batch {
			count := min(batch, end-first)
			for i, p := range x.primes[first : first+count] {
				primes[i] = uint64(p)
			}
			g.values(x.values[first:], primes[:count])
		}
	})
}

// run returns, by k, what S(n/k) would be if P were 0 at the large quotients; and P(limit).
func (x *extension) run() (v []lanes.Vec, atLimit lanes.Vec, err error) {
	r, count := x.ring, x.roughPi(x.root)
	x.sums = append(append(x.sums[:0], lanes.Vec{}), x.values[:count]...)
	r.Accumulate(x.sums)
	x.atPoints = resized(x.atPoints, len(x.points))

	var jobs []func(*worker)
	x.segments = make([]segment, len(x.cuts)-1)
	for i := range slices.Backward(x.segments) { // the highest take longest
		x.segments[i] = segment{lo: x.cuts[i], hi: x.cuts[i+1], origin: x.cell(x.cuts[i]) + 1}
		jobs = append(jobs, func(w *worker) { w.runSegment(&x.segments[i]) })
	}
	jobs = append(jobs, (*worker).addLosses)
	for first := firstRough; first < count; {
		from, end := first, min(count, first+max(x.chunkPrimes, first/8))
		jobs, first = append(jobs, func(w *worker) { w.addNearEasyLeaves(from, end) }), end
	}
	v = make([]lanes.Vec, x.large+1)
	if err := x.addUp(v, jobs...); err != nil {
		return nil, atLimit, err
	}
	below := r.One
	for i := range x.segments {
		s := &x.segments[i]
		s.primesBelow, atLimit = atLimit, r.Add(atLimit, s.primeTotal)
		first, end := x.pointsIn(s)
		r.AddConstant(x.atPoints[first:end], below)
		below = r.Add(below, s.total(firstRough))
	}
	return v, atLimit, x.addUp(v, (*worker).finishHardLeaves, (*worker).finishFarEasyLeaves)
}

// addUp runs jobs on all threads, and adds their terms to v.
func (x *extension) addUp(v []lanes.Vec, jobs ...func(*worker)) error {
	if x.workers == nil {
		x.workers = make([]worker, x.meter.Threads())
	}
	var mu sync.Mutex
	return x.meter.Each(len(x.workers), len(jobs), func(thread, job int) {
		w := &x.workers[thread]
		w.extension, w.v = x, slices.Grow(w.v[:0], len(v))[:1]
		jobs[job](w)
		mu.Lock()
		x.ring.AddEach(v[:len(w.v)], w.v)
		mu.Unlock()
		clear(w.v)
	})
}

// carry adds the terms g(p)·S(x/p) with a large x/p, for the prime with this index.
func (x *extension) carry(v []lanes.Vec, index int) {
	p := int(x.primes[index])
	for most := (len(v) - 1) / p; most > 0; most /= p { // x/p has had this stage already
		least := most/p + 1
		x.ring.AddScaled(v[least:most+1], v[least*p:], p, x.values[index])
	}
}

// carryBelow takes v through the stages of the primes before an index.
func (x *extension) carryBelow(v []lanes.Vec, end int) {
	for i := min(end, x.roughPi(uint64(len(v)-1))) - 1; i >= firstRough; i-- {
		x.carry(v, i)
	}
}

// primeTails returns P(n/k) − P(limit) by k, given what run gave, in the lanes where g
// is its periodic on all numbers. There S has a closed form. The unknown P enter S only
// by being carried, so they are what run left out, with each prime's carry undone.
func (x *extension) primeTails(v []lanes.Vec, atLimit lanes.Vec) []lanes.Vec {
	r, tails := x.ring, make([]lanes.Vec, len(v))
	if x.large == 0 {
		return tails
	}
	all, minusOne := x.g.summed(sieve.WheelPrimes[:]), r.Sub(lanes.Vec{}, r.One)
	inPieces(x.meter, 1, len(v), func(first, end int) {
		xs := make([]uint64, end-first)
		for i := range xs {
			xs[i] = x.n / uint64(first+i)
		}
		all.sums(tails[first:], xs)
		r.AddScaled(tails[first:end], v[first:], 1, minusOne)
		r.AddConstant(tails[first:end], minusOne)
	})
	for i := firstRough; i < x.roughPi(x.large); i++ {
		p := int(x.primes[i])
		r.AddScaled(tails[1:(len(v)-1)/p+1], tails[p:], p, r.Mul(minusOne, x.values[i]))
	}
	r.AddConstant(tails, r.Mul(minusOne, atLimit))
	return tails
}
