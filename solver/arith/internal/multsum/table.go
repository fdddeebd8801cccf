package multsum

import (
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// maxSeries is the most terms of a series at a prime: its values at 1, p, p² and so on.
const maxSeries = 64

// tabulate lists a multiplicative function up to n, given how to fill its series at a prime.
func tabulate(m wide.Modulus, n uint64, primes []uint32, fill func(series []uint64, index int)) []uint64 {
	values := make([]uint64, n+1)
	values[1] = 1 % m.M
	count, _ := slices.BinarySearch(primes, uint32(n+1))
	series := make([]uint64, maxSeries)
	for index, prime := range slices.Backward(primes[:count]) {
		terms, p := 1, uint64(prime)
		for power := p; power <= n; power *= p {
			terms++
		}
		fill(series[:terms], index)
		multiply(m, values, p, series[:terms])
	}
	return values
}

// multiply convolves a list of values with a function that lives on the powers of p.
func multiply(m wide.Modulus, values []uint64, p uint64, series []uint64) {
	if slices.Max(series[1:]) == 0 {
		return
	}
	for i := uint64(len(values)-1) / p; i > 0; i-- {
		if value := values[i]; value != 0 {
			for e, j := 1, i*p; j < uint64(len(values)); e, j = e+1, j*p {
				values[j] = trim(values[j]+mul(m, value, series[e]), m.M)
			}
		}
	}
}

// accumulate sets sums to the running sums of some residues.
func accumulate(sums, values []uint64, m uint64) {
	sum := uint64(0)
	for i, x := range values {
		sum = trim(sum+x, m)
		sums[i] = sum
	}
}
