//go:build !amd64 || purego

package lanes

func (r *Ring) add(out, xs []Vec, stride int) {
	r.addGo(out, xs, stride)
}

func (r *Ring) accumulate(xs []Vec) {
	r.accumulateGo(xs)
}

func (r *Ring) addScaled(out, xs []Vec, stride int, w *Vec) {
	r.addScaledGo(out, xs, stride, w)
}

func (r *Ring) dot(sum *Vec, weights, table []Vec, rank, at []uint32) {
	r.dotGo(sum, weights, table, rank, at)
}

func quotients(out []uint32, x float64, inverses []float64) { quotientsGo(out, x, inverses) }

func (r *Ring) addProducts(cells, blocks []Vec, at []uint32, values []Vec, w *Vec) {
	r.addProductsGo(cells, blocks, at, values, w)
}

func (r *Ring) runningSums(out, cells, blocks []Vec, ends []uint32) {
	r.runningSumsGo(out, cells, blocks, ends)
}

func (r *Ring) horner(out, coefficients []Vec, stride int, which []uint32, xs []uint64) {
	r.hornerGo(out, coefficients, stride, which, xs)
}
