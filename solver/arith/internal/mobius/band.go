package mobius

import (
	"iter"
	"math"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
)

// A band is the terms (k, n) of one job and one list with after < kn ≤ last.
// It lies between two hyperbolas, so it is walked in rows of one k where k is
// small, and in columns of one n where rows would be too short.
type band struct {
	*engine
	list        *list
	after, last uint64
	// Indices of wanted k: rows take [first, turn), and columns [turn, end).
	first, turn, end int
}

// band returns the given terms. Rows take at least those that are longer than shortRow.
func (e *engine) band(j Job, l *list, after, last uint64, shortRow float64) band {
	most := min(j.Last, e.n.over(after)/max(1, e.Step)) // a larger k goes by pairs
	clamp := func(k uint64) int { return int(e.rank[max(min(k, most), j.After)]) }
	// n ≤ √(N/k) bounds kn by √(NK), and k from below.
	width := min(float64(last), math.Sqrt(e.n.float()*float64(e.lastUnpaired+1))) - float64(after)
	least := max(uint64(0.999*float64(after)*float64(after)/e.n.float()), after/(e.Listed*sieve.CellSpan))
	turn := uint64(max(l.share*width/shortRow, math.Sqrt(l.share*float64(after)*100/float64(e.wanted))))
	return band{e, l, after, last, clamp(least), clamp(max(least, turn)), clamp(j.Last)}
}

// row returns the part [lo, hi) of the list that goes with the i-th wanted k.
func (b *band) row(i int) (lo, hi int) {
	k, limit := uint64(b.k[i]), min(b.rowEnd(i), b.list.last())
	return b.list.rank(min(b.after/k, limit)), b.list.rank(min(b.last/k, limit))
}

// A column is the terms of the list's n-th member with the wanted k in [lo, hi).
type column struct{ n, lo, hi int }

func (b *band) columns() iter.Seq[column] {
	return func(yield func(column) bool) {
		if b.turn == b.end {
			return
		}
		first, _ := b.row(b.end - 1)
		_, end := b.row(b.turn)
		for i := end - 1; i >= first; i-- { // so that k rises, as prefetching expects
			n, top := uint64(b.list.values[i]), uint64(len(b.rank)-1)
			lo := max(b.turn, int(b.rank[min(b.after/n, top)]))
			y := b.n.quotient(n)
			last := min(b.last/n, y.over(n), top)
			if !b.isInRows(y, last) {
				last = b.lastInRows(y)
			}
			hi := min(b.end, int(b.rank[last]))
			if lo < hi && !yield(column{i, lo, hi}) {
				return
			}
		}
	}
}
