package factor

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/work"
	"github.com/bezout-lab/bezout/solver/progress"
)

func number(text string) *big.Int {
	n, _ := new(big.Int).SetString(text, 10)
	return n
}

func randomBits(random *rand.Rand, size int) *big.Int {
	n := big.NewInt(1)
	for range size - 1 {
		n.Lsh(n, 1).SetBit(n, 0, random.UintN(2))
	}
	return n
}

func randomPrime(random *rand.Rand, size int) *big.Int {
	p := randomBits(random, size)
	for !p.ProbablyPrime(0) {
		p.Add(p, one)
	}
	return p
}

func productOf(factors ...*big.Int) *big.Int {
	n := big.NewInt(1)
	for _, p := range factors {
		n.Mul(n, p)
	}
	return n
}

func TestRingAgreesWithBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 500 {
		n := randomBits(random, 65+random.IntN(300))
		if i%3 == 0 { // every bit set, for the carries
			n.Lsh(one, uint(64*(2+i%4))).Sub(n, one)
		}
		r := newRing(n.SetBit(n, 0, 1))
		x, y := randomBits(random, 400), randomBits(random, 400)
		a, b := r.from(x), r.from(y)
		if !slices.Equal(r.mul(r.zero(), a, b), r.from(new(big.Int).Mul(x, y))) ||
			!slices.Equal(r.add(r.zero(), a, b), r.from(new(big.Int).Add(x, y))) ||
			!slices.Equal(r.sub(r.zero(), a, b), r.from(new(big.Int).Sub(x, y))) {
			t.Fatalf("%v and %v modulo %v", x, y, n)
		}
	}
}

func TestIsPrimeAgreesWithBig(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	// The least strong pseudoprimes to twelve and thirteen bases, and Mersenne
	// and Fermat numbers, which all pass the test to base 2.
	cases := []*big.Int{number("318665857834031151167461"), provedBelow, big.NewInt(-7), productOf(provedBelow, provedBelow)}
	for _, e := range []uint{64, 67, 89, 101, 127, 128, 256, 521, 523} {
		power := new(big.Int).Lsh(one, e)
		cases = append(cases, new(big.Int).Sub(power, one), new(big.Int).Add(power, one))
	}
	for range 3000 {
		cases = append(cases, randomBits(random, 60+random.IntN(80)))
	}
	for _, n := range cases {
		if got, err := IsPrime(t.Context(), n); err != nil || got != n.ProbablyPrime(4) {
			t.Errorf("IsPrime(%v) = %v, %v", n, got, err)
		}
	}
}

func TestLucasTestHasItsKnownPseudoprimes(t *testing.T) {
	m := work.NewMeter(t.Context(), "", 0)
	var wrong []int64
	for n := int64(5); n < 12000; n += 2 {
		if isLucasProbablePrime(m, big.NewInt(n)) != IsPrimeWord(uint64(n)) {
			wrong = append(wrong, n)
		}
	}
	if want := []int64{989, 3239, 5777, 10877}; !slices.Equal(wrong, want) { // OEIS A217719
		t.Errorf("got %v, want %v", wrong, want)
	}
}

func TestAllRecoversRandomProducts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 60 {
		var want []*big.Int
		for range 1 + random.IntN(4) {
			want = append(want, slices.Repeat([]*big.Int{randomPrime(random, 2+random.IntN(36))}, 1+random.IntN(5)/2)...)
		}
		want = append(want, slices.Repeat([]*big.Int{randomPrime(random, 2+random.IntN(150))}, 1+random.IntN(2))...)
		slices.SortFunc(want, (*big.Int).Cmp)
		if got, err := All(t.Context(), productOf(want...)); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	}
}

func TestSieveSplitsEverySize(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for size := 66; size < 136; size++ {
		for range max(1, 90-size) {
			small := 14 + random.IntN(size/2-13)
			n := productOf(randomPrime(random, small), randomPrime(random, size-small))
			if d, err := quadraticSieve(t.Context(), n); err != nil || properGCD(d, n) == nil {
				t.Fatalf("%v: got %v, %v", n, d, err)
			}
		}
	}
}

// Without a working second stage, few of these would be found.
func TestCurvesFindWhatTheirLevelPromises(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for _, level := range curveLevels[:2] {
		found := 0
		for range 20 {
			n := productOf(randomPrime(random, level.digits*10/3-1), randomPrime(random, 80))
			if d, _ := level.search(t.Context(), n, 0); d != nil {
				found++
			}
		}
		if found < 9 {
			t.Errorf("found %d of 20 factors of %d digits", found, level.digits)
		}
	}
}

func TestStoppingKeepsTheFactorsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for stage, size := range map[string]int{"curves for 15": 300, "sieve": 85} {
		ctx, cancel := context.WithCancel(t.Context())
		n := productOf(big.NewInt(6), big.NewInt(1000003), randomPrime(random, size), randomPrime(random, size))
		got, err := All(progress.With(ctx, func(label string, _ float64) {
			if strings.Contains(label, stage) {
				cancel()
			}
		}), n)
		cancel()
		if !errors.Is(err, context.Canceled) || fmt.Sprint(got) != "[2 3 1000003]" {
			t.Errorf("%s: got %v, %v", stage, got, err)
		}
	}
}

func BenchmarkSemiprime(b *testing.B) {
	for _, digits := range []int{30, 40, 50, 60} {
		b.Run(fmt.Sprint(digits), func(b *testing.B) {
			random := rand.New(rand.NewPCG(7, 7))
			for b.Loop() {
				if _, err := All(b.Context(), productOf(randomPrime(random, digits*5/3), randomPrime(random, digits*5/3))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
