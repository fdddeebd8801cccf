package game

import (
	"math"
	"math/bits"
	"slices"
)

// A plane finds the losing positions of a game of rays on two piles, (x, y).
//
// A line in a direction of the game holds at most one, so there are O(n) of them
// up to n. For each x, the plane looks for the y that lie on no line with an
// earlier one. Those lines come in long runs, and it leaps over each run at once.
// So the time is about O(n), and at worst O(n²/64), where the runs are short.
type plane struct {
	game   *rayGame
	corner point
	// strides are the directions (0, k). With them, the y of one residue modulo
	// their least common multiple, period, hold at most one losing position.
	strides []int
	period  int
	pencils []pencil
	bytes   float64
}

// A pencil is the lines of a direction (p, q), for p > 0. A line keeps x mod p
// and y − ⌊x/p⌋·q. Its bit is placed so that, for one x, the lines through y and
// y + period are neighbours.
type pencil struct {
	p, q  int
	shift int // makes y − ⌊x/p⌋·q positive
	span  int // the bits for one residue of x and one of y
	taken bitTree
	base  int // the bit for the current x and the least y of the current residue
}

// maxPeriod bounds the residues that each x must try.
const maxPeriod = 64

// newPlane returns nil where the sweep of solveOutcomes is the better method.
func (g *rayGame) newPlane(r *run, corner point) *plane {
	if g.piles != 2 || max(corner[1], corner[2]) >= math.MaxUint32 {
		return nil
	}
	pl := &plane{game: g, corner: corner, period: 1, bytes: 4 * float64(corner[1])}
	for _, d := range g.directions {
		if d[1] == 0 && d.within(corner) {
			pl.strides = append(pl.strides, d[2])
		}
	}
	for slices.ContainsFunc(pl.strides, func(k int) bool { return pl.period%k != 0 }) {
		if pl.period++; pl.period > maxPeriod {
			return nil
		}
	}
	for _, d := range g.directions {
		if p, q := d[1], d[2]; p > 0 && d.within(corner) {
			lines := float64(corner[1]/p)*float64(q) + float64(corner[2]+pl.period)
			if pl.bytes += float64(p) * lines / 7; !r.Fits(pl.bytes) {
				return nil
			}
			pl.pencils = append(pl.pencils, pencil{p: p, q: q, shift: corner[1] / p * q, span: int(lines)/pl.period + 1})
		}
	}
	return pl
}

func (pl *plane) solve(r *run) (*losingBox, error) {
	for i := range pl.pencils {
		c := &pl.pencils[i]
		c.taken = newBitTree(c.p * pl.period * c.span)
	}
	box := &losingBox{corner: pl.corner, starts: make([]uint32, 1, pl.corner[1]+2)}
	var row []int
	for x := 0; x <= pl.corner[1]; x++ {
		steps := 0
		row, steps = pl.losingRow(x, row[:0])
		if size := len(box.last) + len(row); !r.Fits(pl.bytes+8*float64(size+len(row))) || size >= math.MaxInt32 {
			return nil, pl.game.tooLarge(r, pl.corner)
		}
		for _, y := range row {
			box.last = append(box.last, uint32(y))
			for i := range pl.pencils {
				c := &pl.pencils[i]
				c.taken.add(c.line(x, y, pl.period))
			}
		}
		box.starts = append(box.starts, uint32(len(box.last)))
		if err := r.Advance(10*(steps+1)*(len(pl.pencils)+1), float64(x)/float64(pl.corner[1]+1)); err != nil {
			return nil, err
		}
	}
	return box, nil
}

func (c *pencil) line(x, y, period int) int {
	if c.p == 1 && period == 1 { // the usual case needs no division
		return y + c.shift - x*c.q
	}
	line := y + c.shift - x/c.p*c.q
	return (x%c.p*period+line%period)*c.span + line/period
}

// losingRow appends the losing y for one x, in order.
func (pl *plane) losingRow(x int, row []int) (_ []int, steps int) {
	first, last := pl.game.firstToLose(0, x), pl.corner[2]
	for y := first; y <= last && y < first+pl.period; y++ {
		for i := range pl.pencils {
			pl.pencils[i].base = pl.pencils[i].line(x, y, pl.period)
		}
		for k, most := 0, (last-y)/pl.period; ; k++ {
			leaps := 0
			k, leaps = pl.nextFree(k, most)
			if steps += leaps; k > most {
				break
			}
			if row = append(row, y+k*pl.period); pl.strides != nil {
				break
			}
		}
	}
	if pl.period == 1 {
		return row, steps
	}
	slices.Sort(row)
	kept := row[:0]
	for _, y := range row {
		reaches := func(lower int) bool {
			return slices.ContainsFunc(pl.strides, func(k int) bool { return (y-lower)%k == 0 })
		}
		if !slices.ContainsFunc(kept, reaches) {
			kept = append(kept, y)
		}
	}
	return kept, steps
}

// nextFree returns the least offset from k on whose line is free in every
// pencil, or one above most.
func (pl *plane) nextFree(k, most int) (_, leaps int) {
	for ; k <= most; leaps++ {
		taken, next := uint64(0), k+64
		for i := range pl.pencils {
			c := &pl.pencils[i]
			window := c.taken.window(c.base + k)
			if taken |= window; window == math.MaxUint64 {
				next = c.taken.nextClear(c.base+k) - c.base
				break
			}
		}
		if taken != math.MaxUint64 {
			return k + bits.TrailingZeros64(^taken), leaps + 1
		}
		k = next
	}
	return k, leaps
}

// A bitTree is a set of bits in levels. Each bit above the first level says that
// a word of the level below is full.
type bitTree [][]uint64

// newBitTree leaves a clear word at the end of each level.
func newBitTree(size int) (t bitTree) {
	for {
		size = size/64 + 2
		if t = append(t, make([]uint64, size)); size == 2 {
			return t
		}
	}
}

func (t bitTree) add(i int) {
	for _, level := range t {
		if level[i>>6] |= 1 << (i & 63); level[i>>6] != math.MaxUint64 {
			return
		}
		i >>= 6
	}
}

// window returns the 64 bits from i on.
func (t bitTree) window(i int) uint64 {
	return t[0][i>>6]>>(i&63) | t[0][i>>6+1]<<1<<(^i&63)
}

// nextClear returns the first bit from i on that is not set.
func (t bitTree) nextClear(i int) int {
	level := 0
	for ^t[level][i>>6]>>(i&63) == 0 {
		level, i = level+1, i>>6+1
	}
	i += bits.TrailingZeros64(^t[level][i>>6] >> (i & 63))
	for level--; level >= 0; level-- {
		i = i<<6 + bits.TrailingZeros64(^t[level][i])
	}
	return i
}
