package multsum

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A series is a function whose running sums are known. It gives any word that has
// the right residue, many at a time.
type series interface {
	// values sets out to the values from first on.
	values(out []uint64, first uint64)
	// sums sets out to the sums up to each v.
	sums(out, vs []uint64)
}

func sumAt(s series, v uint64) uint64 {
	var out [1]uint64
	s.sums(out[:], []uint64{v})
	return out[0]
}

// ones is the series 1.
type ones struct{}

func (ones) values(out []uint64, _ uint64) {
	for i := range out {
		out[i] = 1
	}
}

func (ones) sums(out, vs []uint64) { copy(out, vs) }

// naturals is the series i.
type naturals struct{ m wide.Modulus }

func (naturals) values(out []uint64, first uint64) {
	for i := range out {
		out[i] = first + uint64(i)
	}
}

func (s naturals) sums(out, vs []uint64) {
	for i, v := range vs {
		hi, lo := bits.Mul64((v+1)/2, v|1)
		if out[i] = lo; hi != 0 {
			out[i] = s.m.Reduce(hi%s.m.M, lo)
		}
	}
}

// twisted is the series χ(i)·i^k.
type twisted struct {
	easyFactor
	closed *powerSum
	table  []uint64 // the first sums
}

func (s *twisted) value(i uint64) uint64 {
	if i < uint64(len(s.table)) {
		return s.closed.m.Sub(s.table[i], s.table[i-1])
	}
	return s.at(s.closed.m, i)
}

func (s *twisted) values(out []uint64, first uint64) {
	for i := range out {
		out[i] = s.value(first + uint64(i))
	}
}

func (s *twisted) sums(out, vs []uint64) {
	for i, v := range vs {
		if v < uint64(len(s.table)) {
			out[i] = s.table[v]
		} else {
			out[i] = s.closed.at(v)
		}
	}
}

// mertens is the series μ, at the quotients of its table.
type mertens struct {
	*mobius.Table
	bias uint64 // a multiple of the modulus that keeps sums positive
}

func (s mertens) values(out []uint64, first uint64) {
	before := s.At(first - 1)
	for i := range out {
		now := s.At(first + uint64(i))
		out[i], before = s.bias+uint64(now-before), now
	}
}

func (s mertens) sums(out, vs []uint64) {
	for i, v := range vs {
		out[i] = s.bias + uint64(s.upTo(v))
	}
}

func (s mertens) upTo(v uint64) int64 {
	if v > s.Root {
		v = s.Len + 1 - s.N/v
	}
	return s.At(v)
}

// A pair is the Dirichlet convolution of two series. By the hyperbola method its sum up to v is
//
//	Σ a(i)·B(v/i) + b(i)·A(v/i) − A(√v)·B(√v),  over i ≤ √v.
type pair struct {
	m     wide.Modulus
	meter *work.Meter
	a, b  series
	// exact keeps, for the next modulus, the parts that two words can hold.
	exact *sync.Map
}

const (
	// partSteps is the number of i in a part of a sum, which takes a millisecond or so.
	partSteps     = 1 << 17
	hyperbolaCost = 12 // cycles for each i
)

func parts(v uint64) int { return int(wide.Sqrt(v)/partSteps) + 1 }

// A scratch is one thread's room for part.
type scratch struct{ quotients, values, sums [256]uint64 }

// part is one of the parts of the sum up to v.
func (p pair) part(s *scratch, v uint64, part int) uint64 {
	root := wide.Sqrt(v)
	first, end := max(1, uint64(part)*partSteps), min(root+1, uint64(part+1)*partSteps)
	p.meter.Add(hyperbolaCost * float64(end-first))
	var total uint64
	if sum, ok := p.exact.Load([2]uint64{v, first}); ok {
		total = wide.Residue(sum.(*big.Int), p.m.M)
	} else if sum, ok := p.commonTerms(v, first, end); ok {
		p.exact.Store([2]uint64{v, first}, sum.Big())
		total = wide.Residue(sum.Big(), p.m.M)
	} else {
		total = p.terms(s, v, first, end)
	}
	if part == 0 {
		total = p.m.Sub(total, dot{}.plus(sumAt(p.a, root), sumAt(p.b, root)).mod(p.m))
	}
	return total
}

