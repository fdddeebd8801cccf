package multsum

import (
	"sync"
)

// An extension turns sums of f over rough primes into sums over all rough numbers
// above 1. Let S(x) be the sum up to x over the primes, and over the composites
// whose least prime is above p. Taking p from √n down, each p adds to S(x)
//
//	Σ f(p^e)·(S(x/p^e) − S(p)) + f(p^(e+1)),  over e ≥ 1 with p^(e+1) ≤ x.
//
// Only the large x = n/k are held. A term whose x/p^e is small is a leaf, and S is
// then a part over primes, from a table (leaves.go), and a part over composites,
// which are listed as p falls (composites.go). The steps are linear, so each job
// takes some of the terms through them all, and the jobs' vectors add up.
type extension struct {
	*grid
	*function
	primeSums  []uint64 // the grid's primeTable
	composites []uint64 // f over the rough composites in each cell, at class·cells + cell
}

// A vector has a value for each class and large quotient, by k.
type vector [][]uint64

func (g *grid) newVector(classes int) vector {
	v := make(vector, classes)
	for c := range v {
		v[c] = make([]uint64, g.large+1)
	}
	return v
}

// run is given the sums over primes at the large quotients, and extends them.
func (x *extension) run(sums vector) (vector, error) {
	x.composites = zeros(x.composites, uint64(x.classes.count())*x.cells())
	cuts, constants := x.cuts(), x.leafConstants()
	stripes := min(int(x.large), 4*x.meter.Threads()-3)
	total := x.newVector(x.classes.count())
	var mu sync.Mutex
	err := x.meter.Each(x.meter.Threads(), len(cuts)-1+stripes, func(_, job int) {
		var v vector
		if stripe := job - (len(cuts) - 1); stripe < 0 {
			v = x.compositeTerms(cuts[job], cuts[job+1])
		} else if stripe == 0 {
			v = x.primeTerms(sums, constants, stripe, stripes)
		} else {
			v = x.primeTerms(x.newVector(len(sums)), constants, stripe, stripes)
		}
		mu.Lock()
		defer mu.Unlock()
		for c, row := range v {
			for k, value := range row {
				total[c][k] = x.m.Add(total[c][k], value)
			}
		}
	})
	return total, err
}

// carry adds the terms f(p^e)·S(x/p^e) with a large x/p^e, for the prime with this index.
func (x *extension) carry(v vector, index int) {
	p := uint64(x.primes[index])
	for k := uint64(1); k*p <= x.large; k++ {
		for e, power := 1, p; k*power <= x.large; e, power = e+1, power*p {
			for from, to := range x.classes.times[x.classes.of(power)] {
				v[to][k] = x.m.Add(v[to][k], x.m.Mul(x.powers[e][index], v[from][k*power]))
			}
		}
	}
}
