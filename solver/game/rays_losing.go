package game

import (
	"math"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A losingBox lists the losing positions of a box by rows, along which only the
// last pile varies.
type losingBox struct {
	corner point
	starts []uint32 // of each row in last, and then its end
	last   []uint32 // the last pile of each losing position
}

func (b *losingBox) row(x, y int) []uint32 {
	i := x*(b.corner[1]+1) + y
	return b.last[b.starts[i]:b.starts[i+1]]
}

func (g *rayGame) win(r *run, pos []int) (bool, error) {
	p := toPoint(pos)
	box, err := g.outcomes.covering(r, p, g.solveOutcomes)
	if err != nil {
		return false, err
	}
	_, losing := slices.BinarySearch(box.row(p[0], p[1]), uint32(p[2]))
	return !losing, nil
}

func (g *rayGame) losing(r *run, n int, list *positionList) error {
	corner := g.cube(n)
	box, err := g.outcomes.covering(r, corner, g.solveOutcomes)
	if err != nil {
		return err
	}
	if box.corner == corner && r.Fits(48*float64(len(box.last))) {
		list.positions = make([][]int, 0, len(box.last))
	}
	var p point
	for p[0] = 0; p[0] <= corner[0]; p[0]++ {
		for p[1] = 0; p[1] <= corner[1]; p[1]++ {
			for _, z := range box.row(p[0], p[1]) {
				if p[2] = int(z); p[2] > n {
					break
				}
				if err := list.add(p[3-g.piles:]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// A shadow marks the lines of one direction that have met a losing position.
// Each row of bits is the row lag before it, shifted, so a ring of lag will do.
type shadow struct {
	direction point
	lag       int
	ring      []uint64
	row       []uint64 // the current one
}

// solveOutcomes sweeps the box in order. A position loses iff it is in no shadow.
func (g *rayGame) solveOutcomes(r *run, corner point) (*losingBox, error) {
	if plane := g.newPlane(r, corner); plane != nil {
		return plane.solve(r)
	}
	rows := point{corner[0], corner[1], 0}.volume()
	words := corner[2]/64 + 1
	bytes := 4*rows + 16*float64(words)
	var shadows []shadow
	var strides []int // of the directions that stay in their row
	for _, d := range g.directions {
		if !d.within(corner) {
			continue
		} else if d[0] == 0 && d[1] == 0 {
			strides = append(strides, d[2])
			continue
		}
		lag := float64(d[0])*(float64(corner[1])+1) + float64(d[1])
		bytes += 8 * lag * float64(words)
		shadows = append(shadows, shadow{direction: d, lag: int(lag)})
	}
	if !r.Fits(bytes) || max(rows, float64(corner[2])) >= math.MaxUint32 {
		return nil, g.tooLarge(r, corner)
	}
	for i := range shadows {
		shadows[i].ring = make([]uint64, shadows[i].lag*words)
	}
	box := &losingBox{corner: corner, starts: make([]uint32, 1, int(rows)+1)}
	winning := make([]uint64, words)
	for row := range int(rows) {
		x, y := row/(corner[1]+1), row%(corner[1]+1)
		clear(winning)
		for i := range shadows {
			shadows[i].advance(row, x, y, winning)
		}
		first := len(box.last)
		for z := nextClear(winning, g.firstToLose(x, y)); z <= corner[2]; z = nextClear(winning, z+1) {
			box.last = append(box.last, uint32(z))
			if !r.Fits(bytes+8*float64(len(box.last))) || len(box.last) >= math.MaxInt32 {
				return nil, g.tooLarge(r, corner)
			}
			if slices.Contains(strides, 1) {
				break
			}
			if err := markAbove(r, winning, z, corner[2], strides); err != nil {
				return nil, err
			}
		}
		for _, z := range box.last[first:] {
			for i := range shadows {
				shadows[i].row[z/64] |= 1 << (z % 64)
			}
		}
		box.starts = append(box.starts, uint32(len(box.last)))
		if err := r.Advance((len(shadows)+1)*(words+len(box.last)-first+10), float64(row)/rows); err != nil {
			return nil, err
		}
	}
	return box, nil
}

// markAbove marks the positions of a row, up to last, that can move to z.
func markAbove(r *run, winning []uint64, z, last int, strides []int) error {
	for _, stride := range strides {
		for above := z + stride; above <= last; {
			end := min(last, above+stride*search.PollEvery) // one row may take seconds
			if err := r.Spend((end-above)/stride + 1); err != nil {
				return err
			}
			for ; above <= end; above += stride {
				winning[above/64] |= 1 << (above % 64)
			}
		}
	}
	return nil
}

// advance moves the shadow to the row at (x, y), and adds it to winning.
func (s *shadow) advance(row, x, y int, winning []uint64) {
	s.row = s.ring[row%s.lag*len(winning):][:len(winning)]
	marks := s.row
	if x < s.direction[0] || y < s.direction[1] {
		clear(marks)
		return
	}
	if whole := s.direction[2] / 64; whole > 0 {
		copy(marks[whole:], marks)
		clear(marks[:whole])
	}
	shift, carry := uint(s.direction[2]%64), uint64(0)
	for i, word := range marks {
		shifted := word<<(shift&63) | carry
		carry = word >> 1 >> ((63 - shift) & 63)
		marks[i] = shifted
		winning[i] |= shifted
	}
}

// firstToLose passes over the positions of a row that have no move, and so win
// in misère play.
func (g *rayGame) firstToLose(x, y int) int {
	if !g.misere {
		return 0
	}
	first := math.MaxInt
	for _, d := range g.directions {
		if d[0] <= x && d[1] <= y {
			first = min(first, d[2])
		}
	}
	return first
}

// nextClear returns the first bit from the given one that is not set.
func nextClear(set []uint64, from int) int {
	below := uint64(1)<<(from%64) - 1
	for i := from / 64; i < len(set); i++ {
		if free := ^(set[i] | below); free != 0 {
			return 64*i + bits.TrailingZeros64(free)
		}
		below = 0
	}
	return max(from, 64*len(set))
}
