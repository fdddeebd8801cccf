//go:build !amd64 || purego

package mobius

func (w *window) sumRow(x float64, inverse []float64) int64 { return w.sumRowGo(x, inverse) }
