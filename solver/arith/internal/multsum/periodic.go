package multsum

import (
	"math"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

const batch = lanes.Batch

// A period divides by a multiplication.
type period struct{ length, reciprocal uint64 }

func newPeriod(length uint64) period { return period{length, math.MaxUint64 / length} }

func (p period) divide(x uint64) (turns, rest uint64) {
	turns, _ = bits.Mul64(x+1, p.reciprocal)
	if rest = x - turns*p.length; rest >= p.length {
		return turns + 1, rest - p.length
	}
	return turns, rest
}

// A wheel numbers, from 0, the positive integers that none of its primes divides.
type wheel struct {
	period
	residues []uint64 // those from 1 to the period
	rank     []uint32 // how many are at most each number below the period
}

// newWheel makes its period a multiple of the given one.
func newWheel(primes []uint64, length uint64) wheel {
	for _, p := range primes {
		length *= p / wide.GCD(p, length)
	}
	w := wheel{period: newPeriod(length), rank: make([]uint32, length+1)}
	struck := make([]bool, length+1)
	for _, p := range primes {
		for i := p; i <= length; i += p {
			struck[i] = true
		}
	}
	for r := uint64(1); r <= length; r++ {
		if !struck[r] {
			w.residues = append(w.residues, r)
		}
		w.rank[r] = uint32(len(w.residues))
	}
	return w
}

// count is how many are at most x.
func (w *wheel) count(x uint64) int {
	turns, rest := w.divide(x)
	return int(turns)*len(w.residues) + int(w.rank[rest])
}

// fill lists them from an index on.
func (w *wheel) fill(out []uint64, first int) {
	start, j := uint64(first/len(w.residues))*w.length, first%len(w.residues)
	for i := range out {
		out[i] = start + w.residues[j]
		if j++; j == len(w.residues) {
			start, j = start+w.length, 0
		}
	}
}

// A periodic is, in each lane, a function that is a polynomial on each residue of a period.
type periodic struct {
	ring *lanes.Ring
	period
	columns     [][]lanes.Vec // by degree, then by residue
	polynomials lanes.Polynomials
}

func newPeriodic(r *lanes.Ring, length uint64, degree int, coefficient func(lane int, m, residue uint64, degree int) uint64) *periodic {
	g := &periodic{ring: r, period: newPeriod(length), columns: make([][]lanes.Vec, degree+1)}
	for t := range g.columns {
		for residue := range length {
			g.columns[t] = append(g.columns[t], r.From(func(lane int, m uint64) uint64 { return coefficient(lane, m, residue, t) }))
		}
	}
	g.polynomials = r.NewPolynomials(g.columns)
	return g
}

// values sets out to g at each x.
func (g *periodic) values(out []lanes.Vec, xs []uint64) {
	var which [batch]uint32
	for first := 0; first < len(xs); first += batch {
		part := xs[first:min(first+batch, len(xs))]
		for i := 0; g.length > 1 && i < len(part); i++ {
			_, residue := g.divide(part[i])
			which[i] = uint32(residue)
		}
		g.ring.Evaluate(out[first:], g.polynomials, which[:], part)
	}
}

// A closedForm gives the sums of a periodic over the numbers of a wheel. Up to
// period·s + r, that is a polynomial in s for each r.
type closedForm struct {
	ring *lanes.Ring
	wheel
	polynomials lanes.Polynomials // by the rank of r
}

// summed expands g(period·s + r) in powers of s by Taylor's formula, and sums those by
// Faulhaber's. It needs moduli with no prime factor up to the degree plus 1.
func (g *periodic) summed(primes []uint64) *closedForm {
	r, w := g.ring, newWheel(primes, g.length)
	columns, whole := make([][]lanes.Vec, len(g.columns)+1), make([]lanes.Vec, len(g.columns)+1)
	for t := range columns {
		columns[t] = make([]lanes.Vec, len(w.residues)+1)
	}
	powerSum := []lanes.Vec{{}, r.One} // Σ i^t over 0 ≤ i < s
	for t, taylor := 0, g; t < len(g.columns); t++ {
		if t > 0 {
			taylor, powerSum = taylor.derivative(r.Ratio(w.length, uint64(t))), nextPowerSum(r, powerSum)
		}
		taylor.values(columns[t][1:], w.residues)
		r.Accumulate(columns[t])
		r.AddScaled(whole[:len(powerSum)], powerSum, 1, columns[t][len(w.residues)])
	}
	for t, column := range columns {
		r.AddConstant(column, whole[t])
	}
	return &closedForm{r, w, r.NewPolynomials(columns)}
}

// derivative is scale·g′.
func (g *periodic) derivative(scale lanes.Vec) *periodic {
	r, columns := g.ring, make([][]lanes.Vec, len(g.columns)-1)
	for t := range columns {
		columns[t] = make([]lanes.Vec, g.length)
		r.AddScaled(columns[t], g.columns[t+1], 1, r.Mul(scale, r.Ratio(uint64(t+1), 1)))
	}
	return &periodic{r, g.period, columns, r.NewPolynomials(columns)}
}

// nextPowerSum takes the polynomial for Σ i^(t−1) to that for Σ i^t: t times its
// integral, plus the multiple of s that makes it 0 at 1.
func nextPowerSum(r *lanes.Ring, last []lanes.Vec) []lanes.Vec {
	next := make([]lanes.Vec, len(last)+1)
	for degree := 2; degree < len(next); degree++ {
		next[degree] = r.Mul(last[degree-1], r.Ratio(uint64(len(last)-1), uint64(degree)))
		next[1] = r.Sub(next[1], next[degree])
	}
	return next
}

// sums sets out to the sums up to each x.
func (c *closedForm) sums(out []lanes.Vec, xs []uint64) {
	var (
		which [batch]uint32
		turns [batch]uint64
	)
	for first := 0; first < len(xs); first += batch {
		part, period, rank := xs[first:min(first+batch, len(xs))], c.period, c.rank
		for i, x := range part {
			s, r := period.divide(x)
			turns[i], which[i] = s, rank[r]
		}
		c.ring.Evaluate(out[first:], c.polynomials, which[:], turns[:len(part)])
	}
}
