package arith

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// tableSegment is the entries that a job fills.
const tableSegment = 1 << 15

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
	const entryCost = 25
	m := work.NewMeter(ctx, label, entryCost*float64(n))
	defer m.Close()
	primes := slices.Collect(sieve.Primes(wide.Sqrt(n)))
	table := make([]int, n+1)
	buffers := make([][]int, m.Threads())
	err := m.Each(len(buffers), int(n+tableSegment-1)/tableSegment, func(thread, job int) {
		if buffers[thread] == nil {
			buffers[thread] = make([]int, min(n, tableSegment))
		}
		lo := 1 + job*tableSegment
		values := table[lo:min(lo+tableSegment, len(table))]
		sieveSegment(values, buffers[thread][:len(values)], lo, primes, factors)
		m.Add(entryCost * tableSegment)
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

// LeastFactorTable returns the least prime factor of k at index k for 0 ≤ k ≤ n,
// with 0 and 1 at those indices, for n ≤ MaxTableN. The caller must have the memory for the result.
func LeastFactorTable(ctx context.Context, n uint64) ([]int, error) {
	if err := work.AtMost("n", n, MaxTableN); err != nil {
		return nil, err
	}
	const entryCost = 8
	m := work.NewMeter(ctx, "leastFactorTable", entryCost*float64(n))
	defer m.Close()
	primes, table := slices.Collect(sieve.Primes(wide.Sqrt(n))), make([]int, n+1)
	err := m.Each(m.Threads(), int(n/tableSegment)+1, func(_, job int) {
		lo := job * tableSegment
		values := table[lo:min(lo+tableSegment, len(table))]
		for i := range values {
			values[i] = lo + i
		}
		for _, prime := range slices.Backward(primes) {
			p := int(prime)
			for i := max(p*p, (lo+p-1)/p*p) - lo; i < len(values); i += p {
				values[i] = p
			}
		}
		m.Add(entryCost * tableSegment)
	})
	if err != nil {
		return nil, err
	}
	return table, nil
}

// MultTable fills a table with a multiplicative function, from index 2 on, in time
// nearly proportional to its length, which is at most MaxTableN + 1.
//
// at gives the value at p^e, and is called as MultSum calls f. Then times gives the
// other values, each as the product of two earlier ones, on up to GOMAXPROCS threads.
func MultTable[T any](ctx context.Context, table []T, at func(p uint64, e int) T, times func(x, y T) (T, error)) error {
	return multiplicativeOrder(ctx, uint64(max(len(table), 1)-1),
		func(power, p uint64, e int) { table[power] = at(p, e) },
		func(lo int, parts []int) (err error) {
			for i, part := range parts {
				if part != 0 && part != lo+i && err == nil {
					table[lo+i], err = times(table[part], table[(lo+i)/part])
				}
			}
			return err
		})
}

// multiplicativeOrder calls set for each prime power up to n. Then it calls join for
// segments of 2 to n, none before all those with half of its numbers. The part of each
// number is a prime power that divides it exactly, or 0 for a prime above √n.
func multiplicativeOrder(ctx context.Context, n uint64, set func(power, p uint64, e int), join func(lo int, parts []int) error) error {
	if err := work.AtMost("n", n, MaxTableN); err != nil {
		return err
	}
	const entryCost = 40
	m := work.NewMeter(ctx, "multTable", (entryCost+evalCost/math.Log(float64(n+3)))*float64(n))
	defer m.Close()
	for p := range sieve.Primes(n) {
		for power, e := p, 1; power <= n; power, e = power*min(p, n/power+1), e+1 {
			set(power, p, e)
		}
		if !m.Add(evalCost) {
			return m.Err()
		}
	}
	primes, buffers := slices.Collect(sieve.Primes(wide.Sqrt(n))), make([][]int, m.Threads())
	failures := make([]error, len(buffers))
	for first := 2; first <= int(n); first *= 2 {
		end := min(2*first, int(n)+1)
		err := m.Each(len(buffers), (end-first+tableSegment-1)/tableSegment, func(thread, job int) {
			lo := first + job*tableSegment
			count := min(tableSegment, end-lo)
			parts := slices.Grow(buffers[thread][:0], count)[:count]
			buffers[thread] = parts
			clear(parts)
			for _, prime := range slices.Backward(primes) {
				for power := int(prime); power < lo+count; power *= int(prime) {
					for i := power - 1 - (lo-1)%power; i < count; i += power {
						parts[i] = power
					}
				}
			}
			if failures[thread] == nil {
				failures[thread] = join(lo, parts)
			}
			m.Add(entryCost * float64(count))
		})
		if err = cmp.Or(err, cmp.Or(failures...)); err != nil {
			return err
		}
	}
	return nil
}
