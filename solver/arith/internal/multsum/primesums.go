package multsum

import (
	"context"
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
	power := func(p uint64, e int) uint64 {
		switch {
		case !c.has(p):
			return 0
		case e == 0:
			return 1 % m.M
		case e == 1 && p < m.M:
			return p
		}
		return m.Pow(p, uint64(e))
	}
	x.function = &function{m: m, classes: c, at: func(p uint64, _ int) uint64 { return power(p, k) }}
	x.tabulate(x.grid, func(p uint64, _, e int) uint64 { return power(p, k*e) })
	x.primeSums = x.primeTable(x.function, x.primeSums)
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
				v[to][j] = m.Sub(v[to][j], m.Mul(x.powers[1][i], v[from][j*p]))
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

// PrimeSumsBytes is the memory that NewPrimeSums needs.
func PrimeSumsBytes(n uint64, k int) float64 {
	return 12 * math.Sqrt(float64(n)) * float64(len(powerBasis(n, k).Primes)+1)
}

// NewPrimeSums takes O(n^⅔/log n) time for each 63 bits of the sums, for 1 ≤ n < 2^50.
func NewPrimeSums(ctx context.Context, n uint64, k int) (*PrimeSums, error) {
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
		s.small, s.large, x.primeSums = append(s.small, x.primeSums), append(s.large, large[0]), nil
	}
	return s, nil
}

// Has reports whether v is 0 or a quotient of n.
func (s *PrimeSums) Has(v uint64) bool {
	return v == 0 || v <= s.grid.n && s.grid.n/(s.grid.n/v) == v
}

// At is the sum up to a v that s has.
func (s *PrimeSums) At(v uint64) *big.Int {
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
		return new(big.Int).SetUint64(residue(0))
	}
	return s.basis.Join(residue)
}
