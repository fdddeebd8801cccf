package lanes

import "math/bits"

// trim reduces an x below 2m.
func trim(x, m uint32) uint32 { return min(x, x-m) }

// reduce is t/2^32 modulo m. It is below m if t is below m·2^32.
func reduce(t uint64, m, inverse uint32) uint32 {
	x := uint32(t>>32) - uint32(uint64(uint32(t)*inverse)*uint64(m)>>32)
	return min(x, x+m)
}

// addGo does out[i] += xs[i·stride].
func (r *Ring) addGo(out, xs []Vec, stride int) {
	for i := range out {
		for l, m := range r.m[:r.width] {
			out[i][l] = trim(out[i][l]+xs[i*stride][l], m)
		}
	}
}

func (r *Ring) accumulateGo(xs []Vec) { r.addGo(xs[1:], xs, 1) }

func (r *Ring) addScaledGo(out, xs []Vec, stride int, w *Vec) {
	for l, m := range r.m[:r.width] {
		weight, inverse := uint64(w[l]), r.inverse[l]
		for i := range out {
			out[i][l] = trim(out[i][l]+reduce(weight*uint64(xs[i*stride][l]), m, inverse), m)
		}
	}
}

// dotGo adds Σ weights[i]·table[rank[at[i]]] to the sum.
func (r *Ring) dotGo(sum *Vec, weights, table []Vec, rank, at []uint32) {
	for l, m := range r.m[:r.width] {
		var hi, lo, carry uint64
		for i, index := range at {
			lo, carry = bits.Add64(lo, uint64(weights[i][l])*uint64(table[rank[index]][l]), 0)
			hi += carry
		}
		sum[l] = trim(sum[l]+reduce(bits.Rem64(hi, lo, uint64(m)), m, r.inverse[l]), m)
	}
}

func quotientsGo(out []uint32, x float64, inverses []float64) {
	for i, inverse := range inverses {
		out[i] = uint32(int64(x * inverse))
	}
}

func (r *Ring) addProductsGo(cells, blocks []Vec, at []uint32, values []Vec, w *Vec) {
	for i, index := range at {
		cell, block, value := &cells[index], &blocks[index/Block], &values[i]
		for l, m := range r.m[:r.width] {
			product := reduce(uint64(w[l])*uint64(value[l]), m, r.inverse[l])
			cell[l], block[l] = trim(cell[l]+product, m), trim(block[l]+product, m)
		}
	}
}

func (r *Ring) runningSumsGo(out, cells, blocks []Vec, ends []uint32) {
	var below [Width]uint64
	passed := uint32(0)
	for i := len(ends) - 1; i >= 0; i-- {
		more := blocks[passed : ends[i]/Block]
		passed = ends[i] / Block
		rest := cells[passed*Block : ends[i]]
		for l, m := range r.m[:r.width] {
			below[l] += laneSum(more, l)
			out[i][l] = uint32((below[l] + laneSum(rest, l)) % uint64(m))
		}
	}
}

func laneSum(xs []Vec, lane int) (sum uint64) {
	for i := range xs {
		sum += uint64(xs[i][lane%Width])
	}
	return sum
}

// hornerGo does out[i] = out[i]·xs[i]/2^32 + coefficients[which[i]·stride].
func (r *Ring) hornerGo(out, coefficients []Vec, stride int, which []uint32, xs []uint64) {
	for l, m := range r.m[:r.width] {
		for i, x := range xs {
			if x>>32 != 0 {
				x %= uint64(m)
			}
			out[i][l] = trim(reduce(x*uint64(out[i][l]), m, r.inverse[l])+coefficients[int(which[i])*stride][l], m)
		}
	}
}
