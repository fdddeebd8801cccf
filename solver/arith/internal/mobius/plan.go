package mobius

import (
	"math"
	"slices"
	"sort"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// Estimated cycles, which balance the jobs and drive the progress reports.
const (
	sieveCost = 0.7 // for each integer sieved
	nearCost  = 6   // more, for each near integer
	farCost   = 30  // for each far value of kn
	termCost  = 1.6
)

// A plan divides the work for one N. Limits are in the sieve's cells.
type plan struct {
	n       uint64
	listed  uint64  // the lists hold n below this
	near    uint64  // quotients below this are near
	sieved  uint64  // u
	density float64 // the share of the k that are wanted
}

// newPlan returns the fastest plan for n, when the given share of the k is wanted.
func newPlan(n uint64, density float64) plan {
	// The factors are measured. The time hardly changes within 30% of them.
	u := 0.55 * math.Pow(density*float64(n), 2.0/3)
	root := math.Sqrt(float64(n))
	return makePlan(n, min(root/2, 128*math.Sqrt(u)), 1.8*root, u, density)
}

// makePlan rounds limits to cells and raises them to what the formulas need:
// √N < near ≤ sieved, and K < listed.
func makePlan(n uint64, listed, near, sieved, density float64) plan {
	cells := func(limit float64) uint64 { return uint64(limit)/sieve.CellSpan + 1 }
	p := plan{n: n, density: density}
	p.near = max(cells(near), wide.Sqrt(n)/sieve.CellSpan+1)
	p.sieved = max(cells(sieved), p.near)
	p.listed = min(max(cells(listed), p.top()/sieve.CellSpan+1), p.sieved)
	return p
}

// top is K.
func (p plan) top() uint64 { return p.above(p.sieved) }

// above is the last j whose quotient N/j is in the given cell or later.
func (p plan) above(cell uint64) uint64 {
	if cell == 0 {
		return p.n
	}
	return p.n / (cell * sieve.CellSpan)
}

// cost estimates the cycles spent on the quotients before the given cell.
func (p plan) cost(cell uint64) float64 {
	n, q := float64(p.n), float64(cell*sieve.CellSpan)
	near, least := float64(p.near*sieve.CellSpan), math.Sqrt(float64(p.sieved*sieve.CellSpan))
	cycles := sieveCost*q + nearCost*min(q, near)
	if q > near {
		cycles += farCost * (n/near - n/q)
	}
	if t := q / least; t > 1 {
		terms := 2 * sieve.Density * p.density * n / least
		cycles += termCost * terms * (1 - (1+math.Log(t))/t)
	}
	return cycles
}

// A job takes the terms with quotients in the cells [first, end), for k in
// (after, last]. Of the jobs that share those cells, one has after = 0.
type job struct {
	first, end  uint64
	after, last uint64
}

// jobs cuts the work for the given number of threads, in the order to run it.
// Each cut in the quotients costs O(K), so those are few. The terms crowd into
// the first cells, where cuts in k are free: these small jobs even out the end.
func (p plan) jobs(threads int) []job {
	const longest = 1 << 36 // cycles
	total := p.cost(p.sieved)
	share := min(total/float64(8*threads), longest)
	var jobs []job
	for first := uint64(0); first < p.sieved; {
		end, unit := p.sieved, uint64(1)
		if first < p.near {
			end, unit = p.near, windowCells
		}
		reach := p.cost(first) + max(share, 1e7)
		units := sort.Search(int((end-first)/unit), func(i int) bool { return p.cost(first+uint64(i+1)*unit) >= reach })
		end = min(end, first+uint64(units+1)*unit)

		parts := uint64(1)
		if cycles := p.cost(end) - p.cost(first); threads > 1 && first < p.near {
			parts = max(1, uint64(cycles/share))
			if first == 0 {
				parts *= 4
			}
		}
		for i := range parts { // the terms up to k number about √k
			after, last := p.top()*i*i/(parts*parts), p.top()*(i+1)*(i+1)/(parts*parts)
			if i+1 < parts && last == after {
				continue
			}
			jobs = append(jobs, job{first, end, after, last})
		}
		first = end
	}
	slices.Reverse(jobs)
	return jobs
}
