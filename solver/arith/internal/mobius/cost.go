package mobius

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// Estimated cycles, which balance the jobs and drive the progress reports. They are
// fitted to jobs of sums from 1e14 to 1e21, and grow where the caches run out.
const (
	sieveCost    = 0.6 // for each integer sieved, and 1 more for each sieveGrowth in its cube root
	sieveGrowth  = 12000
	nearCost     = 7   // more, for each near integer
	repeatCost   = 1.5 // for each near integer that another job has sieved too
	farCost      = 90  // for each far value of kn with its terms, and 1 more for each farGrowth in its root
	farGrowth    = 1600
	termCost     = 1.5 // for a near term, and 1 more for each termGrowth in its quotient over the least of all
	pairCost     = 1.3 // and 1 more for each pairGrowth in its k over the first with pairs
	pairGrowth   = 10
	wideCost     = 3.4 // more, for a pair whose y is past floatLimit
	unlistedCost = 30  // more, for a term whose n is past the lists
	jobCost      = 20  // for each k of each job
)

// termGrowth falls from 19 at 1e16 to 11 at 1e21, as the rows' ends miss more caches.
func (p Plan) termGrowth() uint64 { return uint64(46 - bits.Len64(p.n.sqrt())) }

// Cost estimates the cycles that the jobs take.
func (p Plan) Cost(jobs ...Job) (cycles int64) {
	for _, j := range jobs {
		cycles += p.termCycles(j.End, j.Last) - p.termCycles(j.First, j.Last)
		if j.After == 0 {
			cycles += p.passCycles(j.End) - p.passCycles(j.First)
		} else {
			cycles -= p.termCycles(j.End, j.After) - p.termCycles(j.First, j.After)
			cycles += int64(repeatCost * sieve.CellSpan * (j.End - j.First))
		}
	}
	return max(cycles, 0)
}

func (p Plan) totalCost() float64 { return float64(p.Cost(p.whole()...)) }

// passCycles is the cost of the cells before the given one, apart from their near terms.
func (p Plan) passCycles(cell uint64) int64 {
	q := cell * sieve.CellSpan
	cycles := (10*sieveCost*q+10*nearCost*min(cell, p.Near)*sieve.CellSpan)/10 + q*wide.Cbrt(q)/(sieveGrowth*4/3)
	if far := func(j uint64) uint64 { return farCost*j + j*wide.Sqrt(j)/(farGrowth*3/2) }; cell > p.Near {
		cycles += far(p.above(p.Near)) - far(p.above(cell))
	}
	if cell > p.Listed {
		cycles += unlistedCost * p.kept(p.above(p.Listed)-p.above(cell))
	}
	return int64(cycles)
}

// termCycles is the cost of the pairs and near terms before the given cell, for k up to last.
func (p Plan) termCycles(cell, last uint64) int64 {
	if cell == 0 || last == 0 {
		return 0
	}
	first := max(1, p.unpaired())
	q := min(cell, p.Near) * sieve.CellSpan
	terms, scaled := p.terms(q, first, last)
	_, unpaired := p.terms(q, first, min(first, last))
	tenths := 10*termCost*terms + (15*scaled-5*min(scaled, unpaired))/p.termGrowth() // the other k go by columns, which cost more
	if p.Step > 0 {
		// Each k has ln(v/rowLimit)·N/k² pairs (n, g), of which 1 in 55 are rough and of one sign.
		pairs, widePairs := 3*p.logTail(first, last)/110, 2*p.logTail(wide.Sqrt(floatLimit/p.Step), last)/55
		tenths += 10*pairCost*pairs + 10*wideCost*min(pairs, widePairs)
		tenths += 30 * logSquared(p.n.over(first), first, last) / (220 * pairGrowth)
	}
	return int64(tenths / 10)
}

// terms is about the number in rows with quotients below q and k up to last, where pairs begin
// after first. A k has √(N/k) − N/kq of them, less √(N/k) − N/(Step·k²) if it has pairs.
// scaled is the sum of their quotients, over the least of all.
func (p Plan) terms(q, first, last uint64) (count, scaled uint64) {
	if p.Step > 0 {
		last = max(1, min(last, q/p.Step))
	}
	least, crowd := p.n.quotient(last).sqrt(), p.n.over(p.n.quotient(first).sqrt())
	count, scaled = 2*p.logTail(least, q), logSquared(crowd, least, q)
	if last > first {
		count += (p.n.over(first) - p.n.over(last)) / p.Step
		count -= min(count, 2*(p.n.over(least)-crowd))
		scaled -= min(scaled, 3*logSquared(crowd, first, last)/4)
	}
	return p.kept(count), p.kept(scaled)
}

// logSquared is c·ln²(b/a), or 0 if b ≤ a.
func logSquared(c, a, b uint64) uint64 {
	log := ln(max(a, b, 1)) - ln(max(a, 1))
	hi, lo := bits.Mul64(c, log*log)
	return hi<<(64-2*logBits) | lo>>(2*logBits)
}

