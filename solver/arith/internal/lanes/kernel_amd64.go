//go:build !purego

package lanes

import "github.com/bezout-lab/bezout/solver/internal/cpu"

func (r *Ring) add(out, xs []Vec, stride int) {
	if cpu.AVX2 {
		addAVX2(r, out, xs, stride)
	} else {
		r.addGo(out, xs, stride)
	}
}

func (r *Ring) accumulate(xs []Vec) {
	if cpu.AVX2 {
		accumulateAVX2(r, xs)
	} else {
		r.accumulateGo(xs)
	}
}

func (r *Ring) addScaled(out, xs []Vec, stride int, w *Vec) {
	if cpu.AVX2 {
		addScaledAVX2(r, out, xs, stride, w)
	} else {
		r.addScaledGo(out, xs, stride, w)
	}
}

func (r *Ring) dot(sum *Vec, weights, table []Vec, rank, at []uint32) {
	if cpu.AVX2 {
		dotAVX2(r, sum, weights, table, rank, at)
	} else {
		r.dotGo(sum, weights, table, rank, at)
	}
}

func quotients(out []uint32, x float64, inverses []float64) {
	n := 0
	if cpu.AVX2 {
		n = len(out) &^ 3
		quotientsAVX2(out[:n], x, inverses)
	}
	quotientsGo(out[n:], x, inverses[n:])
}

func (r *Ring) addProducts(cells, blocks []Vec, at []uint32, values []Vec, w *Vec) {
	if cpu.AVX2 {
		addProductsAVX2(r, cells, blocks, at, values, w)
	} else {
		r.addProductsGo(cells, blocks, at, values, w)
	}
}

func (r *Ring) runningSums(out, cells, blocks []Vec, ends []uint32) {
	if cpu.AVX2 {
		runningSumsAVX2(r, out, cells, blocks, ends)
	} else {
		r.runningSumsGo(out, cells, blocks, ends)
	}
}

func (r *Ring) horner(out, coefficients []Vec, stride int, which []uint32, xs []uint64) {
	if cpu.AVX2 {
		hornerAVX2(r, out, coefficients, stride, which, xs)
	} else {
		r.hornerGo(out, coefficients, stride, which, xs)
	}
}

//go:noescape
func addAVX2(r *Ring, out, xs []Vec, stride int)

//go:noescape
func accumulateAVX2(r *Ring, xs []Vec)

//go:noescape
func addScaledAVX2(r *Ring, out, xs []Vec, stride int, w *Vec)

//go:noescape
func dotAVX2(r *Ring, sum *Vec, weights, table []Vec, rank, at []uint32)

//go:noescape
func quotientsAVX2(out []uint32, x float64, inverses []float64)

//go:noescape
func addProductsAVX2(r *Ring, cells, blocks []Vec, at []uint32, values []Vec, w *Vec)

//go:noescape
func runningSumsAVX2(r *Ring, out, cells, blocks []Vec, ends []uint32)

//go:noescape
func hornerAVX2(r *Ring, out, coefficients []Vec, stride int, which []uint32, xs []uint64)
