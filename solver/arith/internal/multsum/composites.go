package multsum

import (
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A lister adds f at the rough composites in (lo, hi] to their cells, in falling
// order of their least prime. Sums of blocks of cells make running sums quick.
type lister struct {
	*extension
	lo, hi       uint64
	origin       uint64     // the first cell
	sums, blocks [][]uint64 // by class
	unpaid       float64    // cycles
	stopped      bool
}

const blockCells = 32

// compositeTerms is the part of the leaves that the composites in (lo, hi] give. Both are quotients.
func (x *extension) compositeTerms(lo, hi uint64) vector {
	l := &lister{extension: x, lo: lo, hi: hi, origin: x.cell(lo) + 1}
	count := x.cell(hi) + 1 - l.origin
	for c := range uint64(x.classes.count()) {
		l.sums = append(l.sums, x.composites[c*x.cells()+l.origin:][:count])
		l.blocks = append(l.blocks, make([]uint64, count/blockCells+1))
	}
	v := x.newVector(x.classes.count())
	for i := x.roughPi(wide.Sqrt(hi)) - 1; i >= firstRough && !l.stopped; i-- {
		x.carry(v, i)
		p := uint64(x.primes[i])
		// A composite whose primes are above p is above p².
		for e, power := 1, p; x.n/power > max(lo, p*p); e, power = e+1, power*p {
			for from, to := range x.classes.times[x.classes.of(power)] {
				l.addLeaves(v[to], from, power, newScaler(x.m, x.powers[e][i]), max(lo, p*p))
			}
		}
		l.withPowers(1, 1%x.m.M, i)
	}
	return v
}

func (l *lister) pay(cycles float64) {
	if l.unpaid += cycles; l.unpaid > 1e6 {
		l.stopped, l.unpaid = !l.meter.Add(l.unpaid), 0
	}
}

// addLeaves adds weight times the class's sum up to t = n/(k·power), for each small t above least.
func (l *lister) addLeaves(row []uint64, class int, power uint64, weight scaler, least uint64) {
	x, sums, blocks := l.n/power, l.sums[class], l.blocks[class]
	k, carried, beyond := min(l.large, x/(least+1)), l.large/power, x/l.hi
	if k <= carried {
		return
	}
	l.pay(hardLeafCost * float64(k-min(k, max(carried, beyond))))
	// The running sum has two words, and shifted multiplies the high one.
	shifted := newScaler(l.m, l.m.Reduce(weight.w, 0))
	var hi, lo, passed uint64
	for numerator := float64(x); k > max(carried, beyond); k-- {
		cell := l.mirror - k*power
		if k*power > l.middle {
			cell = uint64(int64(numerator/float64(int64(k)))+1) / 2
		}
		end := cell + 1 - l.origin
		hi, lo = addWords(hi, lo, blocks[passed:end/blockCells])
		passed = end / blockCells
		sumHi, sumLo := addWords(hi, lo, sums[passed*blockCells:end])
		row[k] = trim(row[k]+trim(weight.times(sumLo)+shifted.times(sumHi), l.m.M), l.m.M)
	}
	if k > carried {
		hi, lo = addWords(hi, lo, blocks[passed:])
		for all := l.m.Add(weight.times(lo), shifted.times(hi)); k > carried; k-- {
			row[k] = trim(row[k]+all, l.m.M)
		}
	}
}

func addWords(hi, lo uint64, words []uint64) (_, _ uint64) {
	for _, word := range words {
		var carry uint64
		lo, carry = bits.Add64(lo, word, 0)
		hi, _ = bits.Add64(hi, 0, carry)
	}
	return hi, lo
}

// withPowers lists the composites m·p^e·r where p is the prime with this index, r
// has only larger primes, and p^e·r is not p. f(m) is value.
func (l *lister) withPowers(m, value uint64, index int) {
	p := uint64(l.primes[index])
	for e := 1; m*p <= l.hi && !l.stopped; e++ {
		m *= p
		product := l.m.Mul(value, l.powers[e][index])
		if e > 1 && m > l.lo {
			l.add(l.classes.of(m), m, product)
		}
		if product != 0 && m*p < l.hi {
			l.withLarger(m, product, index+1)
		}
	}
}

// withLarger lists the m·r for each r > 1 whose primes have at least this index.
func (l *lister) withLarger(m, value uint64, index int) {
	room := l.hi / m
	first, end := max(index, l.roughPi(l.lo/m)), l.roughPi(room)
	if first < end {
		weight := newScaler(l.m, value)
		if l.classes.count() == 1 && l.lo >= l.root {
			l.addProducts(m, weight, l.primes[first:end], l.powers[1][first:end])
		} else {
			for i := first; i < end; i++ {
				t := m * uint64(l.primes[i])
				l.add(l.classes.of(t), t, weight.times(l.powers[1][i]))
			}
		}
		l.pay(compositeCost * float64(end-first))
	}
	for ; index < end && uint64(l.primes[index])*uint64(l.primes[index]) <= room; index++ {
		l.withPowers(m, value, index)
	}
}

func (l *lister) add(class int, t, value uint64) {
	cell := l.cell(t) - l.origin
	sum, block := &l.sums[class][cell], &l.blocks[class][cell/blockCells]
	*sum, *block = trim(*sum+value, l.m.M), trim(*block+value, l.m.M)
}

// addProducts is add for m times each prime, in one class and above √n, where nearly all the time goes.
func (l *lister) addProducts(m uint64, weight scaler, primes []uint32, values []uint64) {
	sums, blocks, values := l.sums[0], l.blocks[0], values[:len(primes)]
	numerator, mirror := float64(l.n/m), l.mirror-l.origin
	for i, p := range primes {
		cell, value := mirror-uint64(int64(numerator/float64(p))), weight.times(values[i])
		sums[cell] = trim(sums[cell]+value, weight.m)
		blocks[cell/blockCells] = trim(blocks[cell/blockCells]+value, weight.m)
	}
}
