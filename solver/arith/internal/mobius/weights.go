package mobius

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/pages"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

const (
	// MaxStep bounds the numbers in Steps, and MaxPeriod their count, so that
	// weights fit in 64 bits.
	MaxStep   = 1 << 16
	MaxPeriod = 24
)

// Steps describes q(k) = Q(k) − Q(k−1) for a quasi-polynomial Q of degree 2 or less.
// With m the length of Value and Slope, which may be 0,
// q(m·t + r + 1) = Value[r] + t·Slope[r], plus Early[k−1] where there is one.
type Steps struct{ Value, Slope, Early []int64 }

// fill sets zeros to q(1), q(2) and so on. It stops short at an error.
func (s Steps) fill(q []int64, err func() error) {
	m := len(s.Value)
	copy(q, s.Value)
	for k, r := m, 0; k < len(q) && m > 0 && (k%pollEvery != 0 || err() == nil); k++ {
		q[k] = q[k-m] + s.Slope[r]
		if r++; r == m {
			r = 0
		}
	}
	for k := range min(len(q), len(s.Early)) {
		q[k] += s.Early[k]
	}
}

// weights is w(j) = Σ μ(d)·q(j/d), over the d that divide j and the product of
// the wheel's primes that are not skipped. Then Σ μ(g)·Q(N/g) over the g free of
// skipped primes is Σ μ′(g)·W(N/g), where W is the running sum of w.
//
// w has a part that is linear on each residue class, and a few spikes.
type weights struct {
	period uint64
	prefix []linear // prefix[r] is the sum of w(period·t + i) over 1 ≤ i ≤ r
	spikes []spike  // by rising j
}

// A linear is value + t·slope.
type linear struct{ value, slope int64 }

type spike struct {
	j      uint64
	weight int64
}

func newWeights(q Steps, skip []uint64) *weights {
	divisors := wheelDivisors(skip)
	w := new(weights)
	for i, early := range q.Early {
		for _, d := range divisors {
			if early != 0 {
				w.spikes = append(w.spikes, spike{d.d * uint64(i+1), d.mu * early})
			}
		}
	}
	slices.SortFunc(w.spikes, func(a, b spike) int { return cmp.Compare(a.j, b.j) })

	m := uint64(len(q.Value))
	if m == 0 {
		return w
	}
	w.period = m * divisors[len(divisors)-1].d
	if w.period < 64 {
		w.period *= 64 // keeps the squares of y/period well inside 128 bits
	}
	w.prefix = pages.Make[linear](w.period + 1)
	for _, d := range divisors {
		turns := int64(w.period / d.d / m)
		for r := range m {
			value, slope := d.mu*q.Value[r], d.mu*q.Slope[r]
			for j := d.d * (r + 1); j <= w.period; j += d.d * m {
				w.prefix[j].value += value
				w.prefix[j].slope += slope * turns
				value += slope
			}
		}
	}
	for r := range w.period {
		w.prefix[r+1].value += w.prefix[r].value
		w.prefix[r+1].slope += w.prefix[r].slope
	}
	return w
}

// A weighted is a sum of multiples of the values of w's linear part and of its
// running sum W. With y = period·t + r and (a, b) = prefix[period],
//
//	W(y) = a·t + b·t(t−1)/2 + prefix[r].value + prefix[r].slope·t.
type weighted struct {
	*weights
	plain wide.Sum // of the last two terms
	turns int64    // of t
	pairs wide.Sum // of t(t−1)
}

// addPrefix adds c·W(y), for |c·y/period| < 2^63.
func (s *weighted) addPrefix(y size, c int64) {
	t, r := y.split(s.period)
	p, ct := s.prefix[r], c*int64(t)
	s.plain = s.plain.PlusProduct(c, p.value)
	s.plain = s.plain.PlusProduct(ct, p.slope)
	s.turns += ct
	s.pairs = s.pairs.PlusProduct(ct, int64(t)-1)
}

// addCells adds μ′(g)·W(n/g) for the g of a segment. It divides in batches, so that
// the loads from prefix, which miss the cache, overlap.
func (s *weighted) addCells(n size, segment *sieve.Segment) {
	const batch = 16 // cells
	var ys [64 * batch]uint64
	for first := 0; first < len(segment.Cells); first += batch {
		for _, mu := range [2]int64{1, -1} {
			count := 0
			for i, c := range segment.Cells[first:min(first+batch, len(segment.Cells))] {
				mask := c.Plus
				if mu < 0 {
					mask = c.Minus
				}
				for ; mask != 0; mask &= mask - 1 {
					g := sieve.Lowest(segment.First+uint64(first+i), mask)
					if g <= n.hi {
						s.addPrefix(n.quotient(g), mu)
						continue
					}
					ys[count] = n.over(g)
					count++
				}
			}
			s.addPrefixes(ys[:count], mu)
		}
	}
}

// addPrefixes adds mu·W(y) for falling y. Long runs of them share their t.
func (s *weighted) addPrefixes(ys []uint64, mu int64) {
	for len(ys) > 0 {
		t := ys[0] / s.period
		values, slopes, count := sumFrom(s.prefix, ys, t*s.period)
		ct := mu * int64(count) * int64(t)
		s.plain = s.plain.Add(values.Add(slopes.Times(int64(t))).Times(mu))
		s.turns += ct
		s.pairs = s.pairs.PlusProduct(ct, int64(t)-1)
		ys = ys[count:]
	}
}

// sumFrom adds up prefix[y − start] until a y is below start.
func sumFrom(prefix []linear, ys []uint64, start uint64) (values, slopes wide.Sum, count int) {
	for ; count < len(ys) && ys[count] >= start; count++ {
		p := prefix[ys[count]-start]
		values, slopes = values.Plus(p.value), slopes.Plus(p.slope)
	}
	return values, slopes, count
}

// addRun adds w(first+i)·values[i].sum for each i.
func (s *weighted) addRun(first uint64, values []farValue) {
	t, r := int64((first-1)/s.period), (first-1)%s.period
	sum := s.plain
	for ; len(values) > 0; t, r = t+1, 0 {
		prefix := s.prefix[r:]
		count := min(len(values), len(prefix)-1)
		last := prefix[0].value + t*prefix[0].slope
		for i, p := range prefix[1 : count+1] {
			next := p.value + t*p.slope
			sum = sum.PlusProduct(next-last, values[i].sum)
			last = next
		}
		values = values[count:]
	}
	s.plain = sum
}

func (s *weighted) big() *big.Int {
	sum := s.plain.Big()
	if s.period > 0 {
		whole, turns, pairs := s.prefix[s.period], big.NewInt(s.turns), s.pairs.Big()
		sum.Add(sum, turns.Mul(turns, big.NewInt(whole.value)))
		sum.Add(sum, pairs.Mul(pairs.Rsh(pairs, 1), big.NewInt(whole.slope)))
	}
	return sum
}
