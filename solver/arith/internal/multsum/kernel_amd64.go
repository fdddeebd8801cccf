//go:build !purego

package multsum

import "github.com/bezout-lab/bezout/solver/internal/cpu"

// vectorPart is how many of n items the kernels take, four at a time.
func vectorPart(n int) int {
	if cpu.AVX2 {
		return n &^ 3
	}
	return 0
}

func nearLeaves(row []uint64, inverses []float64, table []uint64, x float64, before uint64, weight scaler) {
	n := vectorPart(len(row))
	if n > 0 {
		nearLeavesAVX2(row[:n], &inverses[0], &table[0], x, before, &weight)
	}
	nearLeavesGo(row[n:], inverses[n:], table, x, before, weight)
}

func addProducts(sums, blocks []uint64, primes []uint32, values []uint64, x float64, mirror uint64, weight scaler) {
	n := vectorPart(len(primes))
	if n > 0 {
		addProductsAVX2(&sums[0], &blocks[0], primes[:n], &values[0], x, mirror, &weight)
	}
	addProductsGo(sums, blocks, primes[n:], values[n:], x, mirror, weight)
}

//go:noescape
func nearLeavesAVX2(row []uint64, inverses *float64, table *uint64, x float64, before uint64, weight *scaler)

//go:noescape
func addProductsAVX2(sums, blocks *uint64, primes []uint32, values *uint64, x float64, mirror uint64, weight *scaler)
