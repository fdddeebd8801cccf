package mobius

import (
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
)

const (
	// Neighbouring k look up neighbouring quotients. A tile of so many k and n
	// keeps the window's lines that they share in the first-level cache.
	tileRows   = 64
	tileLength = 512

	shortNearRow = 64
)

var windows = sync.Pool{New: func() any { return new(window) }}

func (w *worker) release() {
	if w.window != nil {
		windows.Put(w.window)
	}
}

// addNear adds the listed terms whose quotients lie in s.
func (w *worker) addNear(j Job, s *sieve.Segment) {
	if w.window == nil {
		w.window = windows.Get().(*window)
	}
	for i := 0; i < len(s.Cells); i += windowCells {
		cells := s.Cells[i:min(i+windowCells, len(s.Cells))]
		first := s.First + uint64(i)
		after, last := w.above(first+uint64(len(cells))), w.above(first)
		for l := range w.lists {
			b := w.band(j, &w.lists[l], after, last, shortNearRow)
			if b.first == b.end {
				continue
			}
			w.window.fill(first, cells, b.list.mu)
			if !w.addNearRows(&b) || !w.addNearColumns(&b) {
				return
			}
		}
	}
}

func (w *worker) addNearRows(b *band) bool {
	var lo, hi [tileRows]int
	for end := b.turn; end > b.first; end -= tileRows { // so that n rises, as prefetching expects
		first := max(b.first, end-tileRows)
		rows, terms := end-first, 0
		for r := range rows {
			lo[r], hi[r] = b.row(first + r)
			terms += hi[r] - lo[r]
			w.sums[first+r] += int64(hi[r]-lo[r]) * w.window.base
		}
		// Both ends of the rows fall as k rises.
		length := hi[0] - lo[rows-1]
		if shared := 16*uint64(w.k[first]) > w.window.origin; shared && terms > 2*tileLength*rows && 4*terms > length*rows {
			length = tileLength
		}
		for start := lo[rows-1]; start < hi[0]; start += length {
			for r := rows - 1; r >= 0; r-- {
				if from, to := max(lo[r], start), min(hi[r], start+length); from < to {
					w.sums[first+r] += w.sumRow(first+r, b.list, from, to)
				}
			}
		}
		if !w.meterTerms(terms) {
			return false
		}
	}
	return true
}

func (w *worker) sumRow(i int, l *list, from, to int) int64 {
	if i < len(w.xWide) {
		return w.window.sumWideRow(w.xWide[i], w.xFloat[i], l.values[from:to], l.inverse[from:to])
	}
	return w.window.sumRow(w.xFloat[i], l.inverse[from:to])
}

func (w *worker) addNearColumns(b *band) bool {
	terms := 0
	for c := range b.columns() {
		r, narrow := b.list.inverse[c.n], c.lo
		for ; narrow < min(c.hi, len(w.xWide)); narrow++ {
			w.sums[narrow] += w.window.base + w.window.at(corrected(int64(w.xFloat[narrow]*r), w.xWide[narrow], b.list.values[c.n]))
		}
		w.window.addColumn(w.sums[narrow:c.hi], w.xFloat[narrow:c.hi], r)
		if terms += c.hi - c.lo; terms > 1<<20 {
			if !w.meterTerms(terms) {
				return false
			}
			terms = 0
		}
	}
	return w.meterTerms(terms)
}

// meterTerms records so many terms of the window, and reports whether to go on.
func (w *worker) meterTerms(terms int) bool {
	return w.meter.Add(float64(terms) * (termCost + float64(w.window.origin)*w.termSlope))
}
