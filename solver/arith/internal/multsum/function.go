package multsum

import "github.com/bezout-lab/bezout/solver/internal/wide"

// A function is a completely multiplicative function modulo m, whose sums are kept apart by class.
type function struct {
	m       wide.Modulus
	classes *classes
	// values sets out to f at consecutive primes, from the one with this index. Any thread may call it.
	values func(out, primes []uint64, index int)
}

// A vector has a row of residues for each class.
type vector [][]uint64

// resized returns so many rows, in the memory of v if it has room, whose values are then left over.
func (v vector) resized(classes int, length uint64) vector {
	v = append(v[:cap(v)], make(vector, max(0, classes-cap(v)))...)[:classes]
	for c, row := range v {
		if uint64(cap(row)) < length {
			row = make([]uint64, length)
		}
		v[c] = row[:length]
	}
	return v
}

// part is a range of each row, set to zero.
func (v vector) part(first, end uint64) vector {
	rows := make(vector, len(v))
	for c, row := range v {
		rows[c] = row[first:end]
		clear(rows[c])
	}
	return rows
}

// newVector has room for the large quotients, by k.
func (g *grid) newVector(classes int) vector { return vector{}.resized(classes, g.large+1) }

// evaluate sets out to a polynomial at each x.
func evaluate(out []uint64, m wide.Modulus, polynomial, xs []uint64) {
	degree := len(polynomial) - 1
	if degree == 0 {
		for i := range out {
			out[i] = polynomial[0]
		}
		return
	}
	leading := newScaler(m, polynomial[degree])
	for i, x := range xs {
		out[i] = trim(leading.times(x)+polynomial[degree-1], m.M)
	}
	for degree -= 2; degree >= 0; degree-- {
		for i, x := range xs {
			out[i] = trim(m.Mul(out[i], x)+polynomial[degree], m.M)
		}
	}
}

// tabulate makes f the extension's function: it takes f at the grid's primes, and
// sums it over the rough primes up to each small quotient.
func (x *extension) tabulate(f *function) {
	x.function = f
	x.atPrimes = x.atPrimes.resized(1, uint64(len(x.primes)))
	x.primeSums = x.primeSums.resized(f.classes.count(), x.cells())
	_ = x.meter.Each(x.meter.Threads(), len(x.cuts)-1, func(_, job int) { // the caller asks the meter
		lo, hi := max(13, x.cuts[job]), max(13, x.cuts[job+1])
		index, rows := x.roughPi(lo), x.primeSums.part(x.span(job))
		var primes, values [512]uint64
		for after := lo; after < hi; {
			var batch []uint64
			batch, after = x.pi.Fill(primes[:], after, hi)
			f.values(values[:len(batch)], batch, index)
			copy(x.atPrimes[0][min(index, len(x.primes)):], values[:len(batch)])
			x.addToCells(batch, values[:len(batch)])
			if index += len(batch); !x.meter.Add(primeCost * float64(len(batch))) {
				return
			}
		}
		for _, row := range rows {
			accumulate(row, f.m.M)
		}
	})
	for _, row := range x.primeSums {
		before := make([]uint64, len(x.cuts))
		for job := range len(x.cuts) - 1 {
			if first, end := x.span(job); first < end {
				before[job+1] = row[end-1]
			}
		}
		accumulate(before, f.m.M)
		_ = x.meter.Each(x.meter.Threads(), len(x.cuts)-1, func(_, job int) {
			first, end := x.span(job)
			for cell, sum := range row[first:end] {
				row[first+uint64(cell)] = trim(sum+before[job], f.m.M)
			}
		})
	}
}

// addToCells is given primes that are all on one side of √n.
func (x *extension) addToCells(primes, values []uint64) {
	if len(x.primeSums) > 1 || len(primes) == 0 || primes[0] <= x.root {
		for i, p := range primes {
			entry := &x.primeSums[x.classes.of(p)][x.cell(p)]
			*entry = trim(*entry+values[i], x.m.M)
		}
		return
	}
	row, m, n, mirror := x.primeSums[0], x.m.M, float64(x.n), x.mirror
	for i, p := range primes {
		entry := &row[mirror-uint64(int64(n/float64(int64(p))))]
		*entry = trim(*entry+values[i], m)
	}
}

// accumulate turns residues into their running sums.
func accumulate(row []uint64, m uint64) {
	sum := uint64(0)
	for i, x := range row {
		sum = trim(sum+x, m)
		row[i] = sum
	}
}
