package mobius

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

func TestStreamedFactorsMatchRecursion(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	random := rand.New(rand.NewPCG(9, 10))
	for i := range rounds(120) {
		n, skip := 1+random.Uint64N(4e6>>(i%20)), randomSkip(random, 2, 3, 5, 7, 11, 13)
		if root := wide.Sqrt(n); i%3 == 0 {
			n = max(1, root*(root+random.Uint64N(2))-random.Uint64N(2))
		}
		mertens := recursive(func(uint64) int64 { return 1 }, skip)
		var want, got [][2]int64
		for g := uint64(1); g <= n; g = n/(n/g) + 1 {
			if factor := mertens(n/(n/g)) - mertens(g-1); factor != 0 {
				want = append(want, [2]int64{int64(n / g), factor})
			}
		}
		// With few quotients held, the list takes several blocks.
		p, held := randomPlan(random, n), random.Uint64N(1+wide.Sqrt(n)>>random.IntN(12))
		err := streamFactors(threadedMeter(t), p, skip, held, func(y uint64, factor int64) bool {
			got = append(got, [2]int64{int64(y), factor})
			return true
		})
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("plan %+v skipping %v, holding %d: got %v, %v; want %v", p, skip, held, got, err, want)
		}
	}
}
