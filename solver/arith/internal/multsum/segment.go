package multsum

import (
	"sort"

	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A segment has the numbers in (lo, hi], and the leaves whose quotient is there. Its
// job counts from its own start, so it needs nothing from the others.
type segment struct {
	lo, hi uint64
	origin uint64 // the first cell

	primeTotal, primesBelow lanes.Vec   // of g over its primes, and over the smaller ones
	totals                  []lanes.Vec // with its composites too, after each stage that adds any
}

// total is the segment's part of S after the stage of the prime with this index.
func (s *segment) total(index int) lanes.Vec {
	if index < len(s.totals) {
		return s.totals[index]
	}
	return s.primeTotal
}

// stages is the end of the indices of the primes that are the least of a composite up to t.
func (x *extension) stages(t uint64) int { return x.roughPi(wide.Sqrt(t)) }

// pointsIn is the range of the points that are in a segment.
func (x *extension) pointsIn(s *segment) (first, end int) {
	above := func(t uint64) int { return sort.Search(len(x.points), func(i int) bool { return x.points[i] <= t }) }
	return above(s.hi), above(s.lo)
}

// runSegment puts the primes into their cells, and then the composites as their least prime falls.
func (w *worker) runSegment(s *segment) {
	r, size := w.ring, int(w.cell(s.hi)+1-s.origin)
	w.segment, w.cells, w.blocks = s, resized(w.cells, size), resized(w.blocks, size/lanes.Block+1)
	clear(w.cells)
	clear(w.blocks)
	w.addPrimes()

	w.spare = append(append(w.spare[:0], lanes.Vec{}), w.cells...)
	r.Accumulate(w.spare)
	sums := w.spare[1:]
	if s.primeTotal = w.spare[size]; w.keep != nil {
		w.keep(s, sums)
	}
	w.addFarEasyLeaves(s, func(k uint64, first, end int) lanes.Vec {
		w.at = resized(w.at, end-first)
		for i, p := range w.primes[first:end] {
			w.at[i] = uint32(w.mirror - s.origin - k*uint64(p))
		}
		return r.DotAt(w.values[first:], sums, w.at)
	})

	s.totals = make([]lanes.Vec, w.stages(s.hi))
	for i := len(s.totals) - 1; i >= firstRough && !w.stopped; i-- {
		w.addComposites(uint64(w.primes[i]), w.values[i], i)
		w.addHardLeaves(i)
		w.carry(w.v, i)
	}

	first, end := w.pointsIn(s)
	w.at = resized(w.at, end-first)
	for i, t := range w.points[first:end] {
		w.at[i] = uint32(w.cell(t) + 1 - s.origin)
	}
	r.RunningSums(w.atPoints[first:], w.cells, w.blocks, w.at)
}

func (w *worker) addPrimes() {
	var (
		buffer [2 * batch]uint64
		at     [2 * batch]uint32
		room   [2 * batch]lanes.Vec
	)
	index, q, origin := w.roughPi(w.lo), w.quotients, w.origin
	for after := max(13, w.lo); after < w.hi && !w.stopped; {
		var primes []uint64
		primes, after = w.pi.Fill(buffer[:], after, w.hi)
		values := w.values[min(index, len(w.values)):]
		if len(values) < len(primes) {
			w.g.values(room[len(values):], primes[len(values):])
			copy(room[:], values)
			values = room[:]
		}
		for i, p := range primes {
			at[i] = uint32(q.cell(p) - origin)
		}
		w.ring.AddProducts(w.cells, w.blocks, at[:len(primes)], values, w.ring.One)
		index += len(primes)
		w.pay(primeCost * float64(len(primes)))
	}
}

// addComposites adds g at each m·r in the segment to its cell, where r > 1 has only the
// primes from this index on. g(m) is value.
func (w *worker) addComposites(m uint64, value lanes.Vec, index int) {
	room := w.hi / m
	end := w.roughPi(room)
	for first := max(index, w.roughPi(w.lo/m)); first < end; first += 4 * batch {
		at := resized(w.at, min(4*batch, end-first))
		if w.at = at; w.lo >= w.root {
			farCells(at, w.inverses[first:], float64(w.n/m)+0.5, uint32(w.mirror-w.origin))
		} else {
			for i, p := range w.primes[first:][:len(at)] {
				at[i] = uint32((m*uint64(p)+1)/2 - w.origin)
			}
		}
		w.ring.AddProducts(w.cells, w.blocks, at, w.values[first:], value)
		w.pay(compositeCost * float64(len(at)))
	}
	for i := index; i < end && uint64(w.primes[i])*uint64(w.primes[i]) <= room && !w.stopped; i++ {
		w.addComposites(m*uint64(w.primes[i]), w.ring.Mul(value, w.values[i]), i)
	}
}

// farCells uses that below 2^50, the integer part of (x + ½)·(1/p) is exactly x/p.
func farCells(out []uint32, inverses []float64, x float64, mirror uint32) {
	for i, inverse := range inverses[:len(out)] {
		out[i] = mirror - uint32(int64(x*inverse))
	}
}
