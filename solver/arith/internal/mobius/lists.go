package mobius

import (
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/pages"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A list holds the rough n below a limit that have one value of μ. For those, a
// term M′(q) + μ(n)·C(q) is a function of its quotient q alone: one lookup.
type list struct {
	mu      int64
	share   float64 // of the integers
	values  []uint32
	inverse []float64 // 1/n
	cells   []listCell
}

type listCell struct {
	members uint64
	before  int
}

// rank is the number of members up to n, which must be below the limit.
func (l *list) rank(n uint64) int {
	cell, mask := sieve.UpTo(n)
	c := &l.cells[cell]
	return c.before + bits.OnesCount64(c.members&mask)
}

// last is the number before the limit.
func (l *list) last() uint64 { return uint64(len(l.cells))*sieve.CellSpan - 1 }

// newLists returns the lists for μ = 1, −1 and 0 to the given extent.
func newLists(m *work.Meter, s *sieve.Sieve, reach extent) (*[3]list, error) {
	lists, cells := &[3]list{{mu: 1}, {mu: -1}, {mu: 0}}, reach.cells
	var sizes [3]int
	for i := range lists {
		lists[i].cells = pages.Make[listCell](cells)[:0]
	}
	for segment := range s.Segments(0, cells) {
		for i, c := range segment.Cells {
			rough := sieve.RoughBits(segment.First + uint64(i))
			for j, members := range [3]uint64{c.Plus, c.Minus, rough &^ (c.Plus | c.Minus)} {
				lists[j].cells = append(lists[j].cells, listCell{members, sizes[j]})
				sizes[j] += bits.OnesCount64(members)
			}
		}
		if !m.Add(0) {
			return nil, m.Err()
		}
	}
	for i := range lists {
		l := &lists[i]
		l.share = float64(sizes[i]) / float64(cells*sieve.CellSpan)
		if l.values = pages.Make[uint32](sizes[i]); reach.near {
			l.inverse = pages.Make[float64](sizes[i])
		}
	}
	const piece = 4096 // cells
	return lists, m.Each(m.Threads(), int(cells+piece-1)/piece, func(_, i int) {
		for j := range lists {
			lists[j].fill(uint64(i)*piece, min(uint64(i+1)*piece, cells))
		}
	})
}

func (l *list) fill(first, end uint64) {
	values, start := l.values, l.cells[first].before
	i := start
	for cell := first; cell < end; cell++ {
		for mask := l.cells[cell].members; mask != 0; mask &= mask - 1 {
			values[i] = uint32(sieve.Lowest(cell, mask))
			i++
		}
	}
	for j, inverse := start, l.inverse; j < min(i, len(inverse)); j++ {
		inverse[j] = 1 / float64(values[j])
	}
}
