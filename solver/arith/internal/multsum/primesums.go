package multsum

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/primecount"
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

// A powerBasis is enough for the sums of p^k over the primes up to each x ≤ n.
type powerBasis struct {
	*crt.Basis
	k int
	// Up to plain, the moduli can hold a sum. Beyond that they hold its distance from li(x^(k+1)).
	plain uint64
}

func newPowerBasis(n uint64, k int, c *classes) powerBasis {
	// There are fewer than 1.26·x/ln x primes up to x (Rosser and Schoenfeld, 1962).
	x := float64(n) + 3
	b := powerBasis{crt.New(modulusBits, float64(k+1)*math.Log2(x)+math.Log2(1.26/math.Log(x))), k, n}
	if c.count() == 1 && n > 1e6 && k <= 4 {
		// From 1e3 to 1e19 their number is within 3·√x/ln x of li(x) (Büthe, 2018). By
		// partial summation, the sum is then within twice x^k times that of its estimate.
		near := crt.New(modulusBits, (float64(k)+0.5)*math.Log2(x)+math.Log2(7/math.Log(x)))
		if len(near.Primes) < len(b.Primes) {
			return powerBasis{near, k, uint64(math.Exp2(float64(len(near.Primes)*modulusBits-2) / float64(k+1)))}
		}
	}
	return b
}

// sum rebuilds the sum up to x from its residues.
func (b powerBasis) sum(x uint64, residue func(prime int) uint64) *big.Int {
	switch {
	case x > b.plain:
		estimate, _ := big.NewFloat(primecount.Li(float64(b.k+1) * math.Log(float64(x)))).Int(nil)
		return b.JoinNear(estimate, residue)
	case len(b.Primes) == 1:
		return new(big.Int).SetUint64(residue(0))
	}
	return b.Join(residue)
}

// PrimeSums has Σ p^k over the primes up to each quotient of n.
type PrimeSums struct {
	grid         grid
	basis        powerBasis
	small, large [][]uint64 // modulo each prime of the basis, over the rough primes
	wheel        [][]uint64 // over the first few of the others
}

// NewPrimeSums takes O(n^⅔/log n) time for each 63 bits of the sums, for n ≤ MaxGeneralN.
func NewPrimeSums(ctx context.Context, n uint64, k int) (*PrimeSums, error) {
	if bytes := 12 * math.Sqrt(float64(n)) * float64(len(newPowerBasis(n, k, newClasses(1)).Primes)+1); bytes > maxBytes {
		return nil, fmt.Errorf("k is too large for this n: the sums would take %.0f GB", bytes/1e9)
	}
	return newGrid(n, largeCount(n)).sumPrimes(ctx, k)
}

func (g *grid) sumPrimes(ctx context.Context, k int) (*PrimeSums, error) {
	s := &PrimeSums{grid: *g, basis: newPowerBasis(g.n, k, newClasses(1))}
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
		wheel := make([]uint64, firstRough+1)
		x.values(wheel[1:], sieve.WheelPrimes[:], 0)
		accumulate(wheel, prime)
		s.wheel = append(s.wheel, wheel)
		s.small, s.large, x.primeSums = append(s.small, x.primeSums[0]), append(s.large, large[0]), nil
	}
	return s, nil
}

// At is the sum up to v, which must be 0 or a quotient of n.
func (s *PrimeSums) At(v uint64) (*big.Int, error) {
	if n := s.grid.n; v > n || v > 0 && n/(n/v) != v {
		return nil, fmt.Errorf("v must be a quotient %d/i, got %d", n, v)
	}
	wheel, _ := slices.BinarySearch(sieve.WheelPrimes[:], v+1)
	return s.basis.sum(v, func(i int) uint64 {
		if v > s.grid.limit {
			return trim(s.large[i][s.grid.n/v]+s.wheel[i][wheel], s.basis.Primes[i])
		}
		return trim(s.small[i][s.grid.cell(v)]+s.wheel[i][wheel], s.basis.Primes[i])
	}), nil
}
