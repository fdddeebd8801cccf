package primecount

import (
	"iter"
	"slices"
	"sort"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// easyLeaves sums the leaves with p > √y and t < p². There m is a prime q, and
// with X = x/p the leaf is w(pq)·(1 + Π(X/q) − Π(p − 1)), or just w(pq) once t < p.
//
// Σ w(q)·Π(X/q) counts pairs of primes under a hyperbola. So the part with q > √X
// is a reflection of part of the rest, and its terms are not visited: those count twice.
type easyLeaves struct {
	*engine
	rows     []easyRow
	inverses []float64 // of the primes
	known    wide.Sum  // all but the terms Π(X/q)
	jobs     []easyJob
	windows  []*window // by thread
}

// An easyRow has the q of one p, as indices of primes.
type easyRow struct {
	p                 int32
	first, twice, end int32
	x                 uint64
}

// An easyJob takes every stride-th row, in the window from lo.
type easyJob struct {
	lo          uint64
	row, stride int
	sum, factor wide.Sum // Σ w(pq)·(Π(t) − Π(lo − 1)), and Σ w(pq)
	primes      int64    // the weight of the window's
}

func newEasyLeaves(e *engine) *easyLeaves {
	l := &easyLeaves{engine: e, windows: make([]*window, e.meter.Threads())}
	all, most, leaves := len(e.primes), 0, 0.0
	for i := e.firstEasy(); i < all; i++ {
		p := uint64(e.primes[i])
		x := e.x / p
		first := e.firstEasyCofactor(p, x)
		sum := wide.From(e.upTo(all) - e.upTo(first))
		if last := min(e.y, x/p); last > p && e.pi.Pi(last) > first {
			end := e.pi.Pi(last)
			sum = sum.PlusProduct(-e.upTo(i), e.upTo(end)-e.upTo(first))
			row := easyRow{int32(p), int32(first), int32(end), int32(end), x}
			if root := wide.Sqrt(x); last > root {
				twice, middle := e.pi.Pi(x/last), e.pi.Pi(root)
				sum = sum.PlusProduct(e.upTo(twice), e.upTo(end)-e.upTo(middle))
				sum = sum.PlusProduct(-e.upTo(middle), e.upTo(middle)-e.upTo(twice))
				row.twice, row.end = int32(twice), int32(middle)
			}
			l.rows, most, leaves = append(l.rows, row), max(most, int(row.end)), leaves+float64(row.end-row.first)
		}
		l.known = l.known.Add(sum.Times(e.weight.of(int64(p))))
	}
	l.inverses = make([]float64, most)
	for i := range l.inverses {
		l.inverses[i] = 1 / float64(e.primes[i])
	}
	// Most leaves have a t near x^⅓, so the first windows are shared out.
	span := e.windowCells * sieve.CellSpan
	for lo := uint64(0); lo <= wide.Sqrt(e.x); lo += span {
		nearness := min(1, float64(span)/float64(lo+1))
		stride := 1 + int(min(leaves*nearness*nearness/2e6, float64(4*e.meter.Threads())))
		for row := range stride {
			l.jobs = append(l.jobs, easyJob{lo: lo, row: row, stride: stride})
		}
	}
	return l
}

// firstEasy is the index of the first prime with easy leaves.
func (e *engine) firstEasy() int { return max(wheelPrimes, e.pi.Pi(max(5, wide.Sqrt(e.y)))) }

// firstEasyCofactor is the index of the first prime q > p with X/q < p².
func (e *engine) firstEasyCofactor(p, x uint64) int { return e.pi.Pi(min(e.y, max(p, x/(p*p)))) }

func (l *easyLeaves) run(thread int, job *easyJob) {
	if l.windows[thread] == nil {
		l.windows[thread] = new(window)
	}
	w, lo, hi := l.windows[thread], job.lo, job.lo+l.windowCells*sieve.CellSpan
	job.primes = w.fill(l.engine, lo, min(hi-1, wide.Sqrt(l.x)))
	cycles := windowCost * float64(hi-lo) / float64(job.stride)
	// As t < p², the first rows do not reach this window.
	skipped := sort.Search(len(l.rows), func(i int) bool { return uint64(l.rows[i].p)*uint64(l.rows[i].p) > lo })
	for i := skipped + job.row; i < len(l.rows); i += job.stride {
		row := &l.rows[i]
		last := row.x / max(lo, 1)
		if last <= uint64(row.p) {
			break
		}
		first, end := max(int(row.first), l.piOf(row.x/hi)), min(int(row.end), l.piOf(last))
		if first >= end {
			continue
		}
		twice := min(max(first, int(row.twice)), end)
		sum := l.lookUp(w, row.x, first, twice).Add(l.lookUp(w, row.x, twice, end).Times(2))
		weight := l.weight.of(int64(row.p))
		job.sum = job.sum.Add(sum.Times(weight))
		job.factor = job.factor.PlusProduct(2*l.upTo(end)-l.upTo(twice)-l.upTo(first), weight)
		if cycles += easyLeafCost * float64(end-first); cycles > 1e6 {
			if !l.meter.Add(cycles) {
				return
			}
			cycles = 0
		}
	}
	l.meter.Add(cycles)
}

// piOf counts the primes up to n that are in the table. It counts 2, 3 and 5 always.
func (e *engine) piOf(n uint64) int { return e.pi.Pi(min(n, e.y)) }

func (l *easyLeaves) total() wide.Sum {
	total, before, pending := l.known, int64(0), int64(0)
	for _, job := range l.jobs {
		if job.row == 0 {
			before, pending = before+pending, job.primes
		}
		total = total.Add(job.sum).Add(job.factor.Times(before))
	}
	return total
}

const (
	windowEntries  = 1 << 17
	maxWindowCells = 2*windowEntries/sieve.CellSpan - 1
)

// A window has Π(t) − Π(lo − 1) for a range of t that fits the second-level cache.
type window struct {
	lo     uint64
	counts [windowEntries]uint16 // the primes up to t ≥ 3, at (t − lo + 1)/2
	sums   []int64               // of the window's first i primes
	bitmap sieve.Bitmap
}

// fill covers the t from the even lo to hi, and returns the weight of their primes.
func (w *window) fill(e *engine, lo, hi uint64) int64 {
	w.lo, w.sums = lo, append(w.sums[:0], 0)
	w.bitmap.Sieve(lo, hi, e.allPrimes())
	counts := w.counts[:(hi-lo+1)/2+1]
	clear(counts)
	total := int64(0)
	for p := range w.bitmap.Primes(max(lo, 1)-1, hi) {
		counts[(p-lo+1)/2]++
		total += e.weight.of(int64(p))
		w.sums = append(w.sums, total)
	}
	running := uint16(0)
	for i, count := range counts {
		running += count
		counts[i] = running
	}
	return total
}

func (e *engine) allPrimes() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		_ = slices.IndexFunc(e.primes, func(p int32) bool { return !yield(uint64(p)) })
	}
}

