package mobius

import (
	"math"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/pages"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// Quotients numbers the values of N/j from 1 to Len in rising order. Index 0 is 0.
type Quotients struct {
	N    uint64
	Root uint64 // each y ≤ Root is a quotient, with index y
	Len  uint64 // N/j, if above Root, has index Len + 1 − j
}

// NewQuotients returns the quotients of n.
func NewQuotients(n uint64) Quotients {
	root := wide.Sqrt(n)
	return Quotients{n, root, root + n/(root+1)}
}

// Value is the quotient with index i. N/Value(i) has index Len + 1 − i.
func (q Quotients) Value(i uint64) uint64 {
	if i <= q.Root {
		return i
	}
	return q.N / (q.Len + 1 - i)
}

// Index is the index of N/j.
func (q Quotients) Index(j uint64) uint64 {
	if j <= q.Len-q.Root {
		return q.Len + 1 - j
	}
	return q.N / j
}

// A Table holds Σ μ(g), over the g free of skipped primes, up to each quotient
// of N. It takes 12·√N bytes, and N must be below 2^62.
type Table struct {
	Quotients
	small []int32 // by quotient, to Root
	large []int64 // by j
}

// At is the sum up to the quotient with index i.
func (t *Table) At(i uint64) int64 {
	if i <= t.Root {
		return int64(t.small[i])
	}
	return t.large[t.Len+1-i]
}

// Small is the sums up to 0, 1, … and Root. It must not be changed.
func (t *Table) Small() []int32 { return t.small }

// passCost is the cycles, for each quotient, of putting a prime in or out.
const passCost = 5

// TableCost estimates the cycles of NewTable.
func TableCost(n uint64, skip []uint64) float64 {
	if n < smallLimit {
		return 0
	}
	p := fullPlan(n)
	return p.totalCost() + passCost*2*math.Sqrt(float64(n))*float64(len(sieve.WheelPrimes)+len(skip))
}

// NewTable takes O(N^⅔) time, and O(√N) more for each prime in skip, which must
// be distinct.
func NewTable(m *work.Meter, n uint64, skip []uint64) (*Table, error) {
	if n >= smallLimit {
		return followTable(m, fullPlan(n), skip)
	}
	t, mertens := emptyTable(n), Mertens.table(n)
	for y := range t.small {
		t.small[y] = int32(mertens[y])
	}
	for j := 1; j < len(t.large); j++ {
		t.large[j] = mertens[n/uint64(j)]
	}
	for _, p := range skip {
		t.exclude(m, p)
	}
	return t, m.Err()
}

func emptyTable(n uint64) *Table {
	q := NewQuotients(n)
	return &Table{q, pages.Make[int32](q.Root + 1), pages.Make[int64](q.Len - q.Root + 1)}
}

func followTable(m *work.Meter, p Plan, skip []uint64) (*Table, error) {
	t := emptyTable(p.n.lo)
	var (
		mu    sync.Mutex
		parts []*tablePart
	)
	top, _, err := run(m, p, func(j Job) observer {
		mu.Lock()
		defer mu.Unlock()
		parts = append(parts, &tablePart{Table: t, plan: p, job: j})
		return parts[len(parts)-1]
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(parts, func(a, b *tablePart) int { return int(a.job.First) - int(b.job.First) })
	before := int64(0)
	for _, part := range parts {
		for first := part.job.First; first < part.job.End && m.Add(0); first += pollEvery {
			small, large, _ := part.within(first, min(first+pollEvery, part.job.End))
			for i := range small {
				small[i] += int32(before)
			}
			for i := range large {
				large[i] += before
			}
		}
		before += part.total
	}
	copy(t.large, top)
	for _, p := range sieve.WheelPrimes {
		if !slices.Contains(skip, p) {
			t.include(m, p)
		}
	}
	for _, p := range skip {
		if sieve.Primorial%p != 0 {
			t.exclude(m, p)
		}
	}
	return t, m.Err()
}

// include lets in the multiples of p: M(y) −= M(y/p), from the top down.
func (t *Table) include(m *work.Meter, p uint64) {
	for j := uint64(1); j < uint64(len(t.large)) && poll(m, j); j++ {
		t.large[j] -= t.At(t.Index(j * p))
	}
	for y := t.Root; y >= p && poll(m, y); y-- {
		t.small[y] -= t.small[uint32(y)/uint32(p)]
	}
}

// exclude undoes include.
func (t *Table) exclude(m *work.Meter, p uint64) {
	for y := p; y <= t.Root && poll(m, y); y++ {
		t.small[y] += t.small[uint32(y)/uint32(p)]
	}
	for j := min(uint64(len(t.large))-1, t.N/p); j >= 1 && poll(m, j); j-- {
		t.large[j] += t.At(t.Index(j * p))
	}
}

func poll(m *work.Meter, step uint64) bool {
	return step%pollEvery != 0 || m.Add(passCost*pollEvery)
}

// A tablePart fills in the quotients in one job's cells, less the sum before them.
type tablePart struct {
	*Table
	plan  Plan
	job   Job
	total int64
}

// within returns the table's entries whose quotients are in the cells [first, end), and the j of large[0].
func (p *tablePart) within(first, end uint64) (small []int32, large []int64, j uint64) {
	clamp := func(cell uint64) uint64 { return min(cell*sieve.CellSpan, p.Root+1) }
	after := func(cell uint64) uint64 { return min(p.plan.above(cell), p.Len-p.Root) + 1 }
	return p.small[clamp(first):clamp(end)], p.large[after(end):after(first)], after(end)
}

func (p *tablePart) segment(s *sieve.Segment) {
	if p.job.First >= p.plan.Near {
		return
	}
	small, large, j := p.within(s.First, s.First+uint64(len(s.Cells)))
	for i := range small {
		small[i] = int32(s.Sum(s.First*sieve.CellSpan + uint64(i)))
	}
	for i := range large {
		large[i] = s.Sum(p.N / (j + uint64(i)))
	}
}

func (p *tablePart) far(first uint64, values []farValue) {
	for i, v := range values {
		p.large[first+uint64(i)] = v.sum
	}
}

func (p *tablePart) done(total int64) { p.total = total }
