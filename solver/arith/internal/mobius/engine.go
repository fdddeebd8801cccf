package mobius

import (
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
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
	plan
	meter *work.Meter
	lists *[3]list

	// The wanted k, each with x = N/k and v = √x.
	k      []uint32
	v      []uint32
	x      []uint64
	xFloat []float64 // x + ½, of use if x < floatLimit
	rank   []int32   // how many wanted k there are up to each k
}

// A worker runs jobs on one thread.
type worker struct {
	*engine
	sieve  *sieve.Sieve
	sums   []int64 // of each wanted k's terms, less M′(v)·C(v); overflow cancels out
	total  int64   // Σ μ′ over the cells that it has observed
	window *window
	buffer []farValue
}

// run returns M′(N/k) for 1 ≤ k ≤ K, and M′(u−1). It shows every cell to one
// observer, which observe makes for the job.
//
// If wanted is not nil, the terms of the other k are left out. The results are
// then right only in sums Σ w(k)·M′(N/k) for which w∗μ′ is 0 at those k.
func run(m *work.Meter, p plan, wanted func(k uint64) bool, observe func(job) observer) (top []int64, total int64, err error) {
	e := &engine{plan: p, meter: m}
	s := sieve.New(p.sieved)
	if e.lists, err = newLists(m, s, p.listed); err != nil {
		return nil, 0, err
	}
	if err := e.choose(wanted); err != nil {
		return nil, 0, err
	}
	workers := make([]*worker, m.Threads())
	jobs := p.jobs(len(workers))
	err = m.Each(len(workers), len(jobs), func(thread, i int) {
		if workers[thread] == nil {
			workers[thread] = &worker{engine: e, sieve: s.Fork(), sums: make([]int64, len(e.k))}
		}
		var o observer
		if jobs[i].after == 0 {
			o = observe(jobs[i])
		}
		workers[thread].run(jobs[i], o)
	})
	if err != nil {
		return nil, 0, err
	}
	workers = slices.DeleteFunc(workers, func(w *worker) bool { return w == nil })
	sums := workers[0].sums
	for i, w := range workers {
		total += w.total
		w.release()
		if i > 0 {
			for j, sum := range w.sums {
				sums[j] += sum
			}
		}
	}
	top, err = e.solve(sums, total)
	return top, total, err
}

// pollEvery is how many cheap steps go between two looks at the context.
const pollEvery = 1 << 14

func (e *engine) choose(wanted func(k uint64) bool) error {
	top := e.top()
	e.k, e.v = make([]uint32, 0, top), make([]uint32, 0, top)
	e.x, e.xFloat = make([]uint64, 0, top), make([]float64, 0, top)
	e.rank = make([]int32, top+1)
	for k := uint64(1); k <= top; k++ {
		if wanted == nil || wanted(k) {
			x := e.n / k
			e.k, e.v = append(e.k, uint32(k)), append(e.v, uint32(wide.Sqrt(x)))
			e.x, e.xFloat = append(e.x, x), append(e.xFloat, float64(x)+0.5)
		}
		e.rank[k] = int32(len(e.k))
		if k%pollEvery == 0 && !e.meter.Add(0) {
			break
		}
	}
	return e.meter.Err()
}

// run adds j's share to the sums. o may be nil.
func (w *worker) run(j job, o observer) {
	far := farPass{worker: w, job: j, observer: o, next: w.above(j.first)}
	total := int64(0)
	for s := range w.sieve.Segments(j.first, j.end) {
		if j.first < w.near {
			w.addNear(j, s)
		} else {
			far.add(s)
		}
		w.addUnlisted(j, s)
		cycles := 0.0
		if o != nil {
			o.segment(s)
			if cycles = sieveCost; j.first < w.near {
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
	if o != nil {
		o.done(total)
		w.total += total
	}
}

// carry adds the job's total to each M′ whose argument lies past its cells.
// That counts the terms with kn ≤ K as well; solve takes them out.
func (w *worker) carry(j job, total int64) {
	end, listed := j.end*sieve.CellSpan, w.listed*sieve.CellSpan
	for i := w.rank[j.after]; i < w.rank[j.last]; i++ {
		v := uint64(w.v[i])
		if v < end || v < listed { // else each term cancels against M′(v)·C(v)
			w.sums[i] += total * sieve.Count(min(v, w.x[i]/end))
		}
	}
}

// addUnlisted adds the terms whose n is past the lists, which only the first few
// k have: M′(x/n) where s holds x/n, and μ′(n)·C(x/n) where it holds n.
func (w *worker) addUnlisted(j job, s *sieve.Segment) {
	lo, hi := s.Bounds()
	listed := w.listed * sieve.CellSpan
	for i := w.rank[j.after]; i < w.rank[j.last] && uint64(w.v[i]) >= listed; i++ {
		x, v, sum := w.x[i], uint64(w.v[i]), int64(0)
		last := min(v, x/max(lo, 1))
		if last < listed || !w.meter.Add(0) {
			return
		}
		for n := range sieve.Rough(max(listed-1, x/hi), last) {
			sum += s.Sum(x / n)
		}
		for n, mu := range s.Mobius(listed, v+1) {
			sum += mu * sieve.Count(x/n)
		}
		if lo <= v && v < hi {
			sum -= s.Sum(v) * sieve.Count(v)
		}
		w.sums[i] += sum
	}
}

// solve adds the terms with kn ≤ K to the jobs' sums, and returns M′(N/k) by k.
func (e *engine) solve(sums []int64, total int64) ([]int64, error) {
	top := make([]int64, e.top()+1)
	for i, k := range e.k {
		x, v, last := e.x[i], uint64(e.v[i]), e.top()/uint64(k)
		m := 1 - sums[i] + total*sieve.Count(last)
		if v < e.listed*sieve.CellSpan {
			m += int64(e.lists[0].rank(v)-e.lists[1].rank(v)) * sieve.Count(v)
		}
		for j := range e.lists[:2] {
			l := &e.lists[j]
			for _, n := range l.values[:l.rank(last)] {
				m -= l.mu * sieve.Count(x/uint64(n))
			}
		}
		top[k] = m
		if !e.goOn(uint64(k)) {
			return nil, e.meter.Err()
		}
	}
	for k := e.top() / 17; k >= 1 && e.goOn(k); k-- {
		for n := range sieve.Rough(1, e.top()/k) {
			top[k] -= top[k*n]
		}
	}
	return top, e.meter.Err()
}

// goOn looks at the context in a loop whose step k costs about K/k.
func (e *engine) goOn(k uint64) bool { return k >= 64 && k%64 != 0 || e.meter.Add(0) }