// lookUp is Σ w(q)·(Π(x/q) − Π(lo − 1)) over the primes q with indices in [first, end).
// As x < 2^50, the integer part of (x + ½)·(1/q) is exactly x/q.
func (l *easyLeaves) lookUp(w *window, x uint64, first, end int) wide.Sum {
	inverses, numerator, origin := l.inverses[first:end], float64(x)+0.5, int64(w.lo)-1
	if l.weight == Count {
		return wide.From(countPrimes(&w.counts, inverses, numerator, origin))
	}
	return sumPrimes(w, inverses, l.primes[first:end], numerator, origin)
}

//go:noinline
func countPrimes(counts *[windowEntries]uint16, inverses []float64, x float64, origin int64) (sum int64) {
	at := func(inverse float64) int64 { return int64(counts[(int64(x*inverse)-origin)>>1&(windowEntries-1)]) }
	for ; len(inverses) >= 4; inverses = inverses[4:] {
		sum += at(inverses[0]) + at(inverses[1]) + at(inverses[2]) + at(inverses[3])
	}
	for _, inverse := range inverses {
		sum += at(inverse)
	}
	return sum
}

//go:noinline
func sumPrimes(w *window, inverses []float64, primes []int32, x float64, origin int64) (sum wide.Sum) {
	sums, primes := w.sums, primes[:len(inverses)]
	for i, inverse := range inverses {
		sum = sum.PlusUnsigned(uint64(primes[i]), uint64(sums[w.counts[(int64(x*inverse)-origin)>>1&(windowEntries-1)]]))
	}
	return sum
}