// logTail is the integral of ln(x/a)·N/x² from a up to b: N/a − (N/b)·(1 + ln(b/a)).
func (p Plan) logTail(a, b uint64) uint64 {
	if a = max(a, 1); b <= a {
		return 0
	}
	later, _ := bits.Mul64(p.n.over(b)<<8, (1<<logBits+ln(b)-ln(a))<<(56-logBits))
	return p.n.over(a) - min(p.n.over(a), later)
}

// kept is how many of so many pairs (k, n) have a wanted k and a rough n.
func (p Plan) kept(pairs uint64) uint64 { return pairs * p.wanted / 521 } // 100/sieve.Density

const logBits = 20

// ln is the logarithm of x ≥ 1 in units of 2^−logBits. Each squaring gives a bit.
func ln(x uint64) uint64 {
	log2 := uint64(bits.Len64(x) - 1)
	mantissa := x << (63 - log2) >> 32 // from 1 to 2, in units of 2^−31
	for range logBits {
		mantissa = mantissa * mantissa >> 31
		bit := mantissa >> 32
		log2, mantissa = 2*log2+bit, mantissa>>bit
	}
	return log2 * 693147 / 1e6
}

// cutOff returns the start of the job that costs about so many cycles, and the
// rest. Near cells are cut only between windows, which keeps their rows long. The
// terms crowd into the first windows, so those are cut in k.
func (p Plan) cutOff(j Job, cycles, tolerance int64) (start, rest []Job) {
	unit := uint64(1)
	if j.First < p.Near {
		unit = windowCells
	}
	at := func(units int) uint64 { return min(j.First+uint64(units)*unit, j.End) }
	cells := func(first, end uint64) Job { return Job{first, end, j.After, j.Last} }
	units := sort.Search(int((j.End-j.First-1)/unit), func(i int) bool { return p.Cost(cells(j.First, at(i+1))) > cycles })
	before, middle, after := cells(j.First, at(units)), cells(at(units), at(units+1)), cells(at(units+1), j.End)
	short, whole := cycles-p.Cost(before), p.Cost(middle)
	switch {
	case unit > 1 && min(short, whole-short) > tolerance && j.Last-j.After > 1:
		k := j.After + 1 + uint64(sort.Search(int(j.Last-j.After-2), func(i int) bool {
			return p.Cost(Job{middle.First, middle.End, j.After, j.After + 1 + uint64(i)}) >= short
		}))
		start, rest = []Job{before, {middle.First, middle.End, j.After, k}}, []Job{{middle.First, middle.End, k, j.Last}, after}
	case 2*short < whole:
		start, rest = []Job{before}, []Job{middle, after}
	default:
		start, rest = []Job{before, middle}, []Job{after}
	}
	return joined(start), joined(rest)
}

// joined drops the empty one of two jobs, or makes one of neighbours with the same k.
func joined(jobs []Job) []Job {
	jobs = slices.DeleteFunc(jobs, func(j Job) bool { return j.First == j.End })
	if len(jobs) == 2 && jobs[0].After == jobs[1].After && jobs[0].Last == jobs[1].Last {
		jobs[0].End = jobs[1].End
		return jobs[:1]
	}
	return jobs
}

// divide cuts the jobs into n runs of about equal cost, in order. Some may be empty.
func (p Plan) divide(jobs []Job, n int) [][]Job {
	runs := make([][]Job, n)
	for i := range n - 1 {
		share := p.Cost(jobs...) / int64(n-i) // a cut in k adds to the cost
		for need := share; len(jobs) > 0; jobs = jobs[1:] {
			cycles := p.Cost(jobs[0])
			if cycles > need {
				start, rest := p.cutOff(jobs[0], need, share/16)
				runs[i], jobs = append(runs[i], start...), append(rest, jobs[1:]...)
				break
			}
			runs[i], need = append(runs[i], jobs[0]), need-cycles
		}
	}
	runs[n-1] = jobs
	return runs
}

// Shards divides the work into n sets of jobs that take about equal time. Each
// builds its own tables, so the near jobs are first parted where pairs begin: the k
// before that read the long lists, and those after it are most of the tables of k.
func (p Plan) Shards(n int) [][]Job {
	jobs := p.whole()
	if k := p.unpaired(); n > 1 && 0 < k && k < p.top() {
		jobs = slices.Replace(jobs, 0, 1, Job{0, p.Near, k, p.top()}, Job{0, p.Near, 0, k})
	}
	return p.divide(jobs, n)
}

// cut makes the jobs short enough for the threads to end together and for
// checkpoints to lose little, and puts them in the order to run.
func (p Plan) cut(jobs []Job, threads int) []Job {
	const shortest = 1e7
	total := p.Cost(jobs...)
	share := 200 * jobCost * int64(p.top())
	if threads > 1 {
		share = min(share, total/int64(16*threads))
	}
	var short []Job
	for _, j := range jobs { // one by one, so that a resumed sum keeps those that are short already
		short = append(short, slices.Concat(p.divide([]Job{j}, max(1, int(p.Cost(j)/max(share, shortest))))...)...)
	}
	slices.SortStableFunc(short, func(a, b Job) int { return cmp.Compare(b.First, a.First) })
	return short
}
