package arith_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/solver/arith"
)

func TestTablesMatchPlainSieve(t *testing.T) {
	mu, phi := plainSieve()
	for _, n := range []uint64{0, 1, 2, 3, 4, 9, 48, 49, 1<<15 - 1, 1 << 15, 1<<15 + 1, 1 << 16, 1009 * 1009} {
		if got, err := arith.MobiusTable(t.Context(), n); err != nil || !slices.Equal(got, mu[:n+1]) {
			t.Errorf("MobiusTable(%d) is wrong, with error %v", n, err)
		}
		if got, err := arith.TotientTable(t.Context(), n); err != nil || !slices.Equal(got, phi[:n+1]) {
			t.Errorf("TotientTable(%d) is wrong, with error %v", n, err)
		}
		var want []int
		for p := 2; p <= int(n); p++ {
			if phi[p] == p-1 {
				want = append(want, p)
			}
		}
		if got, err := arith.Primes(t.Context(), n); err != nil || !slices.Equal(got, want) {
			t.Errorf("Primes(%d) is wrong, with error %v", n, err)
		}
	}
}

func TestTablesRefuseAndStop(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, table := range []func(context.Context, uint64) ([]int, error){arith.Primes, arith.MobiusTable, arith.TotientTable} {
		if _, err := table(t.Context(), math.MaxUint64); err == nil {
			t.Error("a huge table gave no error")
		}
		if _, err := table(cancelled, 1e6); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want cancellation", err)
		}
	}
}

func TestIsPrimeAndFactor(t *testing.T) {
	cases := []uint64{
		// The least strong pseudoprimes to the first 1, 2, 3, 4, 5, 6, 8 and 11 prime bases.
		2047, 1373653, 25326001, 3215031751, 2152302898747, 3474749660383, 341550071728321, 3825123056546413051,
		math.MaxUint64, math.MaxUint64 - 58, 1 << 63, 4294967291 * 4294967291, 4294967291 * 4294967279,
		2642239 * 2642239 * 2642239, 131 * 131 * 131, 131 * 137, 65521 * 65521 * 65521 * 65521,
	}
	random := rand.New(rand.NewPCG(5, 5))
	for i := range uint64(30000) {
		cases = append(cases, i)
		if i < 3000 {
			cases = append(cases, random.Uint64()>>(i%48))
		}
	}
	isPrime := func(n uint64) bool { return new(big.Int).SetUint64(n).ProbablyPrime(0) } // exact below 2^64
	for _, n := range cases {
		if arith.IsPrime(n) != isPrime(n) {
			t.Fatalf("IsPrime(%d) = %v", n, !isPrime(n))
		}
		factors, rest := arith.Factor(n), max(n, 1)
		for _, p := range factors {
			if rest%p != 0 || !isPrime(p) {
				t.Fatalf("Factor(%d) = %v", n, factors)
			}
			rest /= p
		}
		if rest != 1 || !slices.IsSorted(factors) {
			t.Fatalf("Factor(%d) = %v", n, factors)
		}
	}
}

func TestFloorSumMatchesLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for i := range uint64(2000) {
		n, m := big.NewInt(random.Int64N(40)), eval(noise(i, random.UintN(90)), 1)
		m.Abs(m).Add(m, big.NewInt(1))
		a, b := eval(noise(i, random.UintN(90)), 2), eval(noise(i, random.UintN(90)), 3)
		got, err := arith.FloorSum(t.Context(), n, m, a, b)
		want := new(big.Int)
		for i := range n.Int64() {
			term := big.NewInt(i)
			want.Add(want, term.Mul(term, a).Add(term, b).Div(term, m))
		}
		if err != nil || got.Cmp(want) != 0 {
			t.Fatalf("FloorSum(%v, %v, %v, %v) = %v, %v; want %v", n, m, a, b, got, err, want)
		}
	}
	for _, bad := range [][]*big.Int{numbers(-1, 1), numbers(1, 0), numbers(1, -1)} {
		if _, err := arith.FloorSum(t.Context(), bad[0], bad[1], bad[0], bad[1]); err == nil {
			t.Errorf("n, m = %v gave no error", bad)
		}
	}
}

func TestContinuedFractionEvaluatesBack(t *testing.T) {
	for a := int64(-30); a <= 30; a++ {
		for b := int64(-30); b <= 30; b++ {
			terms, err := arith.ContinuedFraction(t.Context(), big.NewInt(a), big.NewInt(b))
			if (err != nil) != (b == 0) {
				t.Fatalf("%d/%d: error %v", a, b, err)
			}
			if b == 0 {
				continue
			}
			last := len(terms) - 1
			value := new(big.Rat).SetInt(terms[last])
			for _, q := range slices.Backward(terms[:last]) {
				value.Inv(value).Add(value, new(big.Rat).SetInt(q))
			}
			canonical := last == 0 || terms[last].Int64() >= 2 && slices.MinFunc(terms[1:], (*big.Int).Cmp).Sign() > 0
			if value.Cmp(big.NewRat(a, b)) != 0 || !canonical {
				t.Fatalf("%d/%d = %v", a, b, terms)
			}
		}
	}
}
