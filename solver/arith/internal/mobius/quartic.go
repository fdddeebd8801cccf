package mobius

import (
	"context"
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

const (
	// MaxQuarticStep bounds the steps of a Quartic, so that W's coefficients fit in 128 bits.
	MaxQuarticStep = 1 << 40
	quarticCost    = 150 // cycles for a value of W
)

// A Quartic is a Stream for a quasi-polynomial Q of degree up to 4, and N up to 1e18.
// Its weights are too large for pairs, so it finds M′ at each large quotient.
type Quartic struct {
	spikes *weights
	// With y = len(table)·t + r, 24·W(y) is the polynomial table[r] in t.
	table func() [][5]wide.Sum
}

// NewQuartic takes the first 4m steps of a q that is a cubic on each residue of m,
// and what the early steps have more.
func NewQuartic(q, early []int64, skip []uint64) *Quartic {
	return &Quartic{newWeights(Steps{Early: early}, skip), sync.OnceValue(func() [][5]wide.Sum { return quarticTable(q, skip) })}
}

// quarticTable finds W on five periods, and interpolates each residue.
func quarticTable(q []int64, skip []uint64) [][5]wide.Sum {
	m, divisors := len(q)/4, wheelDivisors(skip)
	period := m * int(divisors[len(divisors)-1].d)
	table := make([][5]wide.Sum, period)
	at := func(j int) *wide.Sum { return &table[j%period][j/period] }
	for j := 1; j < 5*period; j++ {
		if j <= len(q) {
			*at(j) = wide.From(q[j-1])
		} else { // the fourth difference is 0
			*at(j) = at(j - m).Add(*at(j - 3*m)).Times(4).Add(at(j - 2*m).Times(-6)).Add(at(j - 4*m).Times(-1))
		}
	}
	for _, p := range sieve.WheelPrimes {
		for j := (5*period - 1) / int(p); j >= 1 && !slices.Contains(skip, p); j-- {
			*at(j * int(p)) = at(j * int(p)).Add(at(j).Times(-1))
		}
	}
	for j := 1; j < 5*period; j++ {
		*at(j) = at(j).Add(*at(j - 1))
	}
	// 24 times the inverse of Vandermonde's matrix at t = 0 to 4.
	inverse := [5][5]int64{{24}, {-50, 96, -72, 32, -6}, {35, -104, 114, -56, 11}, {-10, 36, -48, 28, -6}, {1, -4, 6, -4, 1}}
	for r, values := range table {
		table[r] = [5]wide.Sum{}
		for i, row := range inverse {
			for t, c := range row {
				table[r][i] = table[r][i].Add(values[t].Times(c))
			}
		}
	}
	return table
}

// At returns F(n), and reports its progress under the label.
func (s *Quartic) At(ctx context.Context, label string, n uint64) (*big.Int, error) {
	p := fullPlan(n)
	m := work.NewMeter(ctx, label, p.totalCost()+quarticCost*0.9*float64(wide.Sqrt(n)))
	defer m.Close()
	var (
		mu    sync.Mutex
		parts []*quarticPart
	)
	newPart := func(j Job) *quarticPart {
		mu.Lock()
		defer mu.Unlock()
		parts = append(parts, &quarticPart{streamPart: streamPart{p, j, weighted{weights: s.spikes}}, meter: m, table: s.table()})
		return parts[len(parts)-1]
	}
	top, _, err := run(m, p, func(j Job) observer { return newPart(j) })
	if err != nil {
		return nil, err
	}
	last := newPart(Job{})
	last.addRun(1, len(top)-1, func(i int) int64 { return top[i+1] })
	for _, spike := range s.spikes.spikes[:last.spikesUpTo(p.top())] {
		last.sum.plain = last.sum.plain.PlusProduct(spike.weight, top[spike.j])
	}
	sum := new(big.Int)
	for _, part := range parts {
		spikes := part.sum.big()
		sum.Add(sum, part.plus.big()).Sub(sum, part.minus.big()).Add(sum, spikes.Mul(spikes, big.NewInt(24)))
	}
	return sum.Quo(sum, big.NewInt(24)), m.Err()
}

// A quarticPart sums 24·μ′(g)·W(N/g) over one job's cells. Its streamPart has the spikes.
type quarticPart struct {
	streamPart
	meter       *work.Meter
	table       [][5]wide.Sum
	plus, minus long
}

// add adds 24·c·W(y), by Horner's rule.
func (p *quarticPart) add(c int64, y uint64) {
	t, coefficients := y/uint64(len(p.table)), &p.table[y%uint64(len(p.table))]
	var value long
	for i := 4; i >= 0; i-- {
		hi, lo := coefficients[i].Words()
		sign := uint64(int64(hi) >> 63)
		next := long{lo, hi, sign, sign, sign}
		if i < 4 {
			next.addProduct(&value, t)
		}
		value = next
	}
	if c > 0 {
		p.plus.addProduct(&value, uint64(c))
	} else {
		p.minus.addProduct(&value, uint64(-c))
	}
}

// addRun adds 24·w(first+i)·value(i) for i < n, by parts.
func (p *quarticPart) addRun(first uint64, n int, value func(i int) int64) {
	last := int64(0)
	for i := 0; i < n && (i%pollEvery != 0 || p.meter.Add(quarticCost*float64(min(pollEvery, n-i)))); i++ {
		if next := value(i); next != last {
			p.add(last-next, first+uint64(i)-1)
			last = next
		}
	}
	p.add(last, first+uint64(n)-1)
}

func (p *quarticPart) segment(s *sieve.Segment) {
	p.streamPart.segment(s)
	if p.job.First < p.plan.Near {
		for g, mu := range s.Mobius(s.Bounds()) {
			p.add(mu, p.plan.n.over(g))
		}
		p.meter.Add(quarticCost * sieve.Density * sieve.CellSpan * float64(len(s.Cells)))
	}
}

func (p *quarticPart) far(first uint64, values []farValue) {
	p.addRun(first, len(values), func(i int) int64 { return values[i].sum })
}

func (p *quarticPart) done(total int64) {
	p.streamPart.done(total)
	p.add(-total, p.plan.top())
	if p.job.First >= p.plan.Near {
		p.add(total, p.plan.above(p.job.End))
	}
}

// A long is a signed integer of 320 bits, low word first.
type long [5]uint64

func (z *long) addProduct(x *long, y uint64) {
	carry := uint64(0)
	for i := range z {
		hi, lo := bits.Mul64(x[i], y)
		lo, a := bits.Add64(lo, carry, 0)
		sum, b := bits.Add64(z[i], lo, 0)
		z[i], carry = sum, hi+a+b
	}
}

func (z *long) big() *big.Int {
	x := big.NewInt(int64(z[4]))
	for i := 3; i >= 0; i-- {
		x.Lsh(x, 64).Add(x, new(big.Int).SetUint64(z[i]))
	}
	return x
}
