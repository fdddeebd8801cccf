package multsum

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// sumPowers returns Σ p^k over the rough primes of each class, up to each large
// quotient, and leaves the sums up to the small ones in primeSums.
//
// Extending them gives Σ i^k over the rough numbers, which has a closed form. The
// unknown sums enter that only by being carried, so it extends zeros in their
// place, takes the result from the closed form, and undoes each prime's carry.
func (x *extension) sumPowers(m wide.Modulus, k int, c *classes) (vector, error) {
	monomial := make([]uint64, k+1)
	monomial[k] = 1 % m.M
	x.tabulate(&function{m: m, classes: c, values: func(out, primes []uint64, _ int) {
		evaluate(out, m, monomial, primes)
		for i := 0; i < len(primes) && primes[i] <= c.modulus; i++ {
			if !c.has(primes[i]) {
				out[i] = 0
			}
		}
	}})
	if x.large == 0 {
		return x.newVector(c.count()), x.meter.Err()
	}
	v, err := x.run(x.newVector(c.count()))
	if err != nil {
		return nil, err
	}

	period := lcm(lcm(sieve.Primorial, c.modulus), denominators(m.M, k))
	residues := make([][]uint64, c.count())
	for r := range sieve.Rough(0, period) {
		if c.has(r) {
			residues[c.of(r)] = append(residues[c.of(r)], r)
		}
	}
	for class, row := range v {
		all := newPowerSum(m, k, period, residues[class], func(uint64) bool { return false })
		for j := uint64(1); j <= x.large; j++ {
			if row[j] = m.Sub(all.at(x.n/j), row[j]); class == 0 {
				row[j] = m.Sub(row[j], 1%m.M)
			}
		}
	}
	for i := firstRough; i < x.roughPi(x.large); i++ {
		p := uint64(x.primes[i])
		for j := uint64(1); j*p <= x.large; j++ {
			for from, to := range c.times[c.of(p)] {
				v[to][j] = m.Sub(v[to][j], x.weights[i].times(v[from][j*p]))
			}
		}
	}
	return v, x.meter.Err()
}

// powerBasis is enough for a sum of p^k over the primes up to n.
func powerBasis(n uint64, k int) *crt.Basis {
	// There are fewer than 1.26·n/ln n primes (Rosser and Schoenfeld).
	x := float64(n) + 3
	return crt.New(modulusBits, float64(k+1)*math.Log2(x)+math.Log2(1.26/math.Log(x)))
}

// PrimeSums has Σ p^k over the primes up to each quotient of n.
type PrimeSums struct {
	grid         grid
	k            int
	basis        *crt.Basis
	small, large [][]uint64 // modulo each prime of the basis, over the rough primes
}

// NewPrimeSums takes O(n^⅔/log n) time for each 63 bits of the sums, for n ≤ MaxGeneralN.
func NewPrimeSums(ctx context.Context, n uint64, k int) (*PrimeSums, error) {
	if bytes := 12 * math.Sqrt(float64(n)) * float64(len(powerBasis(n, k).Primes)+1); bytes > maxBytes {
		return nil, fmt.Errorf("k is too large for this n: the sums would take %.0f GB", bytes/1e9)
	}
	return newGrid(n, largeCount(n)).primeSums(ctx, k)
}

func (g *grid) primeSums(ctx context.Context, k int) (*PrimeSums, error) {
	s := &PrimeSums{grid: *g, k: k, basis: powerBasis(g.n, k)}
	m := work.NewMeter(ctx, "primeSums", g.sieveCost()+float64(len(s.basis.Primes))*g.passCost(1))
	defer m.Close()
	if err := g.start(m); err != nil {
		return nil, err
	}
	x := &extension{grid: g}
	for _, prime := range s.basis.Primes {
		large, err := x.sumPowers(wide.NewModulus(prime), k, newClasses(1))
		if err != nil {
			return nil, err
		}
		s.small, s.large, x.primeSums = append(s.small, x.primeSums[0]), append(s.large, large[0]), nil
	}
	return s, nil
}

// At is the sum up to v, which must be 0 or a quotient of n.
func (s *PrimeSums) At(v uint64) (*big.Int, error) {
	if n := s.grid.n; v > n || v > 0 && n/(n/v) != v {
		return nil, fmt.Errorf("v must be a quotient %d/i, got %d", n, v)
	}
	residue := func(i int) uint64 {
		m := wide.NewModulus(s.basis.Primes[i])
		var sum uint64
		if v > s.grid.limit {
			sum = s.large[i][s.grid.n/v]
		} else {
			sum = s.small[i][s.grid.cell(v)]
		}
		for _, p := range sieve.WheelPrimes {
			if p <= v {
				sum = m.Add(sum, m.Pow(p, uint64(s.k)))
			}
		}
		return sum
	}
	if len(s.small) == 1 {
		return new(big.Int).SetUint64(residue(0)), nil
	}
	return s.basis.Join(residue), nil
}
