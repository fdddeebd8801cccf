//go:build !amd64 || purego

package mobius

func (w *window) sumRow(x float64, inverse []float64) int64 { return w.sumRowGo(x, inverse) }

func (w *window) addColumn(sums []int64, xs []float64, r float64) { w.addColumnGo(sums, xs, r) }

func (b *block) sumRow(y float64, inverse []float64) int64 { return b.sumRowGo(y, inverse) }

func expand(entries []uint16, turns []uint64) { expandGo(entries, turns) }

func (w *window) sumWideRow(x uint64, estimate float64, values []uint32, inverse []float64) int64 {
	return w.sumWideRowGo(x, estimate, values, inverse)
}
