package arith

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"sync/atomic"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

const (
	// Sum works modulo primes just below 2^modulusBits, so that a run of products
	// fits in 128 bits.
	modulusBits = 59
	runLength   = 256
	pairCost    = 16 // cycles
)

// Sum returns Σ (W(g) − W(g−1))·F(⌊n/g⌋) over all g ≤ n, for n ≤ MaxSumN.
//
// It evaluates Q and W about 2√n times each, and takes about 60·√n bytes, and
// 48·√n more for each whose values have 58 to 128 bits. The time is O(n^⅔) for each 59 bits of the result.
func (c *Count) Sum(ctx context.Context, n uint64, w Sequence) (*big.Int, error) {
	w, err := checkSequence(w)
	if err != nil {
		return nil, err
	}
	if err := work.AtMost("n", n, MaxSumN); err != nil {
		return nil, err
	}
	quotients := mobius.NewQuotients(n)
	passes := 2 * 1.5 * pairCost * math.Pow(float64(n), 2.0/3) // as if two moduli will do
	m := work.NewMeter(ctx, "Sum", mobius.TableCost(n, c.skip)+2*evalCost*float64(quotients.Len)+passes)
	defer m.Close()
	rows := make([][3]uint64, quotients.Len+1)
	qs, ws, ms := &column{rows: rows}, &column{rows: rows, member: 1}, &column{rows: rows, member: 2}
	qs.tabulate(m, c.q, quotients)
	ws.tabulate(m, w, quotients)
	if err := m.Err(); err != nil {
		return nil, err
	}
	mertens, err := mobius.NewTable(m, n, c.skip)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i][ms.member] = uint64(mertens.At(uint64(i)))
	}

	basis := crt.New(modulusBits, float64(sumBits(quotients, qs, ws)))
	t := triples{Quotients: quotients, meter: m, sums: rows, pairCost: pairCost * 2 / float64(len(basis.Moduli))}
	residues := make([]uint64, len(basis.Moduli))
	for i := range residues {
		t.modulus = basis.Moduli[i]
		for _, sequence := range []*column{qs, ws, ms} {
			sequence.reduce(m, t.modulus)
		}
		if residues[i], err = t.total(); err != nil {
			return nil, err
		}
	}
	return basis.Join(func(i int) uint64 { return residues[i] }), nil
}

// sumBits bounds the bit length of Sum. That has a term for each quotient y: a
// difference of two values of W, times F(y). And |F(y)| ≤ y·(1 + ln y)·c, where
// c is the largest |Q(x)|/x at the quotients up to y.
func sumBits(quotients mobius.Quotients, q, w *column) int {
	const logBits = 6 // 1 + ln y < 64
	ratio, largest := math.MinInt, 0
	for i := uint64(1); i <= quotients.Len; i++ {
		y, mirror := bits.Len64(quotients.Value(i)), quotients.Len+1-i
		ratio = max(ratio, q.bitLen(i)-y+1)
		difference := 1 + max(w.bitLen(mirror), w.bitLen(max(mirror-1, 1)))
		largest = max(largest, difference+y+logBits+ratio)
	}
	return largest + bits.Len64(quotients.Len)
}

// triples sums f₀(a)·f₁(b)·f₂(c) over abc ≤ N modulo a prime, given the running
// sums of the three functions at each quotient. It goes by the least of a, b
// and c, and then by Dirichlet's hyperbola: 1.5·N^⅔ steps.
type triples struct {
	mobius.Quotients
	meter    *work.Meter
	pairCost float64
	modulus  uint64
	sums     [][3]uint64
}

func (t *triples) total() (uint64, error) {
	var total atomic.Uint64
	err := t.meter.Each(t.meter.Threads(), int(wide.Cbrt(t.N)), func(_, job int) {
		part := t.withLeast(uint64(job + 1))
		for old := total.Load(); !total.CompareAndSwap(old, (old+part)%t.modulus); old = total.Load() {
		}
	})
	return total.Load(), err
}

// term is the three functions at b ≤ √N.
func (t *triples) term(b uint64) (f0, f1, f2 uint64) {
	difference := func(x, y uint64) uint64 { return x - y + t.modulus&uint64(int64(x-y)>>63) }
	now, last := &t.sums[b], &t.sums[b-1]
	return difference(now[0], last[0]), difference(now[1], last[1]), difference(now[2], last[2])
}

// withLeast is the sum over the triples whose least member is a.
func (t *triples) withLeast(a uint64) uint64 {
	v := wide.Sqrt(t.N / a)
	// cross[i] sums f(b)·G(N/ab) + g(b)·F(N/ab) over a < b ≤ v, where f and g
	// are the functions other than the i-th.
	var cross [3]uint64
	for first := a + 1; first <= v && t.meter.Add(t.pairCost*float64(min(runLength, v+1-first))); first += runLength {
		for i, sum := range t.run(a, first, min(first+runLength-1, v)) {
			cross[i] = (cross[i] + sum.Mod(t.modulus)) % t.modulus
		}
	}
	var f [3]uint64
	f[0], f[1], f[2] = t.term(a)
	far := t.sums[t.Index(a*a)]
	var total wide.Sum
	for i, others := range [3][2]int{{1, 2}, {0, 2}, {0, 1}} {
		// Member i is the first that equals a: earlier ones exceed it.
		var pairs wide.Sum
		var below [2]uint64
		for side, j := range others {
			below[side] = t.sums[a][j]
			if j > i {
				below[side] = t.sums[a-1][j]
				pairs = pairs.PlusUnsigned(f[j], far[others[1-side]])
			}
		}
		pairs = pairs.PlusUnsigned(cross[i], 1)
		pairs = pairs.PlusUnsigned(below[0], below[1])
		pairs = pairs.PlusUnsigned(t.modulus-t.sums[v][others[0]], t.sums[v][others[1]])
		total = total.PlusUnsigned(f[i], pairs.Mod(t.modulus))
	}
	return total.Mod(t.modulus)
}

// run is the part of cross for b from first to last.
func (t *triples) run(a, first, last uint64) [3]wide.Sum {
	var c0, c1, c2 wide.Sum
	for b := first; b <= last; b++ {
		f0, f1, f2 := t.term(b)
		far := &t.sums[t.Index(a*b)]
		c0 = c0.PlusUnsigned(f1, far[2]).PlusUnsigned(f2, far[1])
		c1 = c1.PlusUnsigned(f0, far[2]).PlusUnsigned(f2, far[0])
		c2 = c2.PlusUnsigned(f0, far[1]).PlusUnsigned(f1, far[0])
	}
	return [3]wide.Sum{c0, c1, c2}
}
