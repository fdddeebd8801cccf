package primecount

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/cpu/cputest"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// oddPlan has any sizes that are allowed, so that a small x reaches the branches of a huge one.
func oddPlan(random *rand.Rand, x uint64, w Weight) plan {
	least, most := wide.Cbrt(x), wide.Sqrt(x)
	y := []uint64{least, most, least + random.Uint64N(most-least), min(most, 2*least)}[random.IntN(4)]
	return plan{x: x, y: y, weight: w, blockCells: 4 << random.IntN(11), windowCells: 1 + random.Uint64N(maxWindowCells)>>random.IntN(10)}
}

func TestOddPlansMatchAPlainSieve(t *testing.T) {
	const largest = 2e7
	var primes []uint64
	sums := []int64{0}
	for p := range sieve.Primes(largest) {
		primes, sums = append(primes, p), append(sums, sums[len(sums)-1]+int64(p))
	}
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for range 700 {
			// Leaves change their kind where x passes a product of a few small primes.
			x := uint64(1)
			for p := primes[random.IntN(80)]; x < sieveBelow+1 || x*p < largest && random.IntN(2) == 0; {
				if x *= p; random.IntN(3) == 0 {
					p = primes[random.IntN(50)]
				}
			}
			x = min(x, largest-random.Uint64N(1e6)) - random.Uint64N(2)
			count, _ := slices.BinarySearch(primes, x+1)
			for w, want := range map[Weight]int64{Count: int64(count), Sum: sums[count]} {
				p := oddPlan(random, x, w)
				if got, err := p.run(t.Context(), ""); err != nil || got.Cmp(big.NewInt(want)) != 0 {
					t.Fatalf("%+v: got %v, %v, want %d", p, got, err, want)
				}
			}
		}
	})
}

func TestPlansAgreeOnLargeX(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(2, 2))
		for i := range 16 {
			x, w := 1e9+random.Uint64N(2e10), Weight(i%2 == 0)
			want, _ := Total(t.Context(), "", x, w)
			p := oddPlan(random, x, w)
			p.blockCells = max(p.blockCells, 64)
			if got, err := p.run(t.Context(), ""); err != nil || got.Cmp(want) != 0 {
				t.Fatalf("%+v: got %v, %v, want %v", p, got, err, want)
			}
		}
	})
}

// Float division is exact only below 2^53.
func TestOffsetsAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 100000 {
		m := 1 + random.Int32N(1e9)
		quotient := 1 + random.Uint64N(1e18>>random.IntN(10))/uint64(m)
		x := quotient * uint64(m)
		if newDividend(x).offset(m, quotient-1) != 1 || newDividend(x-1).offset(-m, quotient-1) != 0 {
			t.Fatalf("%d/%d", x, m)
		}
	}
}

func TestNthFromAnyEstimate(t *testing.T) {
	primes, random := slices.Collect(sieve.Primes(3e5)), rand.New(rand.NewPCG(4, 4))
	for i := range 1000 {
		k := 1 + i
		if i > 200 {
			k = 1 + random.IntN(len(primes))
		}
		want := primes[k-1]
		x := []uint64{estimate(uint64(k)), want, want - 1, random.Uint64N(4e5)}[i%4]
		if got, err := nthFrom(t.Context(), uint64(k), x); err != nil || got != want {
			t.Fatalf("prime %d from %d: got %d, %v, want %d", k, x, got, err, want)
		}
	}
}
