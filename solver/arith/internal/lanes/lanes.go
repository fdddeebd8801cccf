// Package lanes does arithmetic modulo eight numbers at once. A sum that is wanted
// for several functions, or modulo several primes, then finds its terms only once.
//
// Residues are in Montgomery's form, x·2^32 mod m. Each loop is a kernel in AVX2,
// with a twin in Go that says what it does.
package lanes

import "github.com/bezout-lab/bezout/solver/internal/wide"

const (
	// Width is the number of lanes.
	Width = 8
	// Bits is the size of a modulus. It leaves room to add four products before reducing.
	Bits = 30
	// Block is the number of cells that AddProducts and RunningSums keep a total for.
	Block = 1 << blockBits
	// Batch is how many numbers to give a kernel at a time, so that they stay in the cache.
	Batch = 256

	blockBits = 4
)

// A Vec has a residue in each lane. The zero value is 0.
type Vec [Width]uint32

// A Ring has the modulus of each lane. Lanes past the last one hold 0.
type Ring struct {
	// One is the number 1.
	One Vec

	m, inverse Vec // m·inverse is 1 modulo 2^32
	radix      Vec // the number 2^32
	width      int
}

// NewRing takes up to Width odd moduli below 2^Bits.
func NewRing(moduli []uint64) *Ring {
	r := &Ring{width: len(moduli)}
	for l, m := range moduli {
		one := 1 << 32 % m
		r.m[l], r.inverse[l], r.One[l], r.radix[l] = uint32(m), uint32(wide.OddInverse(m)), uint32(one), uint32(one*one%m)
	}
	return r
}

// From returns the Vec that has a number in each lane, given its modulus.
func (r *Ring) From(number func(lane int, m uint64) uint64) (x Vec) {
	for l, m := range r.m[:r.width] {
		x[l] = uint32(number(l, uint64(m)) % uint64(m))
	}
	return r.Mul(x, r.radix)
}

// Ratio is a/b in every lane. b must be coprime to the moduli.
func (r *Ring) Ratio(a, b uint64) Vec {
	return r.From(func(_ int, m uint64) uint64 {
		inverse, _ := wide.InvMod(b, m)
		return a % m * inverse
	})
}

// Residues sets out to the ordinary residues in one lane of xs.
func (r *Ring) Residues(out []uint32, xs []Vec, lane int) {
	for i := range xs {
		out[i] = reduce(uint64(xs[i][lane]), r.m[lane], r.inverse[lane])
	}
}

// SetResidues undoes Residues.
func (r *Ring) SetResidues(xs []Vec, residues []uint64, lane int) {
	for i, residue := range residues {
		xs[i][lane] = reduce(residue*uint64(r.radix[lane]), r.m[lane], r.inverse[lane])
	}
}

// Add is x + y.
func (r *Ring) Add(x, y Vec) Vec {
	sum := [1]Vec{x}
	r.add(sum[:], []Vec{y}, 0)
	return sum[0]
}

// Sub is x − y.
func (r *Ring) Sub(x, y Vec) Vec {
	for l := range y {
		y[l] = r.m[l] - y[l]
	}
	return r.Add(x, y)
}

// Mul is x·y.
func (r *Ring) Mul(x, y Vec) Vec {
	var product [1]Vec
	r.AddScaled(product[:], []Vec{x}, 0, y)
	return product[0]
}

// AddEach does out[i] += xs[i].
func (r *Ring) AddEach(out, xs []Vec) { r.add(out, xs[:len(out)], 1) }

// AddConstant does out[i] += x.
func (r *Ring) AddConstant(out []Vec, x Vec) { r.add(out, []Vec{x}, 0) }

// Accumulate turns xs into its running sums.
func (r *Ring) Accumulate(xs []Vec) {
	if len(xs) > 0 {
		r.accumulate(xs)
	}
}

// AddScaled does out[i] += w·xs[i·stride], in rising order of i.
func (r *Ring) AddScaled(out, xs []Vec, stride int, w Vec) {
	if len(out) > 0 {
		r.addScaled(out, xs[:(len(out)-1)*stride+1], stride, &w)
	}
}

// inOrder has the indices of a batch.
var inOrder = func() (indices [Batch]uint32) {
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}()

// Dot is Σ xs[i]·ys[i], over a batch at most.
func (r *Ring) Dot(xs, ys []Vec) Vec { return r.DotAt(xs, ys, inOrder[:len(ys)]) }

// DotAt is Σ weights[i]·table[at[i]].
func (r *Ring) DotAt(weights, table []Vec, at []uint32) (sum Vec) {
	for first := 0; first < len(at); first += Batch {
		end := min(first+Batch, len(at))
		r.dot(&sum, weights[first:end], table, at[first:end], inOrder[:end-first])
	}
	return sum
}

// Quotients sets out[i] to x/d, which must be below 2^31, where inverses[i] is 1/d. x must
// be below 2^50, since then the integer part of (x + ½)·(1/d) is exactly x/d.
func Quotients(out []uint32, x uint64, inverses []float64) {
	quotients(out, float64(x)+0.5, inverses[:len(out)])
}

// DotQuotients is Σ weights[i]·table[rank[x/d]], for such Quotients.
func (r *Ring) DotQuotients(weights, table []Vec, rank []uint32, x uint64, inverses []float64) (sum Vec) {
	// In one loop, the processor would have too few of these long chains under way: it took twice the time.
	var at [Batch]uint32
	for first := 0; first < len(inverses); first += Batch {
		end := min(first+Batch, len(inverses))
		Quotients(at[:end-first], x, inverses[first:])
		r.dot(&sum, weights[first:end], table, rank, at[:end-first])
	}
	return sum
}

// AddProducts adds w·values[i] to cells[at[i]], and to the total of its Block.
func (r *Ring) AddProducts(cells, blocks []Vec, at []uint32, values []Vec, w Vec) {
	r.addProducts(cells, blocks, at, values[:len(at)], &w)
}

// RunningSums sets out[i] to the sum of cells[:ends[i]]. The ends must not rise.
func (r *Ring) RunningSums(out, cells, blocks []Vec, ends []uint32) {
	r.runningSums(out[:len(ends)], cells, blocks, ends)
}

// Polynomials is a list of polynomials of one degree.
type Polynomials struct {
	terms        int
	coefficients []Vec // of each in turn, highest first; that of x^t is multiplied by 2^32t
}

// NewPolynomials is given the coefficient of x^t in polynomial i as columns[t][i].
func (r *Ring) NewPolynomials(columns [][]Vec) Polynomials {
	p := Polynomials{len(columns), make([]Vec, len(columns)*len(columns[0]))}
	scale, scaled := r.One, make([]Vec, len(columns[0]))
	for t, column := range columns {
		clear(scaled)
		r.AddScaled(scaled, column, 1, scale)
		for i, c := range scaled {
			p.coefficients[(i+1)*p.terms-1-t] = c
		}
		scale = r.Mul(scale, r.radix)
	}
	return p
}

// Evaluate sets out[i] to polynomial which[i] at xs[i], which must be below 2^60.
func (r *Ring) Evaluate(out []Vec, p Polynomials, which []uint32, xs []uint64) {
	out, which = out[:len(xs)], which[:len(xs)]
	for i, polynomial := range which {
		out[i] = p.coefficients[int(polynomial)*p.terms]
	}
	for t := 1; t < p.terms; t++ {
		r.horner(out, p.coefficients[t:], p.terms, which, xs)
	}
}
