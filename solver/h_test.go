package solver_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver"
)

// The published values of H are checked with their kin, in package arith.

func checkH(t *testing.T, n, want int64) {
	t.Helper()
	if got, err := solver.H(t.Context(), big.NewInt(n)); err != nil || got.Cmp(big.NewInt(want)) != 0 {
		t.Fatalf("H(%d) = %v, %v; want %d", n, got, err, want)
	}
}

func TestHMatchesPlay(t *testing.T) {
	const limit = 300
	var wins [limit + 1][limit + 1]bool // with an empty pile, the mover has lost
	count := int64(0)
	for n := range limit + 1 {
		for a := 1; a < n; a++ {
			b := n - a
			for c := 0; c <= a; c++ {
				for _, unit := range []int{-1, 1} { // a·d − b·c = unit
					if d := (b*c + unit) / a; a*d-b*c == unit && 0 <= d && d <= b && !wins[a-c][b-d] {
						wins[a][b] = true
					}
				}
			}
			if wins[a][b] {
				count++
			}
		}
		checkH(t, int64(n), count)
	}
}

func TestHMatchesRecursion(t *testing.T) {
	memo := map[int64]int64{}
	var f func(n int64) int64
	f = func(n int64) int64 {
		sum, known := memo[n]
		if !known {
			sum = n * n / 8
			for first := int64(3); first <= n; {
				last := n / (n / first)
				sum -= ((last+1)/2 - first/2) * f(n/first)
				first = (last + 1) | 1
			}
			memo[n] = sum
		}
		return sum
	}
	random := rand.New(rand.NewPCG(787, 787))
	for i := range 200 {
		n := 2 + random.Int64N(1<<(6+i%20))
		checkH(t, n, 1+2*f(n))
	}
	for n := int64(1<<17 - 2); n < 1<<17+2; n++ { // where the table ends
		checkH(t, n, 1+2*f(n))
	}
}

func TestHRefuses(t *testing.T) {
	for n, want := range map[*big.Int]string{
		nil:                                 "H: n is nil",
		big.NewInt(-1):                      "H: n must not be negative, got -1",
		new(big.Int).Lsh(big.NewInt(1), 70): "H: n must be at most 1e21",
	} {
		if _, err := solver.H(t.Context(), n); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("H(%v): got %v, want %q", n, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := solver.H(ctx, big.NewInt(1e16)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func ExampleH() {
	fmt.Println(solver.H(context.Background(), big.NewInt(1e9)))
	// Output: 202642367520564145 <nil>
}
