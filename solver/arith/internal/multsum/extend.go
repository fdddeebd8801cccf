package multsum

import (
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// An extension turns sums of a completely multiplicative f over rough primes into
// sums over all rough numbers above 1. It is Lucy's sieve run backwards. Let P(x) be
// the sum over the primes up to x, and S(x) that plus the sum over the composites
// with no prime below p. Taking p from √n down, each stage does, for x ≥ p²,
//
//	S(x) += f(p)·(S(x/p) − P(p − 1)).
//
// Only the large x = n/k are held. Where x/p is small the term is a leaf: P is in a
// table, and the composites are listed as p falls. The stages are linear, so each
// segment of the small quotients takes its own leaves through all of them, and the results add up.
type extension struct {
	*grid
	*function
	atPrimes   vector // one row: f at the grid's primes
	primeSums  vector // P, by cell
	composites vector // f over the rough composites in each cell

	weights []scaler // f(p), for the primes that have a stage
	before  vector   // −P(p − 1), for the primes up to √n
}

// run is given the sums over primes at the large quotients, and extends them.
func (x *extension) run(sums vector) (vector, error) {
	if err := x.meter.Err(); err != nil {
		return nil, err
	}
	width := x.classes.count()
	x.composites = x.composites.resized(width, x.cells())
	// A larger prime is in no composite, and joins no two large quotients.
	x.weights = make([]scaler, x.roughPi(max(x.large, wide.Sqrt(x.limit))))
	for i := range x.weights {
		x.weights[i] = newScaler(x.m, x.atPrimes[0][i])
	}
	x.before = x.before.resized(width, uint64(len(x.inverses)))
	for class, row := range x.before {
		for i := firstRough; i < len(row); i++ {
			row[i] = x.m.Sub(0, x.primeSums[class][x.cell(uint64(x.primes[i]-1))])
		}
	}

	segments := make([]segment, len(x.cuts)-1)
	total, buffers := x.newVector(width), make([]vector, x.meter.Threads())
	var mu sync.Mutex
	err := x.meter.Each(len(buffers), len(segments), func(thread, job int) {
		// The first segment and the last ones take longest.
		job = (len(segments) - job) % len(segments)
		buffers[thread] = buffers[thread].resized(width, x.large+1).part(0, x.large+1)
		segments[job] = segment{extension: x, lo: x.cuts[job], hi: x.cuts[job+1]}
		segments[job].run(buffers[thread], job)
		mu.Lock()
		defer mu.Unlock()
		total.add(buffers[thread], x.m.M)
	})
	if err != nil {
		return nil, err
	}
	x.finish(sums, segments)
	total.add(sums, x.m.M)
	return total, nil
}

func (v vector) add(w vector, m uint64) {
	for class, row := range v {
		for k, value := range w[class][:len(row)] {
			row[k] = trim(row[k]+value, m)
		}
	}
}

// finish takes v through the stages with the terms that are in no segment: each
// leaf's share of the segments below its own, and −P(p − 1) where x/p is large.
func (x *extension) finish(v vector, segments []segment) {
	for i := len(x.weights) - 1; i >= firstRough && x.meter.Err() == nil; i-- {
		p := uint64(x.primes[i])
		if p > x.root {
			continue
		}
		for from, to := range x.classes.times[x.classes.of(p)] {
			addTo := func(first, last, value uint64) {
				for k, term := first, x.weights[i].times(value); k <= last; k++ {
					v[to][k] = trim(v[to][k]+term, x.m.M)
				}
			}
			addTo(1, x.large/p, x.before[from][i])
			below := uint64(0)
			for j := range segments {
				if s := &segments[j]; i < len(s.totals[from]) {
					first, last := s.leaves(p)
					addTo(first, last, below)
					below = trim(below+s.totals[from][i], x.m.M)
				}
			}
		}
		x.carry(v, i)
	}
}

// carry adds the terms f(p)·S(x/p) with a large x/p, for the prime with this index.
func (x *extension) carry(v vector, index int) {
	p, weight := uint64(x.primes[index]), x.weights[index]
	if len(v) == 1 {
		for k, row := x.large/p, v[0]; k > 0; k-- {
			row[k] = trim(row[k]+weight.times(row[k*p]), weight.m)
		}
		return
	}
	times := x.classes.times[x.classes.of(p)]
	for k := x.large / p; k > 0; k-- {
		for from, to := range times {
			v[to][k] = trim(v[to][k]+weight.times(v[from][k*p]), weight.m)
		}
	}
}
