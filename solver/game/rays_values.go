package game

import (
	"math"
	"math/bits"
)

// A valueBox holds the Grundy values of a box of positions.
type valueBox struct {
	corner point
	values []int32
}

func (p point) indexIn(corner point) int { return (p[0]*(corner[1]+1)+p[1])*(corner[2]+1) + p[2] }

func (g *rayGame) grundy(r *run, pos []int) (int, error) {
	p := toPoint(pos)
	box, err := g.values.covering(r, p, g.solveValues)
	if err != nil {
		return 0, err
	}
	return int(box.values[p.indexIn(box.corner)]), nil
}

func (g *rayGame) prepare(r *run, n int) error {
	_, err := g.values.covering(r, g.cube(n), g.solveValues)
	return err
}

// A lineValues is the set of values met so far on one line.
type lineValues struct {
	words []uint64
	full  int // the leading words that have every bit set
}

// add returns the number of bytes by which the set grew.
func (l *lineValues) add(value int) int {
	before := cap(l.words)
	if short := value/64 + 1 - len(l.words); short > 0 {
		l.words = append(l.words, make([]uint64, short)...)
	}
	l.words[value/64] |= 1 << (value % 64)
	for l.full < len(l.words) && l.words[l.full] == math.MaxUint64 {
		l.full++
	}
	return 8 * (cap(l.words) - before)
}

// mexOfLines also returns the number of words that it read.
func mexOfLines(lines []*lineValues) (mex, steps int) {
	first := 0
	for _, l := range lines {
		first = max(first, l.full)
	}
	for i := first; ; i++ {
		var union uint64
		for _, l := range lines {
			if i < len(l.words) {
				union |= l.words[i]
			}
		}
		if union != math.MaxUint64 {
			return 64*i + bits.TrailingZeros64(^union), (i - first + 10) * len(lines)
		}
	}
}

// solveValues sweeps the box in order. A direction's next position on a line is
// a fixed number of steps on, so its lines take turns in a ring of that size.
func (g *rayGame) solveValues(r *run, corner point) (*valueBox, error) {
	total := corner.volume()
	bytes := 4 * total
	if !r.Fits(bytes) {
		return nil, g.tooLarge(r, corner)
	}
	var directions []point
	var rings [][]lineValues
	for _, d := range g.directions {
		if d.within(corner) {
			if bytes += 32 * float64(d.indexIn(corner)); !r.Fits(bytes) {
				return nil, g.tooLarge(r, corner)
			}
			directions, rings = append(directions, d), append(rings, make([]lineValues, d.indexIn(corner)))
		}
	}
	box := &valueBox{corner, make([]int32, int(total))}
	lines := make([]*lineValues, len(directions))
	var p point
	for i := range box.values {
		terminal := true
		for j, d := range directions {
			if lines[j] = &rings[j][i%len(rings[j])]; d.within(p) {
				terminal = false
			} else {
				*lines[j] = lineValues{words: lines[j].words[:0]}
			}
		}
		value, steps := mexOfLines(lines)
		if terminal && g.misere {
			value = 1
		}
		box.values[i] = int32(value)
		for _, l := range lines {
			bytes += float64(l.add(value))
		}
		if !r.Fits(bytes) {
			return nil, g.tooLarge(r, corner)
		}
		if err := r.Advance(steps+10, float64(i)/total); err != nil {
			return nil, err
		}
		for k := 2; k >= 0; k-- {
			if p[k]++; p[k] <= corner[k] {
				break
			}
			p[k] = 0
		}
	}
	return box, nil
}
