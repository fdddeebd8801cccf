package mobius

import (
	"context"
	"math/big"
	"slices"
	"sort"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/pages"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A Stream computes F(N) = Σ μ(g)·Q(N/g), over the g free of skipped primes, for
// a Q with Steps. It takes O(N^⅔) time and O(N^⅓) memory:
//
//	F(N) = Σ_{g<u} μ′(g)·W(N/g) + Σ_{k≤K} w(k)·(M′(N/k) − M′(u−1)).
//
// Substituting the large quotients back is linear, and turns w into w∗μ′, which is
// f(k) = F(k) − F(k−1). So the second sum is −Σ f(k)·(the terms of k), and the
// value of each job is one integer.
//
// It is safe for concurrent use.
type Stream struct {
	q           Steps
	skip        []uint64
	wanted      uint64 // the percentage of k with f(k) ≠ 0, roughly
	weights     func() *weights
	tiny, small func() []int64
}

// F is looked up in a table below these.
const tinyLimit, smallLimit = 1 << 10, 1 << 17

// CanSkip reports whether a Stream can skip these primes.
func CanSkip(skip []uint64) bool {
	return !slices.ContainsFunc(skip, func(p uint64) bool { return sieve.Primorial%p != 0 })
}

// NewStream builds nothing until it is asked for a value.
func NewStream(q Steps, skip []uint64) *Stream {
	wanted := uint64(100)
	if len(q.Value) == 0 && len(q.Early) == 1 { // f is a multiple of μ
		wanted = 61
	}
	return &Stream{
		q: q, skip: skip, wanted: wanted,
		weights: sync.OnceValue(func() *weights { return newWeights(q, skip) }),
		tiny:    sync.OnceValue(func() []int64 { return tabulate(q, skip, tinyLimit) }),
		small:   sync.OnceValue(func() []int64 { return tabulate(q, skip, smallLimit) }),
	}
}

// Mertens is the stream of Σ μ(g).
var Mertens = NewStream(Steps{Early: []int64{1}}, nil)

// Totients is the stream of Σ φ(g): q(k) = k fractions in (0, 1] have denominator k.
var Totients = NewStream(Steps{Value: []int64{1}, Slope: []int64{1}}, nil)

// invert returns f(k) for k < size, by inverting q one prime at a time. It stops short at an error.
func invert(q Steps, skip []uint64, size uint64, err func() error) []int64 {
	f := pages.Make[int64](size)
	q.fill(f[1:], err)
	for p := range sieve.Primes(size - 1) {
		if p < pollEvery && err() != nil {
			break
		} else if !slices.Contains(skip, p) {
			for k := (size - 1) / p; k >= 1; k-- {
				f[k*p] -= f[k]
			}
		}
	}
	return f
}

// tabulate returns F(n) for n < size.
func tabulate(q Steps, skip []uint64, size uint64) []int64 {
	f := invert(q, skip, size, func() error { return nil })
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
	p := newPlan(size{0, n}, s.wanted, 0)
	return s.Finish(ctx, label, p, State{new(big.Int), p.whole()}, nil)
}

// AtBig is At for 0 ≤ n ≤ MaxN.
func (s *Stream) AtBig(ctx context.Context, label string, n *big.Int) (*big.Int, error) {
	if n.IsUint64() {
		return s.At(ctx, label, n.Uint64())
	}
	p := s.Plan(n, 0)
	return s.Finish(ctx, label, p, State{new(big.Int), p.whole()}, nil)
}

// Plan returns a variant of the plan for 0 ≤ n ≤ MaxN.
func (s *Stream) Plan(n *big.Int, variant int) Plan {
	return newPlan(sizeOf(n), s.wanted, uint64(variant))
}

// A State is a sum under way: a number, to which the values of some jobs are yet to be added.
type State struct {
	Sum  *big.Int `json:"sum"`
	Left []Job    `json:"left,omitempty"`
}

// Finish returns the sum that the state leads to. If reached is not nil, it gets
// each new state, from one thread at a time.
func (s *Stream) Finish(ctx context.Context, label string, p Plan, from State, reached func(State)) (*big.Int, error) {
	m := work.NewMeter(ctx, label, float64(p.Cost(from.Left...)))
	defer m.Close()
	return s.finish(m, p, State{from.Sum, p.cut(from.Left, m.Threads())}, reached)
}

func (s *Stream) finish(m *work.Meter, p Plan, state State, reached func(State)) (*big.Int, error) {
	jobs, x := state.Left, p.extent(state.Left)
	f := invert(s.q, s.skip, x.last+1, m.Err)
	e, err := newEngine(m, p, x, func(k uint64) bool { return f[k] != 0 })
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	_, err = e.each(len(jobs), func(w *worker, i int) {
		value := s.value(w, p.trimmed(jobs[i]), f)
		mu.Lock()
		defer mu.Unlock()
		if m.Err() != nil { // the job may have stopped short
			return
		}
		state.Sum = value.Add(value, state.Sum)
		if reached != nil {
			state.Left = slices.DeleteFunc(slices.Clone(state.Left), func(j Job) bool { return j == jobs[i] })
			reached(state)
		}
	})
	if err != nil {
		return nil, err
	}
	return state.Sum, nil
}

// value is the job's share of F(N). It leaves the worker's sums at 0.
func (s *Stream) value(w *worker, j Job, f []int64) *big.Int {
	part := &streamPart{w.Plan, j, weighted{weights: s.weights()}}
	if j.After == 0 {
		w.run(j, part)
	} else {
		w.run(j, nil)
	}
	sum := part.sum.plain
	for i := w.rank[j.After]; i < w.rank[j.Last]; i++ {
		sum, w.sums[i] = sum.PlusProduct(-f[w.k[i]], w.sums[i]), 0
	}
	if j.First == 0 {
		sum = w.addPairs(sum, j, f)
	}
	part.sum.plain = sum
	return part.sum.big()
}

// A streamPart sums μ′(g)·W(N/g) over one job's cells: directly if they are
// near, and else as Σ w(j)·M′(N/j).
type streamPart struct {
	plan Plan
	job  Job
	sum  weighted
}

func (p *streamPart) segment(s *sieve.Segment) {
	n := p.plan.n
	if p.job.First < p.plan.Near && p.sum.period > 0 {
		p.sum.addCells(n, s)
	}
	after, last := p.plan.above(s.First+uint64(len(s.Cells))), p.plan.above(s.First)
	for _, spike := range p.sum.spikes[p.spikesUpTo(after):p.spikesUpTo(last)] {
		p.sum.plain = p.sum.plain.PlusProduct(spike.weight, s.Sum(n.over(spike.j)))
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
	top, last := p.plan.top(), p.plan.above(p.job.End)
	if p.sum.period > 0 {
		p.sum.addPrefix(size{0, top}, -total)
		if p.job.First >= p.plan.Near {
			p.sum.addPrefix(size{0, last}, total)
		}
	}
	for _, spike := range p.sum.spikes[p.spikesUpTo(top):p.spikesUpTo(last)] {
		p.sum.plain = p.sum.plain.PlusProduct(spike.weight, total)
	}
}
