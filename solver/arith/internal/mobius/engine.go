package mobius

import (
	"slices"
	"sort"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// An observer sees the sieve pass over one job's cells. The sums of μ′ that it
// gets start at the job's first cell.
type observer interface {
	segment(s *sieve.Segment)
	// far gets the values at N/j for j from first up, in a job of far quotients.
	far(first uint64, values []farValue)
	// done gets Σ μ′ over the job's cells.
	done(total int64)
}

// An engine holds what the jobs for one N share and only read.
type engine struct {
	Plan
	meter  *work.Meter
	primes *sieve.Sieve
	lists  *[3]list

	lastUnpaired uint64

	// The wanted k, each with x = N/k and v = √x. Past lastUnpaired, v is its rowLimit.
	k      []uint32
	v      []uint64
	xFloat []float64 // x + ½, exact if x < floatLimit
	rank   []int32   // how many wanted k there are up to each k
}

// A worker runs jobs on one thread.
type worker struct {
	*engine
	sieve  *sieve.Sieve
	sums   []int64 // of each wanted k's terms, less M′(v)·C(v) and 1; overflow cancels out
	total  int64   // Σ μ′ over the cells that it has observed
	window *window
	buffer []farValue
}

// pollEvery is how many cheap steps go between two looks at the context.
const pollEvery = 1 << 14

// newEngine prepares for the given jobs. If wanted is not nil, the terms of the other k are left out.
func newEngine(m *work.Meter, p Plan, jobs []Job, wanted func(k uint64) bool) (e *engine, err error) {
	e = &engine{Plan: p, meter: m, primes: sieve.New(p.Sieved), lastUnpaired: p.unpaired()}
	if e.lists, err = newLists(m, e.primes, p.listsFor(jobs)); err != nil {
		return nil, err
	}
	top := e.top()
	e.k, e.v, e.xFloat = make([]uint32, 0, top), make([]uint64, 0, top), make([]float64, 0, top)
	e.rank = make([]int32, top+1)
	for k := uint64(1); k <= top && (k%pollEvery != 0 || m.Add(0)); k++ {
		if wanted == nil || wanted(k) {
			x := e.n.quotient(k)
			v := x.over(p.Step * k)
			if k <= e.lastUnpaired {
				v = x.sqrt()
			}
			e.k, e.v, e.xFloat = append(e.k, uint32(k)), append(e.v, v), append(e.xFloat, x.float()+0.5)
		}
		e.rank[k] = int32(len(e.k))
	}
	return e, m.Err()
}

// each calls do for jobs 0 to n−1 on all threads, and returns the workers that it used.
func (e *engine) each(n int, do func(w *worker, job int)) ([]*worker, error) {
	workers := make([]*worker, e.meter.Threads())
	err := e.meter.Each(len(workers), n, func(thread, i int) {
		if workers[thread] == nil {
			workers[thread] = &worker{engine: e, sieve: e.primes.Fork(), sums: make([]int64, len(e.k))}
		}
		do(workers[thread], i)
	})
	workers = slices.DeleteFunc(workers, func(w *worker) bool { return w == nil })
	for _, w := range workers {
		w.release()
	}
	return workers, err
}

// run returns M′(N/k) for 1 ≤ k ≤ K, and M′(u−1), under a plan with no pairs. It
// shows every cell to one observer, which observe makes for the job.
func run(m *work.Meter, p Plan, observe func(Job) observer) (top []int64, total int64, err error) {
	jobs := p.cut(p.whole(), m.Threads())
	e, err := newEngine(m, p, jobs, nil)
	if err != nil {
		return nil, 0, err
	}
	workers, err := e.each(len(jobs), func(w *worker, i int) {
		var o observer
		if jobs[i].After == 0 {
			o = observe(jobs[i])
		}
		w.run(jobs[i], o)
	})
	if err != nil {
		return nil, 0, err
	}
	top = make([]int64, p.top()+1)
	for _, w := range workers {
		total += w.total
		for i, sum := range w.sums {
			top[i+1] -= sum
		}
	}
	// carry took M′(N/kn) to be M′(u−1) for kn ≤ K. Put the true values in, from the top down.
	for k := p.top(); k >= 1 && e.goOn(k); k-- {
		top[k] += total
		for n := range sieve.Rough(1, p.top()/k) {
			top[k] -= top[k*n] - total
		}
	}
	return top, total, m.Err()
}

// run adds j's share to the sums. o may be nil.
func (w *worker) run(j Job, o observer) {
	far := farPass{worker: w, job: j, observer: o, next: w.above(j.First)}
	total := int64(0)
	for s := range w.sieve.Segments(j.First, j.End) {
		if j.First < w.Near {
			w.addNear(j, s)
			w.addCorners(j, s)
		} else {
			far.add(s)
		}
		w.addUnlisted(j, s)
		cycles := 0.0
		if o != nil {
			o.segment(s)
			if cycles = sieveCost; j.First < w.Near {
				cycles += nearCost
			}
		}
		if !w.meter.Add(cycles * float64(len(s.Cells)*sieve.CellSpan)) {
			return
		}
		total = s.Total
	}
	far.flush()
	w.carry(j, total)
	if j.First == 0 {
		w.addUnsieved(j)
	}
	if o != nil {
		o.done(total)
		w.total += total
	}
}

// rootsBelow returns the indices [lo, hi) of the job's k whose v is below the limit.
func (e *engine) rootsBelow(j Job, limit uint64) (lo, hi int) {
	lo, hi = int(e.rank[j.After]), int(e.rank[j.Last])
	return lo + sort.Search(hi-lo, func(i int) bool { return e.v[lo+i] < limit }), hi
}

// addCorners subtracts M′(v)·C(v) where s holds v. A k with pairs leaves that to addUnsieved.
func (w *worker) addCorners(j Job, s *sieve.Segment) {
	lo, hi := s.Bounds()
	for i, end := w.rootsBelow(j, hi); i < end && w.v[i] >= lo && uint64(w.k[i]) <= w.lastUnpaired; i++ {
		sum, count := s.SumAndCount(w.v[i])
		w.sums[i] -= sum * count
	}
}

// carry adds the job's total to each M′ whose argument lies past its cells, also
// for kn ≤ K. If v lies past them too, that cancels against M′(v)·C(v).
func (w *worker) carry(j Job, total int64) {
	last := w.above(j.End)
	first, end := w.rootsBelow(j, j.End*sieve.CellSpan)
	for i := min(first, int(w.rank[max(j.After, w.lastUnpaired)])); i < end && (i%pollEvery != 0 || w.meter.Add(0)); i++ {
		w.sums[i] += total * sieve.Count(min(w.v[i], last/uint64(w.k[i])))
	}
}

// addUnlisted adds the terms whose n is past the lists, which only the first few
// k have: M′(x/n) where s holds x/n, and μ′(n)·C(x/n) where it holds n.
func (w *worker) addUnlisted(j Job, s *sieve.Segment) {
	listed := w.Listed * sieve.CellSpan
	after, last := w.above(s.First+uint64(len(s.Cells))), w.above(s.First)
	for i := w.rank[j.After]; i < w.rank[j.Last] && w.v[i] >= listed; i++ {
		k, v, sum := uint64(w.k[i]), w.v[i], int64(0)
		if last/k < listed || !w.meter.Add(0) {
			return
		}
		for n := range sieve.Rough(max(listed-1, after/k), min(v, last/k)) {
			sum += s.Sum(w.n.over(k * n))
		}
		for n, mu := range s.Mobius(listed, v+1) {
			sum += mu * sieve.Count(w.n.over(k*n))
		}
		w.sums[i] += sum
	}
	if j.After == 0 && s.First >= w.Listed {
		w.meter.Add(unlistedCost * float64(w.kept(last-after)))
	}
}

// addUnsieved adds what belongs to no cell: the formula's 1, μ′(n)·C(x/n) for
// kn ≤ K, and M′(v)·C(v) for a k with pairs, whose v is listed.
func (w *worker) addUnsieved(j Job) {
	top := w.top()
	for i := w.rank[j.After]; i < w.rank[j.Last] && w.goOn(uint64(i)); i++ {
		k, sum := uint64(w.k[i]), int64(-1)
		if k > w.lastUnpaired {
			v := w.n.quotient(k).sqrt()
			sum -= int64(w.lists[0].rank(v)-w.lists[1].rank(v)) * sieve.Count(v)
		}
		for l := range w.lists[:2] {
			list := &w.lists[l]
			for _, n := range list.values[:list.rank(top/k)] {
				sum += list.mu * w.n.quotient(k*uint64(n)).count()
			}
		}
		w.sums[i] += sum
	}
}

// goOn looks at the context in a loop whose step k costs about K/k.
func (e *engine) goOn(k uint64) bool { return k >= 64 && k%64 != 0 || e.meter.Add(0) }
