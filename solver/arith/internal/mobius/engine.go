package mobius

import (
	"math"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/pages"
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

	lastK, lastUnpaired uint64
	termSlope           float64 // what a term costs more, for each unit of its quotient

	// The wanted k within the extent, each with x = N/k.
	k      []uint32
	xFloat []float64 // x + ½, exact if x < floatLimit
	xWide  []uint64  // x modulo 2^64, for the first k, where it is not
	v      []uint64  // √x, for the k up to lastUnpaired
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

// newEngine builds its tables to the given extent. If wanted is not nil, the terms of the other k are left out.
func newEngine(m *work.Meter, p Plan, reach extent, wanted func(k uint64) bool) (e *engine, err error) {
	e = &engine{Plan: p, meter: m, primes: sieve.New(p.Sieved), lastK: p.top(), lastUnpaired: p.unpaired()}
	e.termSlope = math.Sqrt(float64(e.lastUnpaired)/(p.n.float()+1)) / float64(p.termGrowth())
	if e.lists, err = newLists(m, e.primes, reach); err != nil {
		return nil, err
	}
	count := reach.last - min(reach.after, reach.last)
	e.k, e.rank = pages.Make[uint32](count)[:0], pages.Make[int32](reach.last+1)
	if reach.near {
		e.xFloat = pages.Make[float64](count)[:0]
	}
	e.v = make([]uint64, 0, min(count, e.lastUnpaired))
	for k := reach.after + 1; k <= reach.last && (k%pollEvery != 0 || m.Add(0)); k++ {
		if wanted == nil || wanted(k) {
			e.k = append(e.k, uint32(k))
			if k <= e.lastUnpaired {
				e.v = append(e.v, e.n.quotient(k).sqrt())
			}
			if reach.near {
				x := e.n.quotient(k)
				if e.xFloat = append(e.xFloat, x.float()+0.5); x.hi > 0 || x.lo >= floatLimit {
					e.xWide = append(e.xWide, x.lo)
				}
			}
		}
		e.rank[k] = int32(len(e.k))
	}
	return e, m.Err()
}

// rowEnd is the last n whose term for the i-th wanted k does not go by pairs.
func (e *engine) rowEnd(i int) uint64 {
	if i < len(e.v) {
		return e.v[i]
	}
	return e.rowLimit(uint64(e.k[i]))
}

// each calls do for jobs 0 to n−1 on all threads, and returns the workers that it used.
func (e *engine) each(n int, do func(w *worker, job int)) ([]*worker, error) {
	workers := make([]*worker, e.meter.Threads())
	err := e.meter.Each(len(workers), n, func(thread, i int) {
		if workers[thread] == nil {
			workers[thread] = &worker{engine: e, sieve: e.primes.Fork(), sums: pages.Make[int64](len(e.k))}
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
	e, err := newEngine(m, p, p.extent(jobs), nil)
	if err != nil {
		return nil, 0, err
	}
	workers, err := e.each(len(jobs), func(w *worker, i int) {
		var o observer
		if jobs[i].After == 0 {
			o = observe(jobs[i])
		}
		w.run(p.trimmed(jobs[i]), o)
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
	// The terms with kn ≤ K are other large quotients. Put them in, from the top down.
	for k := p.top(); k >= 1 && e.goOn(k); k-- {
		for n := range sieve.Rough(1, p.top()/k) {
			top[k] -= top[k*n]
		}
	}
	return top, total, m.Err()
}

// run adds j's share to the sums, for a j that is trimmed. o may be nil.
func (w *worker) run(j Job, o observer) {
	far := farPass{worker: w, job: j, observer: o, next: w.above(j.First)}
	total := int64(0)
	for s := range w.sieve.Segments(j.First, j.End) {
		if j.First < w.Near {
			w.addNear(j, s)
		} else {
			far.add(s)
		}
		w.addCorners(j, s)
		w.addUnlisted(j, s)
		cycles := int64(0)
		if o != nil {
			o.segment(s)
			cycles = w.passCycles(s.First+uint64(len(s.Cells))) - w.passCycles(s.First)
		}
		if !w.meter.Add(float64(cycles)) {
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

// corner returns the quotient c at which the rows of the i-th wanted k end, and
// how many times M′(c) is taken from them. That is the formula's M′(v)·C(v). With
// pairs it is once for each term of the rows, and addUnsieved gives it back.
// Either way the cells before c then hardly matter to k.
func (e *engine) corner(i int) (c uint64, times int64) {
	k, v := uint64(e.k[i]), e.rowEnd(i)
	if k <= e.lastUnpaired {
		return v, sieve.Count(v)
	}
	return e.Step * k, sieve.Count(v) - e.substituted(k)
}

// substituted is the number of k's terms with kn ≤ K, which belong to no job.
func (e *engine) substituted(k uint64) int64 {
	if leastRough*k > e.lastK {
		return 1
	}
	return sieve.Count(e.lastK / k)
}

// addCorners takes away the corners that s holds. They fall as k rises, until pairs begin.
func (w *worker) addCorners(j Job, s *sieve.Segment) {
	lo, hi := s.Bounds()
	index := func(k uint64) int { return int(w.rank[min(max(k, j.After), j.Last)]) }
	take := func(after, last uint64) {
		for i, end := index(after), index(last); i < end; i++ {
			c, times := w.corner(i)
			w.sums[i] -= s.Sum(c) * times
		}
	}
	lastWithRoot := func(v uint64) uint64 { return min(w.n.quotient(max(1, v)).over(v), w.lastUnpaired) }
	take(lastWithRoot(hi), lastWithRoot(lo))
	if w.Step > 0 {
		take(max((max(lo, 1)-1)/w.Step, w.lastUnpaired), (hi-1)/w.Step)
	}
}

// carry adds the job's total to each M′ whose argument lies past its cells.
func (w *worker) carry(j Job, total int64) {
	end, last := j.End*sieve.CellSpan, w.above(j.End)
	for i := int(w.rank[j.After]); i < int(w.rank[j.Last]) && (i%pollEvery != 0 || w.meter.Add(0)); i++ {
		k := uint64(w.k[i])
		count := sieve.Count(min(w.rowEnd(i), last/k)) - w.substituted(k)
		if k <= w.lastUnpaired || w.Step*k >= end {
			if c, times := w.corner(i); c >= end {
				count -= times
			}
		}
		w.sums[i] += total * count
	}
}

// addUnlisted adds the terms whose n is past the lists, which only the first few
// k have: M′(x/n) where s holds x/n, and μ′(n)·C(x/n) where it holds n.
func (w *worker) addUnlisted(j Job, s *sieve.Segment) {
	listed := w.Listed * sieve.CellSpan
	after, last := w.above(s.First+uint64(len(s.Cells))), w.above(s.First)
	for i := int(w.rank[j.After]); i < int(w.rank[j.Last]) && w.rowEnd(i) >= listed; i++ {
		k, v, sum := uint64(w.k[i]), w.rowEnd(i), int64(0)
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
}

// addUnsieved adds what belongs to no cell: the formula's 1, μ′(n)·C(x/n) for
// kn ≤ K, and for a k with pairs M′(v)·C(v) and its corner, which are listed.
func (w *worker) addUnsieved(j Job) {
	for i := w.rank[j.After]; i < w.rank[j.Last] && w.goOn(uint64(i)); i++ {
		k, sum := uint64(w.k[i]), int64(-1)
		if k > w.lastUnpaired {
			v := w.n.quotient(k).sqrt()
			c, times := w.corner(int(i))
			sum += w.listedSum(c)*times - w.listedSum(v)*sieve.Count(v)
		}
		for l := range w.lists[:2] {
			list := &w.lists[l]
			for _, n := range list.values[:list.rank(w.lastK/k)] {
				sum += list.mu * w.n.quotient(k*uint64(n)).count()
			}
		}
		w.sums[i] += sum
	}
}

// listedSum is M′(n) for an n in the lists.
func (e *engine) listedSum(n uint64) int64 { return int64(e.lists[0].rank(n) - e.lists[1].rank(n)) }

// goOn looks at the context in a loop whose step k costs about K/k.
func (e *engine) goOn(k uint64) bool { return k >= 64 && k%64 != 0 || e.meter.Add(0) }
