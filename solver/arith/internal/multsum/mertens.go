package multsum

import (
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/pages"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A mertens has Σ μ over the numbers of a wheel, up to each quotient of n. The wheel
// leaves out 2, and no prime above 11. Then they fit 32 bits: each is a sum of M(x/s) over the s made
// of those primes, and up to 1e16, |M(x)| is below 0.571·√x (Hurst, 2018).
type mertens struct {
	n, root uint64
	small   []int32 // by (t + 1)/2, up to root
	large   []int32 // by k, for the other n/k
}

// newMertens starts from the rough numbers, which is how the Möbius engine finds them.
func newMertens(meter *work.Meter, n uint64, wheel []uint64) (*mertens, error) {
	rough, err := mobius.NewTable(meter, n, sieve.WheelPrimes[:])
	if err != nil {
		return nil, err
	}
	t := &mertens{n, rough.Root, pages.Make[int32]((rough.Root+1)/2 + 1), pages.Make[int32](rough.Len - rough.Root + 1)}
	inPieces(meter, 1, len(t.large), func(k, end int) {
		for ; k < end; k++ {
			t.large[k] = int32(rough.At(rough.Len + 1 - uint64(k)))
		}
	})
	inPieces(meter, 1, len(t.small), func(c, end int) {
		for ; c < end; c++ {
			t.small[c] = int32(rough.At(uint64(2*c - 1)))
		}
	})
	for _, p := range sieve.WheelPrimes {
		if !slices.Contains(wheel, p) {
			t.include(meter, int(p))
		}
	}
	return t, meter.Err()
}

// include lets in the multiples of p: M(x) −= M(x/p), from the top down.
func (t *mertens) include(meter *work.Meter, p int) {
	small, large := t.small, t.large
	last := (len(large) - 1) / p
	for k := 1; k <= last; k++ {
		large[k] -= large[k*p]
	}
	inPieces(meter, last+1, len(large), func(k, end int) {
		for x, divisor := float64(t.n/uint64(p)), float64(k); k < end; k, divisor = k+1, divisor+1 {
			large[k] -= small[(int64(x/divisor)+1)>>1]
		}
	})
	// The p cells around c·p have their x/p in cell c.
	for c := (len(small) - 1 + p/2) / p; c > 0; c-- {
		run, term := small[c*p-p/2:min(c*p+p/2+1, len(small))], small[c]
		for i := range run {
			run[i] -= term
		}
	}
}

// at takes a quotient of n.
func (t *mertens) at(x uint64) int64 {
	if x > t.root {
		return int64(t.large[quotient(t.n, x)])
	}
	return int64(t.small[(x+1)/2])
}
