package divisor

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

func TestSumMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range uint64(1500) {
		n, want := i, uint64(0)
		if i >= 1000 {
			n = (1 + random.Uint64N(300)) * (1 + random.Uint64N(300))
		}
		for d := uint64(1); d <= n; d++ {
			want += n / d
		}
		if got, err := sumFrom(t.Context(), new(big.Int).SetUint64(n), wide.Cbrt(n)+1); err != nil || got.Uint64() != want {
			t.Fatalf("%d: got %v, %v, want %d", n, got, err, want)
		}
	}
}

func TestWalkMatchesDivisionAtAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 3000 {
		h := hyperbola{random.Uint64N(54210), random.Uint64()} // up to 1e24
		if random.IntN(2) == 0 {
			h = hyperbola{0, 1e6 + random.Uint64()>>(1+random.IntN(40))}
		}
		size := float64(h.hi)*0x1p64 + float64(h.lo)
		least, root := math.Cbrt(size)+2, math.Sqrt(size)-1
		last := uint64(least * math.Pow(root/least, random.Float64()))
		after := max(uint64(least)-1, last-min(last, 1+random.Uint64N(20000)))
		if got, want := h.walk(after, last), h.divide(after, last); got != want {
			t.Fatalf("%+v from %d to %d: got %v, want %v", h, after, last, got.Big(), want.Big())
		}
	}
}
