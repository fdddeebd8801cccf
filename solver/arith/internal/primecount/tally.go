package primecount

import (
	"encoding/binary"
	"math/bits"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A tally reads leaves from a block of the sieve that starts at the integer lo. A
// leaf is a signed m: it has t = x/|m|, which lies in the block, and the factor
// ±w(m). Lists of them rise in |m|.
type tally interface {
	// index prepares for dense, and returns the weight left in the block.
	index(block []byte, lo uint64) wide.Sum
	// dense reads each leaf in constant time.
	dense(block []byte, lo, x uint64, ms []int32) leafSum
	// sparse reads the leaves, and the weight left in the block, in one quick pass over it.
	sparse(block []byte, lo, x uint64, ms []int32) (leafSum, wide.Sum)
	// sparseGap is the cells from leaf to leaf at which the two ways cost the same.
	sparseGap() uint64
}

type leafSum struct {
	sum    wide.Sum // Σ ±w(m)·(the weight left from lo to t)
	factor int64    // Σ ±w(m)
}

func newTally(w Weight, cells uint64) tally {
	if w == Sum {
		return &summer{make([]moments, cells), byteMoments()}
	}
	return &counter{make([]uint32, cells)}
}

// A dividend divides by float, which is quicker, where that is exact.
type dividend struct {
	x     uint64
	float float64
}

func newDividend(x uint64) dividend { return dividend{x, float64(x)} }

// offset is x/|m| − lo.
func (d dividend) offset(m int32, lo uint64) uint32 {
	size := (m ^ m>>31) - m>>31
	if d.x < 1<<53 {
		return uint32(uint64(int64(d.float/float64(size))) - lo)
	}
	return uint32(d.x/uint64(size) - lo)
}

func word(block []byte, cell uint64) uint64 {
	return binary.LittleEndian.Uint64(block[8*cell : 8*cell+8 : 8*cell+8])
}

// A counter is the tally for Count.
type counter struct{ before []uint32 }

func (*counter) sparseGap() uint64 { return 32 }

func (c *counter) index(block []byte, _ uint64) wide.Sum {
	return wide.From(int64(prefixCounts(c.before, block)))
}

func prefixCountsGo(before []uint32, block []byte) (count uint32) {
	for i := range before {
		before[i] = count
		count += uint32(bits.OnesCount64(word(block, uint64(i))))
	}
	return count
}

func (c *counter) dense(block []byte, lo, x uint64, ms []int32) leafSum {
	d, before := newDividend(x), c.before
	var sum, negatives int64
	for _, m := range ms {
		cell, mask := sieve.UpTo(uint64(d.offset(m, lo)))
		sign := int64(m >> 31)
		sum += (int64(before[cell]) + int64(bits.OnesCount64(word(block, cell)&mask))) ^ sign
		negatives -= sign
	}
	return leafSum{wide.From(sum + negatives), int64(len(ms)) - 2*negatives}
}

func (c *counter) sparse(block []byte, lo, x uint64, ms []int32) (leafSum, wide.Sum) {
	d := newDividend(x)
	var sum, factor, count int64
	var passed uint64
	for i := len(ms) - 1; i >= 0; i-- {
		cell, mask := sieve.UpTo(uint64(d.offset(ms[i], lo)))
		count += countBits(block[8*passed : 8*cell])
		sign := int64(ms[i]>>31 | 1)
		sum, factor, passed = sum+sign*(count+int64(bits.OnesCount64(word(block, cell)&mask))), factor+sign, cell
	}
	return leafSum{wide.From(sum), factor}, wide.From(count + countBits(block[8*passed:]))
}

func countBitsGo(cells []byte) (count int64) {
	for i := range uint64(len(cells) / 8) {
		count += int64(bits.OnesCount64(word(cells, i)))
	}
	return count
}

// moments packs the number of bits in part of a block, above the sum of their integers' offsets.
type moments uint64

const countShift = 40

func (m moments) count() int64   { return int64(m >> countShift) }
func (m moments) offsets() int64 { return int64(m & (1<<countShift - 1)) }

// shifted is m for the same bits, so many cells later.
func (m moments) shifted(cells uint64) moments {
	return m + m>>countShift*moments(cells*sieve.CellSpan)
}

// weight is the sum of the integers, for a block that starts at lo.
func (m moments) weight(lo uint64) wide.Sum { return wide.From(m.offsets()).PlusScaled(lo, m.count()) }

// A momentTable has the moments of each value of each byte of a cell.
type momentTable [8][256]moments

var byteMoments = sync.OnceValue(func() *momentTable {
	t := new(momentTable)
	for i := range t {
		for b := uint64(1); b < 256; b++ {
			t[i][b] = t[i][b&(b-1)] + 1<<countShift + moments(sieve.Lowest(0, b<<(8*i)))
		}
	}
	return t
})

// of is the moments of the bits w in the given cell.
func (t *momentTable) of(w, cell uint64) moments {
	return (t[0][byte(w)] + t[1][byte(w>>8)] + t[2][byte(w>>16)] + t[3][byte(w>>24)] +
		t[4][byte(w>>32)] + t[5][byte(w>>40)] + t[6][byte(w>>48)] + t[7][w>>56]).shifted(cell)
}

func momentsGo(cells []byte) (m moments) {
	table := byteMoments()
	for i := range uint64(len(cells) / 8) {
		m += table.of(word(cells, i), i)
	}
	return m
}

// A summer is the tally for Sum.
type summer struct {
	before []moments
	table  *momentTable
}

func (*summer) sparseGap() uint64 { return 8 }

func (s *summer) index(block []byte, lo uint64) wide.Sum {
	var m moments
	for i := range s.before {
		s.before[i] = m
		m += s.table.of(word(block, uint64(i)), uint64(i))
	}
	return m.weight(lo)
}

// A leafAdder keeps counts and offsets apart, so that lo is multiplied in only once.
type leafAdder struct {
	counts, offsets wide.Sum
	factor          int64
}

func (a leafAdder) plus(m int32, left moments) leafAdder {
	return leafAdder{a.counts.Plus(int64(m) * left.count()), a.offsets.PlusScaled(uint64(left.offsets()), int64(m)), a.factor + int64(m)}
}

func (a leafAdder) result(lo uint64) leafSum {
	return leafSum{a.counts.Times(int64(lo)).Add(a.offsets), a.factor}
}

func (s *summer) dense(block []byte, lo, x uint64, ms []int32) leafSum {
	d := newDividend(x)
	var a leafAdder
	for _, m := range ms {
		cell, mask := sieve.UpTo(uint64(d.offset(m, lo)))
		a = a.plus(m, s.before[cell]+s.table.of(word(block, cell)&mask, cell))
	}
	return a.result(lo)
}

func (s *summer) sparse(block []byte, lo, x uint64, ms []int32) (leafSum, wide.Sum) {
	d := newDividend(x)
	var a leafAdder
	var left moments
	var passed uint64
	for i := len(ms) - 1; i >= 0; i-- {
		cell, mask := sieve.UpTo(uint64(d.offset(ms[i], lo)))
		left += momentsOf(block[8*passed : 8*cell]).shifted(passed)
		a, passed = a.plus(ms[i], left+s.table.of(word(block, cell)&mask, cell)), cell
	}
	return a.result(lo), (left + momentsOf(block[8*passed:]).shifted(passed)).weight(lo)
}
