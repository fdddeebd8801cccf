package primecount

import (
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// hardLeaves sieves up to x/y. A stage is the sieve just before one prime p is
// crossed off, when it gives φ(t, p) for the leaves of p. Once all are crossed
// off, it gives Π(x/q) for the primes q above y.
//
// A job has a range of blocks, and counts from their start. It also returns each
// stage's total and the weight of its leaves, from which the earlier ranges' share follows.
type hardLeaves struct {
	*engine
	limit    uint64    // the largest t
	crossers []crosser // from 17 up
	stages   []stage   // the first of those primes
	jobs     []hardJob
	workers  []*hardWorker // by thread
}

type stage struct {
	p, x      uint64 // x/p
	end       int    // the index of the first prime whose leaf is easy, or 0 if m may be composite
	lastBlock uint64 // with a leaf of this stage or a later one
}

type hardJob struct {
	first, end uint64 // blocks
	stages     []share
	primes     share    // of the finished sieve, above √x
	squares    wide.Sum // Σ w(q)² over its q
}

// A share is a job's part in one stage.
type share struct {
	sum    wide.Sum // Σ ±w(m)·(the weight left from the job's start to t)
	factor int64    // Σ ±w(m)
	total  wide.Sum // the weight left in the job's blocks so far
}

func newHardLeaves(e *engine) *hardLeaves {
	h := &hardLeaves{engine: e, limit: e.x / e.y, workers: make([]*hardWorker, e.meter.Threads())}
	span := e.blockCells * sieve.CellSpan
	for i := wheelPrimes; i < len(e.primes); i++ {
		p := uint64(e.primes[i])
		s := stage{p: p, x: e.x / p, lastBlock: h.limit / span}
		if i >= e.firstEasy() {
			s.end, s.lastBlock = e.firstEasyCofactor(p, s.x), s.x/p/span
		}
		if s.end == 0 || s.end > i+1 {
			h.stages = append(h.stages, s)
		} else if p*p > h.limit {
			break
		}
		h.crossers = append(h.crossers, newCrosser(p))
	}
	// The first blocks have most of the leaves.
	blocks := h.limit/span + 1
	longest := 1 + blocks/uint64(24*e.meter.Threads())
	for first := uint64(0); first < blocks; {
		end := min(blocks, first+min(1+first/2, longest))
		h.jobs, first = append(h.jobs, hardJob{first: first, end: end}), end
	}
	return h
}

// A hardWorker has one thread's buffers.
type hardWorker struct {
	*hardLeaves
	block, round padded
	tally        tally
	bitmap       sieve.Bitmap
	chosen       []int32
}

func (h *hardLeaves) run(thread int, job *hardJob) {
	largest := uint64(1)
	if len(h.crossers) > 0 {
		largest = uint64(h.crossers[len(h.crossers)-1].prime)
	}
	// Large primes would miss most blocks, so they are crossed off a round of blocks at a time.
	size := 8 * h.blockCells
	perRound := max(6, 3*largest/size)
	if h.workers[thread] == nil {
		h.workers[thread] = &hardWorker{
			hardLeaves: h, block: newPadded(size, largest), round: newPadded(min(perRound, h.jobs[len(h.jobs)-1].end)*size, largest),
			tally: newTally(h.weight, h.blockCells),
		}
	}
	w := h.workers[thread]
	for first := job.first; first < job.end; first += perRound {
		count := min(perRound, job.end-first)
		round, crossed := w.round.prefix(count*size), len(h.crossers)
		for i := range count {
			done, ok := w.sieveBlock(job, first+i)
			if !ok {
				return
			}
			copy(round.bytes[i*size:], w.block.bytes)
			crossed = min(crossed, done)
		}
		for i := crossed; i < len(h.crossers); i++ {
			c := &h.crossers[i]
			if uint64(c.prime)*uint64(c.prime) > (first+count)*size*30 {
				break
			}
			c.cross(round, first*size)
		}
		w.readPrimes(job, round.bytes, first*size*30)
	}
}

// sieveBlock takes a block through its stages and the small primes. It returns
// how many primes it has crossed off, and whether to go on.
func (w *hardWorker) sieveBlock(job *hardJob, block uint64) (crossed int, ok bool) {
	origin := block * w.blockCells * 8
	lo, hi := 30*origin, 30*(origin+w.blockCells*8)
	sieve.FillRough(w.block.bytes, origin/8)
	cycles := sieveCost * float64(hi-lo)
	for ; crossed < len(w.stages) && block <= w.stages[crossed].lastBlock; crossed++ {
		if crossed == len(job.stages) {
			job.stages = append(job.stages, share{})
		}
		cycles += w.readStage(&job.stages[crossed], crossed, lo, hi)
		w.crossers[crossed].cross(w.block, origin)
		if cycles > 1e6 {
			if !w.meter.Add(cycles) {
				return 0, false
			}
			cycles = 0
		}
	}
	for ; crossed < len(w.crossers) && uint64(w.crossers[crossed].prime) < w.blockCells; crossed++ {
		w.crossers[crossed].cross(w.block, origin)
	}
	return crossed, w.meter.Add(cycles)
}

// readStage adds the leaves of a stage with t in [lo, hi), and returns their cost.
func (w *hardWorker) readStage(s *share, index int, lo, hi uint64) (cycles float64) {
	stage := &w.stages[index]
	after, last := stage.x/hi, min(w.y, stage.x/max(lo, 1))
	cycles = w.weight.stageCost() * float64(w.blockCells)
	if stage.end > 0 {
		end := min(stage.end, w.piOf(last))
		first := min(end, max(wheelPrimes+index+1, w.piOf(after)))
		w.read(s, w.block.bytes, lo, stage.x, w.primes[first:end])
		return cycles + hardLeafCost*float64(end-first)
	}
	end := int(sieve.Count(last))
	first := min(end, int(sieve.Count(max(after, w.y/stage.p, stage.p))))
	const batch = 1024
	if end-first <= batch {
		w.read(s, w.block.bytes, lo, stage.x, w.choose(first, end, stage.p))
		return cycles + hardLeafCost*float64(len(w.chosen))
	}
	total := w.tally.index(w.block.bytes, lo)
	for ; first < end; first += batch {
		s.add(w.tally.dense(w.block.bytes, lo, stage.x, w.choose(first, min(end, first+batch), stage.p)))
		cycles += hardLeafCost * float64(len(w.chosen))
	}
	s.total = s.total.Add(total)
	return cycles
}

// choose lists the cofactors in [first, end) whose primes are all above p.
func (w *hardWorker) choose(first, end int, p uint64) []int32 {
	if cap(w.chosen) < end-first {
		w.chosen = make([]int32, end-first)
	}
	chosen, cofactors, n := w.chosen[:end-first], w.cofactors[first:end], uint64(0)
	for i, least := range w.least[first:end] {
		chosen[n] = cofactors[i]
		n += (p - uint64(least)) >> 63 // no branch could predict this
	}
	w.chosen = chosen[:n]
	return w.chosen
}

// read adds the leaves x/|m| of a block, and then its total.
func (w *hardWorker) read(s *share, block []byte, lo, x uint64, ms []int32) {
	var total wide.Sum
	if uint64(len(ms)) > w.blockCells/w.tally.sparseGap() {
		total = w.tally.index(block, lo)
		s.add(w.tally.dense(block, lo, x, ms))
	} else {
		var leaves leafSum
		leaves, total = w.tally.sparse(block, lo, x, ms)
		s.add(leaves)
	}
	s.total = s.total.Add(total)
}

func (s *share) add(leaves leafSum) {
	s.sum, s.factor = s.sum.Add(leaves.sum).Add(s.total.Times(leaves.factor)), s.factor+leaves.factor
}

// readPrimes adds the x/q in a finished round, which starts at lo.
func (w *hardWorker) readPrimes(job *hardJob, round []byte, lo uint64) {
	root, size := wide.Sqrt(w.x), int(8*w.blockCells)
	// The sieving primes have crossed themselves off, so only those above √x count.
	if lo <= root {
		clear(round[:min(uint64(len(round)), (root-lo)/30)])
		if at := (root - lo) / 30; at < uint64(len(round)) {
			_, mask := sieve.UpTo(root % 30)
			round[at] &^= byte(mask)
		}
	}
	bounds := func(lo uint64, bytes int) (after, last uint64) {
		last = min(root, w.x/max(lo, 1))
		return min(last, max(w.y, w.x/(lo+30*uint64(bytes)))), last
	}
	after, last := bounds(lo, len(round))
	w.bitmap.Sieve(after, last, w.allPrimes())
	for ; len(round) > 0; round, lo = round[size:], lo+30*uint64(size) {
		w.chosen = w.chosen[:0]
		for q := range w.bitmap.Primes(bounds(lo, size)) {
			weight := w.weight.of(int64(q))
			w.chosen, job.squares = append(w.chosen, int32(q)), job.squares.Plus(weight*weight)
		}
		w.read(&job.primes, round[:size], lo, w.x, w.chosen)
		w.meter.Add(hardLeafCost * float64(len(w.chosen)))
	}
}

// total is the hard leaves less the sum over q > y.
func (h *hardLeaves) total() wide.Sum {
	stages := make([]share, len(h.stages))
	var primes share
	var squares, total wide.Sum
	join := func(all *share, next share) {
		all.add(leafSum{next.sum, next.factor})
		all.total = all.total.Add(next.total)
	}
	for _, job := range h.jobs {
		for i, s := range job.stages {
			join(&stages[i], s)
		}
		join(&primes, job.primes)
		squares = squares.Add(job.squares)
	}
	for i, s := range stages {
		total = total.Add(s.sum.Times(h.weight.of(int64(h.stages[i].p))))
	}
	// Σ w(q)·(Π(√x) − Π(q − 1)) is the weight of the pairs q ≤ r, both in (y, √x].
	return total.Add(primes.sum.Add(squares.PlusProduct(primes.factor, primes.factor).Half()).Times(-1))
}
