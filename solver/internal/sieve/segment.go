package sieve

import (
	"iter"
	"math/bits"
)

// A Cell holds μ′ for CellSpan integers.
type Cell struct {
	Plus, Minus uint64 // the numbers with μ′ = 1 and with μ′ = −1
	Before      int64  // Σ μ′ from the start of the sieved range to this cell
}

// A Segment is a run of cells in a sieved range.
type Segment struct {
	First uint64 // the index of Cells[0]
	Cells []Cell
	Total int64 // Σ μ′ from the start of the range to the end of the segment
}

// Bounds returns the integers [lo, hi) that s covers.
func (s *Segment) Bounds() (lo, hi uint64) {
	return s.First * CellSpan, (s.First + uint64(len(s.Cells))) * CellSpan
}

// Sum is Σ μ′ from the start of the range up to n, which must be in s.
func (s *Segment) Sum(n uint64) int64 {
	cell, mask := UpTo(n)
	return s.Cells[cell-s.First].sum(mask)
}

// SumAndCount is Sum(n) and Count(n).
func (s *Segment) SumAndCount(n uint64) (sum, count int64) {
	cell, mask := UpTo(n)
	return s.Cells[cell-s.First].sum(mask), countCell(cell, mask)
}

func (c *Cell) sum(mask uint64) int64 {
	return c.Before + int64(bits.OnesCount64(c.Plus&mask)-bits.OnesCount64(c.Minus&mask))
}

// Mobius yields n and μ′(n) for the n of s in [lo, hi) where that is not 0.
// lo must be the start of a cell.
func (s *Segment) Mobius(lo, hi uint64) iter.Seq2[uint64, int64] {
	return func(yield func(uint64, int64) bool) {
		for cell := max(lo/CellSpan, s.First); cell-s.First < uint64(len(s.Cells)); cell++ {
			c := s.Cells[cell-s.First]
			for mask := c.Plus | c.Minus; mask != 0; mask &= mask - 1 {
				n, minus := Lowest(cell, mask), c.Minus>>(bits.TrailingZeros64(mask)&63)&1
				if n >= hi || !yield(n, 1-2*int64(minus)) {
					return
				}
			}
		}
	}
}
