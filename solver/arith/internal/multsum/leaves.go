package multsum

import "github.com/bezout-lab/bezout/solver/internal/wide"

// leafConstants has the running sums of f(p²) − f(p)·S(p) over the first i primes,
// at index i·classes + class.
func (x *extension) leafConstants() []uint64 {
	width := x.classes.count()
	constants := make([]uint64, width*(max(firstRough, len(x.inverses))+1))
	for i := firstRough; i < len(x.inverses); i++ {
		p, row := uint64(x.primes[i]), constants[(i+1)*width:]
		for from, to := range x.classes.times[x.classes.of(p)] {
			row[to] = x.m.Sub(0, x.m.Mul(x.powers[1][i], x.primeSums[int(x.cell(p))*width+from]))
		}
		square := &row[x.classes.of(p*p)]
		*square = x.m.Add(*square, x.powers[2][i])
	}
	accumulate(constants, width, x.m.M)
	return constants
}

// primeTerms adds to v all terms but those over composites, for the k of one
// stripe. It puts off those of each k until it is read, so as to take them in long runs.
func (x *extension) primeTerms(v vector, constants []uint64, stripe, stripes int) vector {
	pending := make([]int, x.large+1) // the primes with indices below this
	for k := uint64(1 + stripe); k <= x.large; k += uint64(stripes) {
		pending[k] = x.roughPi(wide.Sqrt(x.n / k))
	}
	width := x.classes.count()
	sums := make([]dot, width)
	catchUp := func(k uint64, first int) bool {
		end := pending[k]
		if first >= end {
			return true
		}
		pending[k] = first
		clear(sums)
		x.firstPowers(sums, k, first, end)
		x.higherPowers(sums, k, first, end)
		for c, sum := range sums {
			v[c][k] = sum.plus(1, v[c][k]).plus(1, x.m.Sub(constants[end*width+c], constants[first*width+c])).mod(x.m)
		}
		return x.meter.Add(easyLeafCost * float64(width*(end-first)))
	}
	for i := x.roughPi(x.large) - 1; i >= firstRough; i-- {
		for k := uint64(x.primes[i]); k <= x.large; k += uint64(x.primes[i]) {
			if !catchUp(k, i+1) {
				return v
			}
		}
		x.carry(v, i)
	}
	for k := uint64(1); k <= x.large && catchUp(k, firstRough); k++ {
	}
	return v
}

// firstPowers adds the leaves f(p)·S(n/kp), for the primes with indices in [first, end).
func (x *extension) firstPowers(sums []dot, k uint64, first, end int) {
	first = min(end, max(first, x.roughPi(x.large/k)))
	near := min(end, max(first, x.roughPi(x.middle/k))) // from here the quotient is at most √n
	// Below 2^50, the integer part of (n + ½)·(1/p) is exactly n/p.
	values, numerator := x.powers[1], float64(x.n/k)+0.5
	if len(sums) == 1 {
		sum := sums[0]
		for i := first; i < near; i++ {
			sum = sum.plus(values[i], x.primeSums[x.mirror-k*uint64(x.primes[i])])
		}
		sums[0] = nearLeaves(sum, x.primeSums, values[near:end], x.inverses[near:end], numerator)
		return
	}
	for i := first; i < end; i++ {
		p := uint64(x.primes[i])
		row := x.primeSums[x.cell(uint64(int64(numerator*x.inverses[i])))*uint64(len(sums)):][:len(sums)]
		for from, to := range x.classes.times[x.classes.of(p)] {
			sums[to] = sums[to].plus(values[i], row[from])
		}
	}
}

//go:noinline
func nearLeaves(sum dot, table, values []uint64, inverses []float64, numerator float64) dot {
	values = values[:len(inverses)]
	for i, inverse := range inverses {
		sum = sum.plus(values[i], table[(int64(numerator*inverse)+1)>>1])
	}
	return sum
}

// higherPowers adds the terms with e ≥ 2, which few primes have.
func (x *extension) higherPowers(sums []dot, k uint64, first, end int) {
	width, numerator := uint64(len(sums)), float64(x.n/k)+0.5
	for i := first; i < end; i++ {
		p, inverse := uint64(x.primes[i]), x.inverses[i]
		t := uint64(int64((float64(int64(numerator*inverse)) + 0.5) * inverse))
		if t < p {
			return
		}
		for e, power := 2, p*p; t >= p; e, power, t = e+1, power*p, uint64(int64((float64(int64(t))+0.5)*inverse)) {
			below := x.primeSums[x.cell(p)*width:]
			for from, to := range x.classes.times[x.classes.of(power)] {
				difference := x.m.M - below[from]
				if t <= x.limit {
					difference += x.primeSums[x.cell(t)*width+uint64(from)]
				}
				sums[to] = sums[to].plus(x.powers[e][i], difference)
			}
			last := &sums[x.classes.of(power*p)]
			*last = last.plus(1, x.powers[e+1][i])
		}
	}
}
