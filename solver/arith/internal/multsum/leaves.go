package multsum

import (
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A segment has the leaves whose quotient is in (lo, hi], and the composites there.
type segment struct {
	*extension
	lo, hi uint64
	origin uint64 // the first cell
	sums   vector // of the composites so far, by cell from the origin
	blocks vector // of blockCells of those, which make running sums quick
	totals vector // of all of those, after each stage that adds any

	unpaid  float64 // cycles that the meter has not heard of
	stopped bool
}

const (
	blockBits  = 4
	blockCells = 1 << blockBits
)

func (s *segment) pay(cycles float64) {
	if s.unpaid += cycles; s.unpaid > 1e6 {
		s.stopped, s.unpaid = !s.meter.Add(s.unpaid), 0
	}
}

// run takes v through the stages.
func (s *segment) run(v vector, index int) {
	origin, end := s.span(index)
	s.origin, s.sums = origin, s.composites.part(origin, end)
	s.blocks = s.blocks.resized(len(v), (end-origin)/blockCells+1)
	s.totals = s.totals.resized(len(v), uint64(s.roughPi(wide.Sqrt(s.hi))))
	s.largePrimes(v)
	for i := min(len(s.weights), len(s.inverses)) - 1; i >= firstRough && !s.stopped; i-- {
		p := uint64(s.primes[i])
		first, last := s.leaves(p)
		hard := i < len(s.totals[0])
		if hard {
			s.list(p, s.atPrimes[0][i], i)
		}
		for from, to := range s.classes.times[s.classes.of(p)] {
			if hard {
				s.totals[from][i] = s.hardLeaves(v[to], from, i, first, last)
			} else if first <= last {
				s.easyLeaves(v[to], from, i, first, last)
			}
		}
		s.carry(v, i)
	}
	s.meter.Add(s.unpaid)
	s.sums, s.blocks = nil, nil
}

// leaves is the range of k for which n/kp is in the segment, and is at least p.
func (s *segment) leaves(p uint64) (first, last uint64) {
	x := s.n / p
	return x/(s.hi+1) + 1, min(s.large, x/max(s.lo+1, p))
}

// easyLeaves adds the leaves of a prime that is the least of no composite here.
func (s *segment) easyLeaves(row []uint64, class, index int, first, last uint64) {
	p, weight, before, table := uint64(s.primes[index]), s.weights[index], s.before[class][index], s.primeSums[class]
	s.pay(easyLeafCost * float64(last+1-first))
	if s.hi <= s.root {
		nearLeaves(row[first:last+1], s.inverseK[first:], table, float64(s.n/p)+0.5, before, weight)
		return
	}
	for k := first; k <= last; k++ {
		row[k] = trim(row[k]+weight.times(table[s.mirror-k*p]+before), weight.m)
	}
}

// nearLeavesGo uses that below 2^50, the integer part of (x + ½)·(1/k) is exactly x/k.
func nearLeavesGo(row []uint64, inverses []float64, table []uint64, x float64, before uint64, weight scaler) {
	inverses = inverses[:len(row)]
	for k, inverse := range inverses {
		row[k] = trim(row[k]+weight.times(table[(int64(x*inverse)+1)>>1]+before), weight.m)
	}
}

// hardLeaves adds the leaves with their composites, and returns the sum of all those.
func (s *segment) hardLeaves(row []uint64, class, index int, first, last uint64) uint64 {
	p, weight, table := uint64(s.primes[index]), s.weights[index], s.primeSums[class]
	sums, blocks, before, x := s.sums[class], s.blocks[class], s.before[class][index], float64(s.n/p)+0.5
	s.pay(hardLeafCost * float64(max(first, last+1)-first))
	// The running sum has two words, and shifted multiplies the high one.
	shifted := newScaler(s.m, s.m.Reduce(weight.w, 0))
	var hi, lo, passed uint64
	for k := last; k >= first; k-- {
		cell := s.mirror - k*p
		if s.hi <= s.root {
			cell = uint64(int64(x*s.inverseK[k])+1) / 2
		}
		end := cell + 1 - s.origin
		hi, lo = addWords(hi, lo, blocks[passed:end/blockCells])
		passed = end / blockCells
		sumLo, carry := bits.Add64(lo, table[cell]+before, 0)
		sumHi, sumLo := addWords(hi+carry, sumLo, sums[passed*blockCells:end])
		row[k] = trim(row[k]+trim(weight.times(sumLo)+shifted.times(sumHi), weight.m), weight.m)
	}
	hi, lo = addWords(hi, lo, blocks[passed:])
	return s.m.Reduce(hi%s.m.M, lo)
}

// addWords adds residues to a sum of two words. Two of them fit in one.
func addWords(hi, lo uint64, words []uint64) (_, _ uint64) {
	var carry uint64
	for i := 1; i < len(words); i += 2 {
		lo, carry = bits.Add64(lo, words[i-1]+words[i], 0)
		hi, _ = bits.Add64(hi, 0, carry)
	}
	if len(words) > 0 { // the odd one out, with no branch on that
		lo, carry = bits.Add64(lo, words[len(words)-1]&-uint64(len(words)&1), 0)
		hi += carry
	}
	return hi, lo
}

// largePrimes adds the leaves of the primes that have no stage. Each has few k, so it goes by k.
func (s *segment) largePrimes(v vector) {
	if len(s.weights) >= len(s.inverses) {
		return
	}
	least := uint64(s.primes[len(s.weights)])
	values, sums := s.atPrimes[0], make([]dot, len(v))
	for k := uint64(1); k <= min(s.large, s.n/least/max(least, s.lo+1)) && !s.stopped; k++ {
		x := s.n / k
		end := s.roughPi(min(wide.Sqrt(x), x/(s.lo+1)))
		first := min(end, max(len(s.weights), s.roughPi(min(s.root, x/(s.hi+1)))))
		s.pay(easyLeafCost * float64(len(v)*(end-first)))
		clear(sums)
		if len(v) == 1 && s.hi <= s.root {
			sums[0] = nearPrimes(s.primeSums[0], values[first:end], s.before[0][first:end], s.inverses[first:end], float64(x)+0.5)
		} else {
			for i := first; i < end; i++ {
				p := uint64(s.primes[i])
				cell := s.cell(uint64(int64((float64(x) + 0.5) * s.inverses[i])))
				for from, to := range s.classes.times[s.classes.of(p)] {
					sums[to] = sums[to].plus(values[i], s.primeSums[from][cell]+s.before[from][i])
				}
			}
		}
		for class, sum := range sums {
			v[class][k] = sum.mod(s.m)
		}
	}
}

//go:noinline
func nearPrimes(table, values, before []uint64, inverses []float64, x float64) (sum dot) {
	values, before = values[:len(inverses)], before[:len(inverses)]
	for i, inverse := range inverses {
		sum = sum.plus(values[i], table[(int64(x*inverse)+1)>>1]+before[i])
	}
	return sum
}
