package mobius

import (
	"context"
	"math/big"
	"slices"
	"sort"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A Stream computes F(N) = Σ μ(g)·Q(N/g), over the g free of skipped primes, for
// a Q with Steps. It takes O(N^⅔) time and O(N^⅓) memory:
//
//	F(N) = Σ_{g<u} μ′(g)·W(N/g) + Σ_{k≤K} w(k)·(M′(N/k) − M′(u−1)).
//
// It is safe for concurrent use.
type Stream struct {
	weights      func() *weights
	tiny, small  func() []int64
	isMertensSum bool
}

// F is looked up in a table below these.
const tinyLimit, smallLimit = 1 << 10, 1 << 17

// CanSkip reports whether a Stream can skip these primes.
func CanSkip(skip []uint64) bool {
	return !slices.ContainsFunc(skip, func(p uint64) bool { return sieve.Primorial%p != 0 })
}

// NewStream builds nothing until it is asked for a value.
func NewStream(q Steps, skip []uint64) *Stream {
	return &Stream{
		weights:      sync.OnceValue(func() *weights { return newWeights(q, skip) }),
		tiny:         sync.OnceValue(func() []int64 { return tabulate(q, skip, tinyLimit) }),
		small:        sync.OnceValue(func() []int64 { return tabulate(q, skip, smallLimit) }),
		isMertensSum: len(q.Value) == 0 && len(q.Early) == 1,
	}
}

// Mertens is the stream of Σ μ(g).
var Mertens = NewStream(Steps{Early: []int64{1}}, nil)

// tabulate returns F(n) for n < size, by inverting q one prime at a time.
func tabulate(q Steps, skip []uint64, size uint64) []int64 {
	f := make([]int64, size)
	for k := uint64(1); k < size; k++ {
		f[k] = q.At(k)
	}
	for p := range sieve.Primes(size - 1) {
		if !slices.Contains(skip, p) {
			for k := (size - 1) / p; k >= 1; k-- {
				f[k*p] -= f[k]
			}
		}
	}
	for k := uint64(1); k < size; k++ {
		f[k] += f[k-1]
	}
	return f
}

// table returns F from 0 to n at least, for n < smallLimit.
func (s *Stream) table(n uint64) []int64 {
	if n < tinyLimit {
		return s.tiny()
	}
	return s.small()
}

// At returns F(n), and reports its progress under the label.
func (s *Stream) At(ctx context.Context, label string, n uint64) (*big.Int, error) {
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case n < smallLimit:
		return big.NewInt(s.table(n)[n]), nil
	}
	density := 1.0
	if s.isMertensSum {
		density = squarefreeShare
	}
	p := newPlan(n, density)
	m := work.NewMeter(ctx, label, p.cost(p.sieved))
	defer m.Close()
	return s.follow(m, p)
}

const squarefreeShare = 0.608

func (s *Stream) follow(m *work.Meter, p plan) (*big.Int, error) {
	var wanted func(k uint64) bool
	if s.isMertensSum { // w∗μ′ is μ
		wanted = squarefreeTest(p.top())
	}
	w := s.weights()
	var (
		mu    sync.Mutex
		parts []*streamPart
	)
	top, total, err := run(m, p, wanted, func(j job) observer {
		mu.Lock()
		defer mu.Unlock()
		parts = append(parts, &streamPart{p, j, weighted{weights: w}})
		return parts[len(parts)-1]
	})
	if err != nil {
		return nil, err
	}
	last := weighted{weights: w}
	for _, spike := range w.spikes {
		if spike.j <= p.top() {
			last.plain = last.plain.PlusProduct(spike.weight, top[spike.j]-total)
		}
	}
	var values [256]farValue
	for k := 1; k < len(top) && w.period > 0; k += len(values) {
		run := values[:min(len(values), len(top)-k)]
		for i := range run {
			run[i].sum = top[k+i] - total
		}
		last.addRun(uint64(k), run)
	}
	sum := last.big()
	for _, part := range parts {
		sum.Add(sum, part.sum.big())
	}
	return sum, nil
}

func squarefreeTest(limit uint64) func(k uint64) bool {
	hasSquare := make([]bool, limit+1)
	for d := uint64(2); d*d <= limit; d++ {
		for k := d * d; k <= limit; k += d * d {
			hasSquare[k] = true
		}
	}
	return func(k uint64) bool { return !hasSquare[k] }
}

// A streamPart sums μ′(g)·W(N/g) over one job's cells: directly if they are
// near, and else as Σ w(j)·M′(N/j).
type streamPart struct {
	plan plan
	job  job
	sum  weighted
}

func (p *streamPart) segment(s *sieve.Segment) {
	n := p.plan.n
	if p.job.first < p.plan.near && p.sum.period > 0 {
		p.sum.addCells(n, s)
	}
	after, last := p.plan.above(s.First+uint64(len(s.Cells))), p.plan.above(s.First)
	for _, spike := range p.sum.spikes[p.spikesUpTo(after):p.spikesUpTo(last)] {
		p.sum.plain = p.sum.plain.PlusProduct(spike.weight, s.Sum(n/spike.j))
	}
}

func (p *streamPart) spikesUpTo(j uint64) int {
	return sort.Search(len(p.sum.spikes), func(i int) bool { return p.sum.spikes[i].j > j })
}

func (p *streamPart) far(first uint64, values []farValue) {
	if p.sum.period > 0 {
		p.sum.addRun(first, values)
	}
}

func (p *streamPart) done(total int64) {
	last := p.plan.above(p.job.end)
	if p.job.first >= p.plan.near && p.sum.period > 0 {
		p.sum.addPrefix(last, total)
	}
	for _, spike := range p.sum.spikes[:p.spikesUpTo(last)] {
		p.sum.plain = p.sum.plain.PlusProduct(spike.weight, total)
	}
}
