package mobius

import (
	"math"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// Estimated cycles of the two ways to a factor.
const (
	listCost   = 9  // for each g whose μ is listed
	lookupCost = 12 // for each held quotient and each wheel divisor
)

// Factors calls visit for each quotient y of N, from the largest down, with
// Σ μ(g) over the g free of skipped primes that have N/g = y, unless that is 0.
// So Σ μ(g)·Q(N/g) is the sum of factor·Q(y), for any Q. It stops when visit
// returns false, and runs no other thread while visit does.
//
// It takes O(N^⅔) time. If CanSkip(skip) it takes O(N^⅓) memory, and else a Table.
func Factors(m *work.Meter, n uint64, skip []uint64, visit func(y uint64, factor int64) bool) error {
	if n >= smallLimit && CanSkip(skip) {
		return streamFactors(m, fullPlan(n), skip, heldQuotients(n, len(wheelDivisors(skip))), visit)
	}
	t, err := NewTable(m, n, skip)
	if err != nil {
		return err
	}
	for i := t.Len; i >= 1 && poll(m, i); i-- {
		// The g with N/g = Value(i) lie between two neighbouring quotients.
		if factor := t.At(t.Len+1-i) - t.At(t.Len-i); factor != 0 && !visit(t.Value(i), factor) {
			break
		}
	}
	return m.Err()
}

// FactorsCost estimates the cycles of Factors, without those of visit.
func FactorsCost(n uint64, skip []uint64) float64 {
	if n < smallLimit || !CanSkip(skip) {
		return TableCost(n, skip)
	}
	p, divisors := fullPlan(n), len(wheelDivisors(skip))
	held := heldQuotients(n, divisors)
	return p.totalCost() + listCost*float64(n/(held+1)) + lookupCost*float64(divisors)*float64(held)
}

// heldQuotients is how many of the least quotients get their factors from the
// engine. It balances the two costs, as far as O(N^⅓) memory allows.
func heldQuotients(n uint64, divisors int) uint64 {
	balanced := math.Sqrt(float64(n) * listCost / (lookupCost * float64(divisors)))
	return uint64(min(balanced, 24*math.Cbrt(float64(n))))
}

// A divisor is a product d of the wheel's primes, with μ(d).
type divisor struct {
	d  uint64
	mu int64
}

// wheelDivisors lists the products of the wheel's primes that are not skipped.
// Each g with μ(g) ≠ 0 is one of them times a rough number.
func wheelDivisors(skip []uint64) []divisor {
	divisors := []divisor{{1, 1}}
	for _, p := range sieve.WheelPrimes {
		if !slices.Contains(skip, p) {
			for _, d := range divisors {
				divisors = append(divisors, divisor{d.d * p, -d.mu})
			}
		}
	}
	return divisors
}

// streamFactors lists μ(g) for the quotients above held, of which few g share
// one, and has the engine gather the factors of the others.
func streamFactors(m *work.Meter, p Plan, skip []uint64, held uint64, visit func(uint64, int64) bool) error {
	if !listFactors(m, p.n.lo, 1, p.n.over(held+1), skip, visit) {
		return m.Err()
	}
	h := &heldFactors{plan: p, meter: m, divisors: wheelDivisors(skip), factors: make([]int64, held+1)}
	top, total, err := run(m, p, func(Job) observer { return h })
	if err != nil {
		return err
	}
	h.add(0, p.top(), 0, func(j uint64) int64 { return top[j] - total })
	for y := held; y >= 1 && m.Err() == nil; y-- {
		if h.factors[y] != 0 && !visit(y, h.factors[y]) {
			break
		}
	}
	return m.Err()
}

// PowerFactors is Factors for the quotients N/g^power, with power ≥ 2. It lists μ
// up to the root of N, which takes time in proportion, and little memory.
func PowerFactors(m *work.Meter, n uint64, power int, skip []uint64, visit func(y uint64, factor int64) bool) error {
	listFactors(m, n, power, root(n, power), skip, visit)
	return m.Err()
}

// PowerFactorsCost estimates the cycles of PowerFactors, without those of visit.
func PowerFactorsCost(n uint64, power int) float64 { return listCost * float64(root(n, power)) }

// overPower is n/g^power.
func overPower(n, g uint64, power int) uint64 {
	for ; power > 0 && n > 0; power-- {
		n /= g
	}
	return n
}

// root is the last g with g^power ≤ n.
func root(n uint64, power int) uint64 {
	if power == 1 {
		return n
	}
	g := uint64(math.Pow(float64(n), 1/float64(power))) + 1
	for g > 0 && overPower(n, g, power) == 0 {
		g--
	}
	return g
}

// listFactors visits the quotients n/g^power of the g up to last, which must be
// the last g with its quotient, and reports whether to go on.
func listFactors(m *work.Meter, n uint64, power int, last uint64, skip []uint64, visit func(uint64, int64) bool) bool {
	s, divisors := sieve.New(last/sieve.CellSpan+1), wheelDivisors(skip)
	// Each block starts the sieve afresh, which costs about the root of its end.
	buffer := make([]int8, min(last, max(1<<18, 128*wide.Sqrt(last))))
	y, end, factor := n, uint64(1), int64(0) // the g up to end have quotient y
	for first := uint64(1); first <= last; first += uint64(len(buffer)) {
		block := buffer[:min(uint64(len(buffer)), last+1-first)]
		listMobius(block, first, s, divisors)
		for _, p := range skip {
			for i := p - 1 - (first-1)%p; i < uint64(len(block)) && sieve.Primorial%p != 0; i += p {
				block[i] = 0
			}
		}
		if !m.Add(listCost * float64(len(block))) {
			return false
		}
		for i, mu := range block {
			factor += int64(mu)
			if g := first + uint64(i); g == end {
				if factor != 0 && !visit(y, factor) {
					return false
				}
				y, end, factor = overPower(n, g+1, power), g+1, 0
				if y <= g && y > 0 { // larger quotients have one g each
					end = root(n/y, power)
				}
			}
		}
	}
	return true
}

// listMobius sets block to μ(g) from g = first ≥ 1 on, and to 0 at the multiples of the wheel's skipped primes.
func listMobius(block []int8, first uint64, s *sieve.Sieve, divisors []divisor) {
	clear(block)
	for _, d := range divisors {
		lo, hi := (first-1)/d.d+1, (first+uint64(len(block))-1)/d.d+1
		if lo == hi {
			continue
		}
		for segment := range s.Segments(lo/sieve.CellSpan, (hi-1)/sieve.CellSpan+1) {
			for rough, mu := range segment.Mobius(lo-lo%sieve.CellSpan, hi) {
				if rough >= lo {
					block[rough*d.d-first] = int8(mu * d.mu)
				}
			}
		}
	}
}

// heldFactors observes all jobs. The factor of y is Σ μ(d)·(M′(N/yd) − M′(N/(y+1)d)),
// to which each range of the sieve adds the part that lies in it.
type heldFactors struct {
	plan     Plan
	meter    *work.Meter
	divisors []divisor

	mu      sync.Mutex
	factors []int64 // by y
}

func (h *heldFactors) segment(s *sieve.Segment) {
	before := s.Cells[0].Before
	h.add(h.plan.above(s.First+uint64(len(s.Cells))), h.plan.above(s.First), s.Total-before,
		func(j uint64) int64 { return s.Sum(h.plan.n.over(j)) - before })
}

func (*heldFactors) far(uint64, []farValue) {}
func (*heldFactors) done(int64)             {}

// add takes a range that holds N/j for after < j ≤ last. Σ μ′ is whole over all
// of it, and upTo(j) from its start to N/j.
func (h *heldFactors) add(after, last uint64, whole int64, upTo func(j uint64) int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	held := uint64(len(h.factors) - 1)
	for _, d := range h.divisors {
		first, end := after/d.d, last/d.d
		if first > held {
			continue
		}
		sum := whole
		for y := first; y < min(end, held+1); y++ {
			next := upTo((y + 1) * d.d)
			h.factors[y] += d.mu * (sum - next)
			sum = next
		}
		if end <= held {
			h.factors[end] += d.mu * sum
		}
		if lookups := min(end, held+1) - first; lookups > 0 && !h.meter.Add(lookupCost*float64(lookups)) {
			return
		}
	}
}
