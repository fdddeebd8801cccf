//go:build !purego

package mobius

import "github.com/bezout-lab/bezout/solver/internal/cpu"

func (w *window) sumRow(x float64, inverse []float64) int64 {
	if cpu.AVX2 {
		return sumRowAVX2(w, x, inverse)
	}
	return w.sumRowGo(x, inverse)
}

func (w *window) addColumn(sums []int64, xs []float64, r float64) {
	if cpu.AVX2 {
		addColumnAVX2(w, sums, xs[:len(sums)], r)
	} else {
		w.addColumnGo(sums, xs, r)
	}
}

func (b *block) sumRow(y float64, inverse []float64) int64 {
	if cpu.AVX2 {
		return sumBlockRowAVX2(b, y, inverse)
	}
	return b.sumRowGo(y, inverse)
}

func expand(entries []uint16, turns []uint64) {
	if cpu.AVX2 {
		expandAVX2(entries[:30*len(turns)+3], turns)
	} else {
		expandGo(entries, turns)
	}
}

//go:noescape
func addColumnAVX2(w *window, sums []int64, xs []float64, r float64)

//go:noescape
func expandAVX2(entries []uint16, turns []uint64)

//go:noescape
func sumBlockRowAVX2(b *block, y float64, inverse []float64) int64

//go:noescape
func sumRowAVX2(w *window, x float64, inverse []float64) int64
