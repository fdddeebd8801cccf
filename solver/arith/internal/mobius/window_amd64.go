//go:build !purego

package mobius

import (
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/cpu"
)

// shift is what turns half a quotient into 2^20 plus its index.
func (w *window) shift() float64 { return 1<<20 + 0.5 - float64(int64(w.origin))/2 }

func (w *window) sumRow(x float64, inverse []float64) int64 {
	if cpu.AVX2 {
		return sumRowAVX2(w, x/2, inverse, w.shift())
	}
	return w.sumRowGo(x, inverse)
}

// sumWideRow takes the float quotients too, unless one is too near a whole number to trust.
// Four roundings move an index by under 2^−52 of the quotient. With more than that
// added, it can only be too large, and then has a fraction under twice as much.
func (w *window) sumWideRow(x uint64, estimate float64, values []uint32, inverse []float64) int64 {
	if cpu.AVX2 {
		doubt := uint32(2) << bits.Len64(w.origin>>20+1) // in units of 2^−32; a power of 2, so that the shift is exact
		if sum, least := guessRowAVX2(w, estimate/2, inverse, w.shift()+float64(doubt)/(1<<32)); least >= 2*doubt {
			return sum
		}
	}
	return w.sumWideRowGo(x, estimate, values, inverse)
}

func (w *window) addColumn(sums []int64, xs []float64, r float64) {
	if cpu.AVX2 {
		addColumnAVX2(w, sums, xs[:len(sums)], r/2, w.shift())
	} else {
		w.addColumnGo(sums, xs, r)
	}
}

func (b *block) sumRow(y float64, inverse []float64) int64 {
	if cpu.AVX2 {
		return sumBlockRowAVX2(b, y, inverse, 1<<20-float64(int64(b.origin)))
	}
	return b.sumRowGo(y, inverse)
}

func expand(entries []uint16, turns []uint64) {
	if cpu.AVX2 {
		expandAVX2(entries[:15*len(turns)+2], turns)
	} else {
		expandGo(entries, turns)
	}
}

//go:noescape
func addColumnAVX2(w *window, sums []int64, xs []float64, r, shift float64)

//go:noescape
func expandAVX2(entries []uint16, turns []uint64)

//go:noescape
func guessRowAVX2(w *window, x float64, inverse []float64, shift float64) (sum int64, least uint32)

//go:noescape
func sumBlockRowAVX2(b *block, y float64, inverse []float64, shift float64) int64

//go:noescape
func sumRowAVX2(w *window, x float64, inverse []float64, shift float64) int64
