package primecount

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A Weight is what each prime adds.
type Weight bool

// The weights.
const (
	Count Weight = false // 1
	Sum   Weight = true  // the prime itself
)

// of is the weight of |n|, with the sign of n.
func (w Weight) of(n int64) int64 {
	if w == Sum {
		return n
	}
	return n>>63 | 1
}

// sieveBelow is where a plain sieve is quicker.
const sieveBelow = 1 << 16

// Total returns the weight of the primes up to x, for x ≤ 10^18.
func Total(ctx context.Context, label string, x uint64, w Weight) (*big.Int, error) {
	if x < sieveBelow {
		var total int64
		for p := range sieve.Primes(x) {
			total += w.of(int64(p))
		}
		return big.NewInt(total), ctx.Err()
	}
	return newPlan(x, w).run(ctx, label)
}

// A plan has the sizes of one computation. Tests choose odd ones.
type plan struct {
	x, y        uint64
	weight      Weight
	blockCells  uint64 // in a block of the hard leaves' sieve, a multiple of 4
	windowCells uint64 // in a window of the easy leaves' primes
}

// maxBlockCells fills the first-level cache.
const maxBlockCells = 4096

func newPlan(x uint64, w Weight) plan {
	// A larger y shortens the sieve, and makes more leaves. This balance is measured.
	alpha := math.Pow(math.Log10(float64(x))/6.5, 3)
	if w == Sum {
		alpha *= 0.7
	}
	y := min(uint64(max(1, alpha)*float64(wide.Cbrt(x))), wide.Sqrt(x))
	return plan{x: x, y: y, weight: w, blockCells: min(maxBlockCells, (x/y/sieve.CellSpan+4)&^3), windowCells: maxWindowCells}
}

// Estimates in cycles.
const (
	tableCost    = 12  // for each integer up to y
	sieveCost    = 0.4 // for each integer up to x/y
	windowCost   = 2   // for each integer up to √x
	easyLeafCost = 2.5
	hardLeafCost = 14
)

// stageCost is for each cell that a prime with hard leaves is crossed off.
func (w Weight) stageCost() float64 {
	if w == Sum {
		return 1.5
	}
	return 0.7
}

// cost integrates the work over the primes, taking 1/ln p for their density.
func (p plan) cost() float64 {
	x, y := float64(p.x), float64(p.y)
	pi := func(t float64) float64 { return t / max(1, math.Log(t)-1.1) }
	cycles := tableCost*y + sieveCost*x/y + windowCost*math.Sqrt(x) + hardLeafCost*pi(math.Sqrt(x))
	const step = 1.05
	for q := 17.0; q*q*q < x; q *= step {
		hard := min(y, max(q, x/(q*q*q)))
		each := easyLeafCost * max(0, pi(min(y, math.Sqrt(x/q)))-pi(hard))
		if q*q < y {
			each = hardLeafCost * y * 0.53 / math.Log(q)
		} else {
			each += hardLeafCost * (pi(hard) - pi(q))
		}
		if hard > q {
			each += p.weight.stageCost() * x / max(y, q*q) / sieve.CellSpan
		}
		cycles += each * q * (step - 1) / math.Log(q)
	}
	return cycles
}

// An engine has the tables up to y, which all jobs read.
type engine struct {
	plan
	meter  *work.Meter
	pi     *sieve.PiTable
	primes []int32
	sums   []int64 // of the first i primes, if they are weighted

	// cofactors has −μ(m)·m for each rough m, and least has its least prime as far
	// as 16 bits hold it, or 0 if μ(m) is.
	cofactors []int32
	least     []uint16
}

// wheelPrimes is the index of 17 among the primes.
const wheelPrimes = len(sieve.WheelPrimes)

