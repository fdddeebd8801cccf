//go:build !amd64 || purego

package multsum

func nearLeaves(row []uint64, inverses []float64, table []uint64, x float64, before uint64, weight scaler) {
	nearLeavesGo(row, inverses, table, x, before, weight)
}

func addProducts(sums, blocks []uint64, primes []uint32, values []uint64, x float64, mirror uint64, weight scaler) {
	addProductsGo(sums, blocks, primes, values, x, mirror, weight)
}
