package mobius

import (
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// For one n and y = N/n, the terms are Σ f(k)·T(y/k), where T is the running sum
// of t(g) = μ′(g) + μ′(n) over rough g. Once k is large, T seldom changes from
// one k to the next: t(g) is 0 where the signs differ, which leaves about one g
// in ten. So the terms whose quotient is under Step·k are summed by parts,
//
//	Σ_{a<k≤b} f(k)·T(y/k) = T(y/b)·G(b) + Σ_{y/b<g≤y/(a+1)} t(g)·G(y/g),
//
// with G(k) = F(k) − F(a), at one lookup for each pair (n, g). That saves a third
// of the lookups, and makes a large K cheap, which more than halves the sieve.

// A block tabulates F for a short range of k, which fits the second-level cache and is read in
// order. A shorter one would bring the lists from memory anew for each n.
type block struct {
	origin  uint64            // the k before the first
	entries [blockSlots]int64 // F(k) − F(origin), at k − origin
}

const blockSlots = 1 << 14

// unpaired is the last k that has no such terms: its least quotient, √(N/k), is Step·k or more.
func (p Plan) unpaired() uint64 {
	if p.Step == 0 {
		return p.top()
	}
	k := p.n.quotient(p.Step * p.Step).cbrt()
	for p.rowLimit(k+1) >= p.Step*(k+1) {
		k++
	}
	return min(k, p.top())
}

// rowLimit is the last n whose term for k does not go by pairs.
func (p Plan) rowLimit(k uint64) uint64 { return p.n.over(p.Step * k * k) }

// isInRows reports whether the term for k and y = N/n does not go by pairs.
func (p Plan) isInRows(y size, k uint64) bool { return y.hi > 0 || p.Step*k*k <= y.lo }

// lastInRows is the last k for which that is so.
func (p Plan) lastInRows(y size) uint64 { return y.quotient(p.Step).sqrt() }

// addPairs returns sum less f(k) times the job's terms that go by pairs.
func (e *engine) addPairs(sum wide.Sum, j Job, f []int64) wide.Sum {
	b := new(block)
	for b.origin = max(j.After, e.lastUnpaired); b.origin < j.Last; b.origin += blockSlots - 1 {
		last := min(b.origin+blockSlots-1, j.Last)
		for i, step := range f[b.origin+1 : last+1] {
			b.entries[i+1] = b.entries[i] + step
		}
		least, most := e.rowLimit(last), e.n.quotient(b.origin+1).sqrt()
		cost := pairCost + float64(last)/float64(pairGrowth*max(1, e.lastUnpaired))
		for l := range e.lists {
			list, lookups := &e.lists[l], 0
			for i, n := range list.values[list.rank(min(least, most)):list.rank(most)] {
				share, count := e.pairsOf(uint64(n), list.mu, b, last)
				sum, lookups = sum.Add(share), lookups+count
				if i%1024 == 0 {
					if !e.meter.Add(cost * float64(lookups)) {
						return sum
					}
					lookups = 0
				}
			}
			e.meter.Add(cost * float64(lookups))
		}
	}
	return sum
}

// pairsOf is −Σ f(k)·T(y/k) for one n, over the block's k up to last that go by pairs.
func (e *engine) pairsOf(n uint64, mu int64, b *block, last uint64) (sum wide.Sum, lookups int) {
	y := e.n.quotient(n)
	after, last := b.origin, min(last, y.over(n))
	if e.isInRows(y, after+1) {
		after = e.lastInRows(y)
	}
	if after >= last {
		return sum, 0
	}
	least, most, before := y.over(last), y.over(after+1), b.at(int64(after))
	for l := range e.lists {
		list := &e.lists[l]
		t := list.mu + mu
		if t == 0 {
			continue
		}
		lo, hi := list.rank(least), list.rank(most)
		sum = sum.PlusProduct(-t*int64(lo), b.at(int64(last))).PlusProduct(t*int64(hi), before)
		if lookups += hi - lo; y.hi > 0 || y.lo >= floatLimit {
			sum = sum.PlusProduct(-t, b.sumWideRow(y, list.values[lo:hi], list.inverse[lo:hi]))
		} else if lo < hi {
			sum = sum.PlusProduct(-t, b.sumRow(float64(int64(y.lo))+0.5, list.inverse[lo:hi]))
		}
	}
	return sum, lookups
}

// sumRowGo is the sum of the entries at y·r for each r in inverse, under the bounds of a window's.
func (b *block) sumRowGo(y float64, inverse []float64) (sum int64) {
	for _, r := range inverse {
		sum += b.at(int64(r * y))
	}
	return sum
}

func (b *block) at(k int64) int64 { return b.entries[(uint64(k)-b.origin)%blockSlots] }

// sumWideRow is sumRow for any y.
func (b *block) sumWideRow(y size, values []uint32, inverse []float64) (sum int64) {
	estimate := y.float()
	for i, r := range inverse[:len(values)] {
		sum += b.at(corrected(int64(estimate*r), y.lo, values[i]))
	}
	return sum
}
