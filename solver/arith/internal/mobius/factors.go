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
		divisors := wheelDivisors(skip)
		return streamFactors(m, fullPlan(n), divisors, heldQuotients(n, len(divisors)), visit)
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
func streamFactors(m *work.Meter, p Plan, divisors []divisor, held uint64, visit func(uint64, int64) bool) error {
	if !listFactors(m, p.n.lo, p.n.over(held+1), divisors, visit) {
		return m.Err()
	}
	h := &heldFactors{plan: p, meter: m, divisors: divisors, factors: make([]int64, held+1)}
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

// listFactors visits the quotients of the g up to last, which must be the last g
// with its quotient, and reports whether to go on.
func listFactors(m *work.Meter, n, last uint64, divisors []divisor, visit func(uint64, int64) bool) bool {
	s := sieve.New(last/sieve.CellSpan + 1)
	// Each block starts the sieve afresh, which costs about the root of its end.
	buffer := make([]int8, min(last, max(1<<18, 128*wide.Sqrt(last))))
	y, end, factor := n, uint64(1), int64(0) // the g up to end have quotient y
	for first := uint64(1); first <= last; first += uint64(len(buffer)) {
		block := buffer[:min(uint64(len(buffer)), last+1-first)]
		listMobius(block, first, s, divisors)
		if !m.Add(listCost * float64(len(block))) {
			return false
		}
		for i, mu := range block {
			factor += int64(mu)
			if g := first + uint64(i); g == end {
				if factor != 0 && !visit(y, factor) {
					return false
				}
				y, end, factor = n/(g+1), g+1, 0
				if y <= g && y > 0 { // larger quotients have one g each
					end = n / y
				}
			}
		}
	}
	return true
}

// listMobius sets block to μ(g) from g = first ≥ 1 on, and to 0 at the skipped g.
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
