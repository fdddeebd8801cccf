package arith_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/progress"
)

type sumFunc func(ctx context.Context, n *big.Int) (any, error)

func ofWord[T any](f func(context.Context, uint64) (T, error)) sumFunc {
	return func(ctx context.Context, n *big.Int) (any, error) { return f(ctx, n.Uint64()) }
}

func sigmaSum(k int) sumFunc {
	return func(ctx context.Context, n *big.Int) (any, error) { return arith.SigmaSum(ctx, n, k) }
}

func multSum(f func(p, e int64) int64) sumFunc {
	return func(ctx context.Context, n *big.Int) (any, error) {
		return arith.MultSum(ctx, n.Uint64(), func(z *big.Int, p uint64, e int) { z.SetInt64(f(int64(p), int64(e))) }, nil)
	}
}

// primeFuncs has each function of testdata/primes.tsv.
var primeFuncs = map[string]sumFunc{
	"primePi": ofWord(arith.PrimePi), "nthPrime": ofWord(arith.NthPrime), "primeSum": ofWord(arith.PrimeSum),
	"sigmaSum 0": sigmaSum(0), "sigmaSum 1": sigmaSum(1), "sigmaSum 2": sigmaSum(2),
	"multSum Liouville": multSum(func(_, e int64) int64 { return 1 - e%2*2 }),
	"multSum 2":         multSum(func(_, _ int64) int64 { return 2 }),
	"multSum e":         multSum(func(_, e int64) int64 { return e }),
	"multSum p":         multSum(func(p, _ int64) int64 { return p }),
	"multSum 2e+1":      multSum(func(_, e int64) int64 { return 2*e + 1 }),
	"multSum p xor e":   multSum(func(p, e int64) int64 { return p ^ e }),
	"multSum 2e+3p":     multSum(func(p, e int64) int64 { return 2*e + 3*p }),
	"primeSums": func(ctx context.Context, n *big.Int) (any, error) {
		sums, err := arith.PrimeSums(ctx, n.Uint64(), 1)
		if err != nil {
			return nil, err
		}
		return sums.At(n.Uint64())
	},
}

func TestPublishedPrimeValues(t *testing.T) {
	text, err := os.ReadFile("testdata/primes.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range slices.Collect(strings.Lines(string(text)))[1:] {
		row := strings.Split(line, "\t")
		n, _ := new(big.Int).SetString(row[1], 10)
		size, _ := n.Float64()
		if size /= max(1, map[string]float64{"sigmaSum 0": 1e6}[row[0]]); size > *upTo || testing.Short() && size > 1e10 {
			continue
		}
		t.Run(row[0]+"/"+row[1], func(t *testing.T) {
			if got, err := primeFuncs[row[0]](t.Context(), n); err != nil || fmt.Sprint(got) != row[2] {
				t.Errorf("got %v, %v; want %s", got, err, row[2])
			}
		})
	}
}

func TestPrimeSumsAgreeWithPrimeSum(t *testing.T) {
	const n = 20_000_000_011
	sums, err := arith.PrimeSums(t.Context(), n, 1)
	if err != nil {
		t.Fatal(err)
	}
	for i := uint64(1); i <= 2*n; i += 1 + i/2 {
		want, _ := arith.PrimeSum(t.Context(), n/i)
		if got, err := sums.At(n / i); err != nil || got.Cmp(want) != 0 {
			t.Errorf("At(n/%d) = %v, %v, want %v", i, got, err, want)
		}
	}
	if _, err := sums.At(n - 1); err == nil {
		t.Error("n − 1 is taken for a quotient")
	}
}

func TestPrimeFuncsRefuseReportAndStop(t *testing.T) {
	for name, f := range primeFuncs {
		tooLarge, n := new(big.Int).SetUint64(1e18+1), big.NewInt(2e13)
		if strings.HasPrefix(name, "sigmaSum") {
			tooLarge, n = tooLarge.Mul(tooLarge, big.NewInt(1e6)), big.NewInt(1e18)
		}
		if _, err := f(t.Context(), tooLarge); err == nil || !strings.Contains(err.Error(), "must be at most") {
			t.Errorf("%s: got %v, want an error that names the limit", name, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		var fractions []float64
		_, err := f(progress.With(ctx, func(label string, fraction float64) {
			if fractions = append(fractions, fraction); label != strings.Fields(name)[0] {
				t.Errorf("%s reports as %q", name, label)
			}
			cancel()
		}), n)
		cancel()
		if last := len(fractions) - 1; !errors.Is(err, context.Canceled) || last < 1 || fractions[last] != 1 || fractions[last-1] > 0.3 {
			t.Errorf("%s: got %v after reports %v", name, err, fractions)
		}
	}
}

func TestFactorTablesMatchFactor(t *testing.T) {
	for _, n := range []int{0, 1, 2, 4, 1 << 15, 140_000} {
		least, err := arith.LeastFactorTable(t.Context(), uint64(n))
		// A table of lists shows that each entry is made of its own prime powers.
		lists := make([][]uint64, n+1)
		err = errors.Join(err, arith.MultTable(t.Context(), lists,
			func(p uint64, e int) []uint64 { return slices.Repeat([]uint64{p}, e) },
			func(x, y []uint64) ([]uint64, error) { return slices.Concat(x, y), nil }))
		if err != nil || len(least) != n+1 {
			t.Fatal(n, len(least), err)
		}
		for i, list := range lists {
			if want := arith.Factor(uint64(i)); !slices.Equal(list, want) || least[i] != int(append(want, uint64(i))[0]) {
				t.Fatalf("%d of %d: got %v and %d", i, n, list, least[i])
			}
		}
	}
}
