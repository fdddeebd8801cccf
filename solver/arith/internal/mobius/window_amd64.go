//go:build !purego

package mobius

import "github.com/bezout-lab/bezout/solver/arith/internal/cpu"

func (w *window) sumRow(x float64, inverse []float64) int64 {
	if cpu.AVX2 {
		return sumRowAVX2(w, x, inverse)
	}
	return w.sumRowGo(x, inverse)
}

//go:noescape
func sumRowAVX2(w *window, x float64, inverse []float64) int64