// commonTerms is terms, in a loop of its own, for the pairs that make d, σ and φ. v is below 2^62.
func (p pair) commonTerms(v, first, end uint64) (sum wide.Sum, ok bool) {
	_, natural := p.a.(naturals)
	mu, withMobius := p.b.(mertens)
	numerator := float64(v)
	quotient := func(i uint64) uint64 {
		if v < 1<<53 { // where floats are exact
			return uint64(int64(numerator / float64(int64(i))))
		}
		return v / i
	}
	switch {
	case p.a == ones{} && p.b == ones{}:
		var quotients uint64
		for i := first; i < end; i++ {
			if quotients += quotient(i); quotients >= 1<<62 {
				sum, quotients = sum.PlusUnsigned(quotients, 2), 0
			}
		}
		return sum.PlusUnsigned(quotients, 2), true
	case natural && p.b == ones{}:
		for i := first; i < end; i++ {
			q := quotient(i)
			sum = sum.PlusUnsigned(q, q+1+2*i)
		}
		return sum.Half(), true
	case natural && withMobius:
		small, i := mu.Small(), first
		for ; i < end && quotient(i) > mu.Root; i++ {
			q := quotient(i)
			sum = sum.PlusScaled(q|1, int64((q+1)/2)*int64(small[i]-small[i-1])).Plus(int64(i) * mu.upTo(q))
		}
		for i < end { // q is at most 1e8 now, so 256 terms fit a word
			var run int64
			for last := min(i+256, end); i < last; i++ {
				q := int64(quotient(i))
				run += int64(small[i]-small[i-1])*(q*(q+1)>>1) + int64(i)*int64(small[q])
			}
			sum = sum.Plus(run)
		}
		return sum, true
	}
	return sum, false
}

// terms is the sum over the i in [first, end).
func (p pair) terms(s *scratch, v, first, end uint64) uint64 {
	var sum dot
	for ; first < end; first += uint64(len(s.quotients)) {
		count := min(end-first, uint64(len(s.quotients)))
		quotients, values, sums := s.quotients[:count], s.values[:count], s.sums[:count]
		divide(quotients, v, first)
		p.a.values(values, first)
		p.b.sums(sums, quotients)
		if sum = addDot(sum, values, sums); p.a != p.b {
			p.b.values(values, first)
			p.a.sums(sums, quotients)
			sum = addDot(sum, values, sums)
		}
	}
	total := sum.mod(p.m)
	if p.a == p.b {
		total = p.m.Add(total, total)
	}
	return total
}

// divide sets out to v/first, v/(first + 1), and so on.
func divide(out []uint64, v, first uint64) {
	if v >= 1<<53 { // where floats are no longer exact
		for i := range out {
			out[i] = v / (first + uint64(i))
		}
		return
	}
	numerator := float64(v)
	for i := range out {
		out[i] = uint64(int64(numerator / float64(int64(first)+int64(i))))
	}
}

//go:noinline
func addDot(sum dot, xs, ys []uint64) dot {
	ys = ys[:len(xs)]
	for i, x := range xs {
		sum = sum.plus(x, ys[i])
	}
	return sum
}

// total adds up do over the jobs, on all threads.
func total(meter *work.Meter, m wide.Modulus, jobs int, do func(s *scratch, job int) uint64) (uint64, error) {
	var mu sync.Mutex
	var sum uint64
	rooms := make([]scratch, meter.Threads())
	err := meter.Each(len(rooms), jobs, func(thread, job int) {
		part := do(&rooms[thread], job)
		mu.Lock()
		defer mu.Unlock()
		sum = m.Add(sum, part)
	})
	return sum, err
}

// SigmaSum returns the sum of the k-th powers of the divisors of the numbers up to
// n, in O(√n) time for each 63 bits of the result.
func SigmaSum(ctx context.Context, n uint64, k int) (*big.Int, error) {
	// It is Σ d^k·⌊n/d⌋, which is at most n^(k+1), or n·(1 + ln n) for k = 0.
	size := math.Log2(float64(n) + 1)
	basis := crt.New(modulusBits, size+max(float64(k)*size, 6))
	meter := work.NewMeter(ctx, "sigmaSum", hyperbolaCost*float64(len(basis.Primes))*math.Sqrt(float64(n)))
	defer meter.Close()
	var exact sync.Map
	residues := make([]uint64, len(basis.Primes))
	for i, prime := range basis.Primes {
		m := wide.NewModulus(prime)
		p := pair{m, meter, easyFactor{degree: k, character: 1}.series(m, 0, nil), ones{}, &exact}
		var err error
		if residues[i], err = total(meter, m, parts(n), func(s *scratch, job int) uint64 { return p.part(s, n, job) }); err != nil {
			return nil, err
		}
	}
	return basis.Join(func(i int) uint64 { return residues[i] }), nil
}
