package multsum

import (
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A convolution is that of up to two easy factors, on the numbers of a wheel.
type convolution struct {
	meter   *work.Meter
	factors []easyFactor
	wheel   []uint64
	common  bool     // the factors are a common pair, and the wheel is 2
	mertens *mertens // if one is μ
}

// A series is a factor in lanes.
type series struct {
	values, sums func(out []lanes.Vec, xs []uint64)
	table        []lanes.Vec // of sums, by rank
}

// stepCost is the cycles of a hyperbola for each i.
func (c convolution) stepCost() float64 {
	if c.common {
		return commonCost
	}
	return hyperbolaCost
}

// sums returns its sums up to each of the falling xs.
func (c convolution) sums(basis *crt.Basis, xs []uint64) (crt.List, error) {
	list := basis.NewList(len(xs))
	for first := 0; first < len(basis.Moduli); first += lanes.Width {
		moduli := basis.Moduli[first:min(first+lanes.Width, len(basis.Moduli))]
		r, sums := lanes.NewRing(moduli), make([]lanes.Vec, len(xs))
		switch len(c.factors) {
		case 0:
			r.AddConstant(sums, r.One)
		case 1:
			c.series(r, c.factors[0]).sums(sums, xs)
		default:
			c.newHyperbola(r, xs).addTo(sums)
		}
		if err := c.meter.Err(); err != nil {
			return list, err
		}
		for lane := range moduli {
			r.Residues(list.Rows[first+lane], sums, lane)
		}
	}
	return list, nil
}

func (c convolution) series(r *lanes.Ring, f easyFactor) *series {
	if !f.isMobius() {
		g := f.periodic(r)
		return &series{values: g.values, sums: g.summed(c.wheel).sums}
	}
	const bias = 1 << 31 // keeps M positive
	t, unbias := c.mertens, r.NewPolynomials([][]lanes.Vec{{r.Sub(lanes.Vec{}, r.Ratio(bias, 1))}, {r.One}})
	inLanes := func(at func(x uint64) int64) func([]lanes.Vec, []uint64) {
		return func(out []lanes.Vec, xs []uint64) {
			var (
				biased [batch]uint64
				which  [batch]uint32
			)
			for first := 0; first < len(xs); first += batch {
				part := xs[first:min(first+batch, len(xs))]
				for i, x := range part {
					biased[i] = uint64(bias + at(x))
				}
				r.Evaluate(out[first:], unbias, which[:], biased[:len(part)])
			}
		}
	}
	return &series{values: inLanes(func(i uint64) int64 { return t.at(i) - t.at(i-1) }), sums: inLanes(t.at)}
}

// A hyperbola sums the convolution of two series up to several x, as
//
//	Σ a(i)·B(x/i) + b(i)·A(x/i) − A(√x)·B(√x),  over i ≤ √x.
//
// The x share each batch of i with its values.
type hyperbola struct {
	convolution
	ring    *lanes.Ring
	numbers wheel
	a, b    *series
	// Up to tabled, x/i goes to commonTerms, or else to the tables of the series.
	tabled uint64
	rank   []uint32 // how many numbers are at most each of those x/i
	third  lanes.Vec
	xs     []uint64
}

const (
	hyperbolaCost = 30      // cycles for each i
	jobSteps      = 1 << 16 // the i in a job
	maxTabled     = 1 << 20 // past this, a cache miss costs more than a closed form
)

func (c convolution) newHyperbola(r *lanes.Ring, xs []uint64) *hyperbola {
	h := &hyperbola{convolution: c, ring: r, numbers: newWheel(c.wheel, 1), xs: xs, a: c.series(r, c.factors[0])}
	if h.b = h.a; !c.factors[1].equals(c.factors[0]) {
		h.b = c.series(r, c.factors[1])
	}
	if c.common {
		h.tabled, h.third = commonLimit, r.Ratio(1, 3)
		return h
	}
	if len(xs) > 1 { // one x alone has no x/i so small
		h.tabled = min(uint64(math.Pow(float64(xs[0]), 0.44)), maxTabled)
	}
	h.rank = make([]uint32, h.tabled+1)
	for t := range h.rank {
		h.rank[t] = uint32(h.numbers.count(uint64(t)))
	}
	for _, s := range slices.Compact([]*series{h.a, h.b}) {
		s.table = make([]lanes.Vec, h.rank[h.tabled]+1)
		inPieces(c.meter, 1, len(s.table), func(first, end int) {
			numbers := make([]uint64, end-first)
			h.numbers.fill(numbers, first-1)
			s.sums(s.table[first:], numbers)
		})
	}
	return h
}

func (h *hyperbola) addTo(sums []lanes.Vec) {
	steps := make([]int, len(h.xs))
	inPieces(h.meter, 0, len(h.xs), func(first, end int) {
		roots, b := make([]uint64, end-first), make([]lanes.Vec, end-first)
		for j, x := range h.xs[first:end] {
			roots[j] = wide.Sqrt(x)
			steps[first+j] = h.numbers.count(roots[j])
		}
		h.a.sums(sums[first:], roots)
		h.b.sums(b, roots)
		for j := range b {
			sums[first+j] = h.ring.Sub(lanes.Vec{}, h.ring.Mul(sums[first+j], b[j]))
		}
	})
	type job struct{ firstX, endX, first, end int }
	var jobs []job
	for first := 0; first < steps[0]; first = jobs[len(jobs)-1].end {
		const most = jobSteps / batch
		count := sort.Search(len(steps), func(j int) bool { return steps[j] <= first })
		for j := 0; j < count; j += most {
			jobs = append(jobs, job{j, min(j+most, count), first, min(steps[0], first+batch*max(1, most/count))})
		}
	}
	var mu sync.Mutex
	rooms := make([]hyperbolaRoom, h.meter.Threads())
	_ = h.meter.Each(len(rooms), len(jobs), func(thread, i int) { // the caller asks the meter
		job, room := jobs[i], &rooms[thread]
		parts := room.parts[:job.endX-job.firstX]
		clear(parts)
		done := 0
		for first := job.first; first < job.end; first += batch {
			done += h.addBatch(room, first, h.xs[job.firstX:job.endX], steps[job.firstX:])
		}
		h.meter.Add(h.stepCost() * float64(done))
		mu.Lock()
		defer mu.Unlock()
		h.ring.AddEach(sums[job.firstX:job.endX], parts)
	})
}

// A hyperbolaRoom is one thread's.
type hyperbolaRoom struct {
	numbers, quotients [batch]uint64
	inverses           [batch]float64
	a, b, sums         [batch]lanes.Vec
	parts              [jobSteps / batch]lanes.Vec // by x
}

// addBatch adds the terms of a batch of i to the part of each x, and counts them.
func (h *hyperbola) addBatch(room *hyperbolaRoom, first int, xs []uint64, steps []int) (done int) {
	r, numbers := h.ring, room.numbers[:max(0, min(batch, steps[0]-first))]
	h.numbers.fill(numbers, first)
	for i := 0; i < len(numbers) && numbers[i] <= h.tabled; i++ {
		room.inverses[i] = 1 / float64(int64(numbers[i]))
	}
	if !h.common || xs[0]/room.numbers[0] > h.tabled {
		h.a.values(room.a[:], numbers)
		h.b.values(room.b[:], numbers)
	}
	for j := 0; j < len(xs) && steps[j] > first; j++ {
		x, count, part := xs[j], min(batch, steps[j]-first), &room.parts[j]
		far := min(count, max(0, h.numbers.count(x/(h.tabled+1))-first)) // the i whose x/i is above tabled
		// both adds a(i)·B(x/i) and b(i)·A(x/i).
		both := func(terms func(values []lanes.Vec, other *series) lanes.Vec) {
			sum := terms(room.a[:], h.b)
			if *part = r.Add(*part, sum); h.a != h.b {
				sum = terms(room.b[:], h.a)
			}
			*part = r.Add(*part, sum)
		}
		if far > 0 {
			for i, number := range numbers[:far] {
				room.quotients[i] = quotient(x, number)
			}
			both(func(values []lanes.Vec, other *series) lanes.Vec {
				other.sums(room.sums[:], room.quotients[:far])
				return r.Dot(values, room.sums[:far])
			})
		}
		if far < count && h.common {
			*part = r.Add(*part, h.commonTerms(room, x, far, count))
		} else if far < count {
			both(func(values []lanes.Vec, other *series) lanes.Vec {
				return r.DotQuotients(values[far:], other.table, h.rank, x, room.inverses[far:count])
			})
		}
		done += count
	}
	return done
}

// quotient is x/i, by floats as far as they are exact.
func quotient(x, i uint64) uint64 {
	if x < 1<<53 {
		return uint64(int64(float64(int64(x)) / float64(int64(i))))
	}
	return x / i
}