func (p plan) run(ctx context.Context, label string) (*big.Int, error) {
	e := &engine{plan: p, meter: work.NewMeter(ctx, label, p.cost())}
	defer e.meter.Close()
	if err := e.tabulate(); err != nil {
		return nil, err
	}
	hard, easy := newHardLeaves(e), newEasyLeaves(e)
	var ordinary wide.Sum
	// The easy jobs are many and short, so they go last.
	err := e.meter.Each(e.meter.Threads(), 1+len(hard.jobs)+len(easy.jobs), func(thread, job int) {
		switch job--; {
		case job < 0:
			ordinary = e.ordinary()
		case job < len(hard.jobs):
			hard.run(thread, &hard.jobs[job])
		default:
			easy.run(thread, &easy.jobs[job-len(hard.jobs)])
		}
	})
	if err != nil {
		return nil, err
	}
	return ordinary.Add(easy.total()).Add(hard.total()).Plus(e.upTo(len(e.primes)) - 1).Big(), nil
}

func (e *engine) tabulate() (err error) {
	if e.pi, err = sieve.NewPiTable(e.meter, e.y); err != nil {
		return err
	}
	e.primes = make([]int32, 0, e.pi.Pi(e.y))
	for p := range e.pi.Primes(0, e.y) {
		e.primes = append(e.primes, int32(p))
	}
	if e.weight == Sum {
		e.sums = make([]int64, len(e.primes)+1)
		for i, p := range e.primes {
			e.sums[i+1] = e.sums[i] + int64(p)
		}
	}
	e.cofactors, e.least = make([]int32, 0, sieve.Count(e.y)), make([]uint16, sieve.Count(e.y))
	for m := range sieve.Rough(0, e.y) {
		e.cofactors = append(e.cofactors, int32(m))
	}
	for i := range e.least {
		e.least[i] = math.MaxUint16
	}
	// From the largest p down, pm gets its entry from m, whose primes above p are
	// all done. So the last p to write is the least, and m's entry is then final.
	roughs := slices.Clone(e.cofactors[:sieve.Count(e.y/17)])
	for _, prime := range slices.Backward(e.primes[wheelPrimes:max(wheelPrimes, e.pi.Pi(wide.Sqrt(e.y)))]) {
		p := uint64(prime)
		for i := sieve.Count(p) - 1; i < int64(len(roughs)) && p*uint64(roughs[i]) <= e.y; i++ {
			j := sieve.Count(p*uint64(roughs[i])) - 1
			if e.cofactors[j], e.least[j] = -prime*e.cofactors[i], uint16(p); uint64(e.least[i]) <= p || uint64(roughs[i]) == p {
				e.least[j] = 0
			}
		}
		if err := e.meter.Err(); err != nil {
			return err
		}
	}
	e.cofactors[0] = -1
	e.meter.Add(tableCost * float64(e.y))
	return e.meter.Err()
}

// upTo is the weight of the first i primes.
func (e *engine) upTo(i int) int64 {
	if e.weight == Sum {
		return e.sums[i]
	}
	return int64(i)
}

// ordinary is Σ μ(m)·w(m)·φ(x/m, 17).
func (e *engine) ordinary() (total wide.Sum) {
	phi := func(t uint64) wide.Sum { return wide.From(sieve.Count(t)) }
	if e.weight == Sum {
		phi = roughSum()
	}
	for i, m := range e.cofactors {
		if i%(1<<16) == 0 && e.meter.Err() != nil {
			break
		}
		if e.least[i] != 0 {
			total = total.Add(phi(e.x / uint64(max(m, -m))).Times(-e.weight.of(int64(m))))
		}
	}
	return total
}

// roughSum returns a function that sums the rough numbers up to t.
func roughSum() func(t uint64) wide.Sum {
	const period = sieve.Primorial
	sums := []int64{0} // of the first i
	for n := range sieve.Rough(0, period) {
		sums = append(sums, sums[len(sums)-1]+int64(n))
	}
	perPeriod := int64(len(sums) - 1)
	return func(t uint64) wide.Sum {
		// The rough numbers below a multiple of the period pair off, n with its complement.
		whole, count := int64(t/period), sieve.Count(t%period)
		return wide.From(sums[count]).PlusProduct(whole*period, whole*perPeriod/2+count)
	}
}
