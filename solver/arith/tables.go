package arith

import (
	"context"
	"math"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// Primes returns the primes up to n in order, for n ≤ MaxPrimesN. The caller must
// have the memory for the result, about 8n/ln n bytes.
func Primes(ctx context.Context, n uint64) ([]int, error) {
	if err := work.AtMost("n", n, MaxPrimesN); err != nil {
		return nil, err
	}
	const integerCost = 4 // cycles
	m := work.NewMeter(ctx, "primes", integerCost*float64(n))
	defer m.Close()
	// Dusart: π(x) ≤ x/ln x·(1 + 1.2762/ln x) for x > 1.
	x := max(float64(n), 2)
	primes := make([]int, 0, int(x/math.Log(x)*(1+1.2762/math.Log(x))))
	reported := uint64(0)
	for p := range sieve.Primes(n) {
		primes = append(primes, int(p))
		if p-reported > 1<<18 {
			if !m.Add(integerCost * float64(p-reported)) {
				break
			}
			reported = p
		}
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	return slices.Clip(primes), nil
}

// MobiusTable returns μ(k) at index k for 0 ≤ k ≤ n, with 0 at index 0, for
// n ≤ MaxTableN. The caller must have the memory for the result.
func MobiusTable(ctx context.Context, n uint64) ([]int, error) {
	return multiplicativeTable(ctx, "mobiusTable", n,
		func(int) (first, later int) { return -1, 0 })
}

// TotientTable returns φ(k) at index k for 0 ≤ k ≤ n, with 0 at index 0, for
// n ≤ MaxTableN. The caller must have the memory for the result.
func TotientTable(ctx context.Context, n uint64) ([]int, error) {
	return multiplicativeTable(ctx, "totientTable", n,
		func(p int) (first, later int) { return p - 1, p })
}

// multiplicativeTable tabulates the function that each prime p of k multiplies
// by first, and each repeat of p by later. It sieves in segments, on all threads.
func multiplicativeTable(ctx context.Context, label string, n uint64, factors func(p int) (first, later int)) ([]int, error) {
	if err := work.AtMost("n", n, MaxTableN); err != nil {
		return nil, err
	}
	const segment, entryCost = 1 << 15, 25
	m := work.NewMeter(ctx, label, entryCost*float64(n))
	defer m.Close()
	primes := slices.Collect(sieve.Primes(wide.Sqrt(n)))
	table := make([]int, n+1)
	buffers := make([][]int, m.Threads())
	err := m.Each(len(buffers), int(n+segment-1)/segment, func(thread, job int) {
		if buffers[thread] == nil {
			buffers[thread] = make([]int, min(n, segment))
		}
		lo := 1 + job*segment
		values := table[lo:min(lo+segment, len(table))]
		sieveSegment(values, buffers[thread][:len(values)], lo, primes, factors)
		m.Add(entryCost * segment)
	})
	if err != nil {
		return nil, err
	}
	return table, nil
}

// sieveSegment sets the values from lo on. In found it keeps the part of each
// number that the primes account for; what is left is 1 or a prime.
func sieveSegment(values, found []int, lo int, primes []uint64, factors func(p int) (first, later int)) {
	for i := range values {
		values[i], found[i] = 1, 1
	}
	for _, prime := range primes {
		p := int(prime)
		factor, later := factors(p)
		for power := p; power < lo+len(values); power, factor = power*p, later {
			for i := power - 1 - (lo-1)%power; i < len(values); i += power {
				values[i] *= factor
				found[i] *= p
			}
		}
	}
	for i, part := range found {
		if part != lo+i {
			factor, _ := factors((lo + i) / part)
			values[i] *= factor
		}
	}
}
