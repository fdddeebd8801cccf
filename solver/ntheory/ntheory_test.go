package ntheory_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/solver/ntheory"
)

func integer(x int) *big.Int { return big.NewInt(int64(x)) }

func pow(x, e int) *big.Int { return new(big.Int).Exp(integer(x), integer(e), nil) }

func plus(x *big.Int, y int) *big.Int { return new(big.Int).Add(x, integer(y)) }

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func same(t *testing.T, got, want any, call ...any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%v: got %.300v, want %.300v", call, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// call runs a line such as "pell 61".
func call(ctx context.Context, line string) (any, error) {
	fields := strings.Fields(line)
	var a []*big.Int
	for _, field := range fields[1:] {
		r, _ := new(big.Rat).SetString(field)
		a = append(a, r.Num())
	}
	switch fields[0] {
	case "binomial":
		if len(a) == 2 {
			return ntheory.Binomial(ctx, a[0], a[1])
		}
		return ntheory.BinomialMod(ctx, a[0], a[1], a[2])
	case "crt":
		return ntheory.CRT(ctx, a[:len(a)/2], a[len(a)/2:])
	case "digits":
		return ntheory.Digits(ctx, a[0], int(a[1].Int64()))
	case "divisors":
		return ntheory.Divisors(ctx, a[0])
	case "dlog":
		return ntheory.DiscreteLog(ctx, a[0], a[1], a[2])
	case "factor":
		return ntheory.Factor(ctx, a[0])
	case "factorial":
		return ntheory.Factorial(ctx, a[0])
	case "invmod":
		return ntheory.InvMod(a[0], a[1])
	case "iroot":
		return ntheory.Root(ctx, a[0], a[1])
	case "nextPrime":
		return ntheory.NextPrime(ctx, a[0])
	case "partitions":
		return ntheory.PartitionCount(ctx, a[0])
	case "partitionsMod":
		return ntheory.MulMod(must(ntheory.PartitionCount(ctx, a[0])), integer(1), integer(1e9+7))
	case "pell":
		x, y, err := ntheory.Pell(ctx, a[0])
		return []*big.Int{x, y}, err
	case "pellMod":
		x, _, err := ntheory.Pell(ctx, a[0])
		return x.Mod(x, integer(1e9+7)), err
	case "powmod":
		return ntheory.PowMod(ctx, a[0], a[1], a[2])
	case "sigma":
		return ntheory.Sigma(ctx, a[0], a[1])
	case "sqrtmod":
		return ntheory.SqrtMod(ctx, a[0], a[1])
	}
	panic(line)
}

func TestKnownValues(t *testing.T) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/values.tsv")))) {
		if question, want, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			same(t, must(call(t.Context(), question)), want, question)
		}
	}
}

func TestBadInputNamesTheArgument(t *testing.T) {
	for line, want := range map[string]string{
		"binomial 5 2 0":                         "m must be positive, got 0",
		"binomial 1e9 5e8":                       "n and k are too large",
		"binomial 1e400 1e399":                   "n and k are too large",
		"binomial 1e18 1e17 1e80000":             "m may have at most 75,000 digits",
		"binomial 1e14 1e13 1000000000000000003": "too large for the factor 1000000000000000003 of m",
		"crt 1 2 3 -4":                           "moduli[1] must be positive, got -4",
		"crt 1 2 3":                              "residues and moduli must have the same length",
		"digits -1 10":                           "n must not be negative",
		"digits 5 1":                             "base must be at least 2",
		"divisors 1e5000":                        "n has 25010001 divisors",
		"dlog 2 3 -5":                            "m must be positive",
		"factor 0":                               "n must be positive",
		"factorial -1":                           "n must not be negative",
		"factorial 1e400":                        "n is too large",
		"invmod 6 9":                             "a = 6 has no inverse modulo 9",
		"iroot -8 3":                             "n must not be negative",
		"iroot 8 0":                              "k must be positive",
		"partitions 1e30":                        "n must be at most 1e10",
		"pell 49":                                "d must not be a square",
		"powmod 2 -1 4":                          "2 has no inverse modulo 4",
		"sigma 6 -1":                             "k must not be negative",
		"sigma 6 1e9":                            "k is too large",
		"sqrtmod 4 15":                           "p must be prime, got 15",
	} {
		if _, err := call(t.Context(), line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	// A square has the order q modulo the safe prime 2q + 1.
	q := pow(10, 22)
	for !q.ProbablyPrime(0) || !plus(new(big.Int).Lsh(q, 1), 1).ProbablyPrime(0) {
		q = plus(q, 1)
	}
	if _, err := ntheory.DiscreteLog(t.Context(), integer(4), integer(9), plus(q.Lsh(q, 1), 1)); err == nil || !strings.Contains(err.Error(), "m is too hard") {
		t.Errorf("a logarithm past the limit: got %v", err)
	}
}

func TestLongCallsStop(t *testing.T) {
	for _, line := range []string{
		"binomial 1e10 4e9 1000000000000000003", "binomial 1e18 3e7 1000000014000000049", "binomial 1e18 1e17 100000380000361",
		"dlog 4 9 1000000000000007243", "nextPrime 1e5000", "partitions 1e10", "pell 1000000000000000000039", "powmod 3 1e70000 1e70000",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		if _, err := call(ctx, line); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", line, err)
		}
		cancel()
	}
}

func TestDivisorFunctionsMatchTheirDefinitions(t *testing.T) {
	ctx := t.Context()
	for n := 1; n <= 1300; n++ {
		var divisors []int
		squares, totient, mobius := 0, 0, 0
		for d := 1; d <= n; d++ {
			if n%d == 0 {
				divisors, squares = append(divisors, d), squares+d*d
				totient += int(must(ntheory.Totient(ctx, integer(d))).Int64())
				mobius += must(ntheory.Mobius(ctx, integer(d)))
			}
		}
		same(t, must(ntheory.Divisors(ctx, integer(n))), divisors, "Divisors", n)
		same(t, must(ntheory.Sigma(ctx, integer(n), integer(0))), len(divisors), "Sigma 0", n)
		same(t, must(ntheory.Sigma(ctx, integer(n), integer(2))), squares, "Sigma 2", n)
		same(t, totient, n, "Σφ", n)
		same(t, mobius, 1/n, "Σμ", n)
	}
}

func TestNextPrime(t *testing.T) {
	for _, start := range []*big.Int{integer(-3), plus(pow(2, 63), -60), plus(pow(2, 64), -100), pow(10, 40)} {
		want := start
		for i := range 150 {
			n := plus(start, i)
			for want.Cmp(n) <= 0 || !want.ProbablyPrime(0) {
				want = plus(want, 1)
			}
			same(t, must(ntheory.NextPrime(t.Context(), n)), want, n)
		}
	}
}

func TestRootsAndDigits(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		root, k := plus(pow(2+random.IntN(9), random.IntN(50)), random.IntN(9)), 1+random.IntN(12)
		n := new(big.Int).Exp(root, integer(k), nil)
		same(t, must(ntheory.Root(ctx, n, integer(k))), root, n, k)
		n = plus(n, -1)
		same(t, must(ntheory.Root(ctx, n, integer(k))), plus(root, -1), n, k)

		base := 2 + random.IntN(1<<random.IntN(63))
		digits, back := must(ntheory.Digits(ctx, n, base)), new(big.Int)
		for _, digit := range digits {
			back.Mul(back, integer(base)).Add(back, integer(digit))
		}
		same(t, []any{back, slices.Max(digits) < base, digits[0] > 0}, []any{n, true, n.Sign() > 0}, "Digits", base)
	}
	same(t, must(ntheory.Root(ctx, integer(5), pow(10, 30))), 1)
	same(t, must(ntheory.LCM(ctx, integer(-4), integer(6), integer(10))), 60)
}

func TestModularEquationsMatchSearch(t *testing.T) {
	ctx := t.Context()
	least := func(limit int, holds func(x int) bool) int {
		for x := range limit {
			if holds(x) {
				return x
			}
		}
		return -1
	}
	random := rand.New(rand.NewPCG(2, 2))
	for range 6000 {
		m, n := 1+random.IntN(130), 1+random.IntN(40)
		if random.IntN(20) == 0 {
			m = []int{1 << 10, 2187, 1019, 2 * 1187, 8 * 125}[random.IntN(5)]
		}
		a, b := random.IntN(3*m)-m, random.IntN(3*m)-m
		power := 1
		same(t, must(ntheory.DiscreteLog(ctx, integer(a), integer(b), integer(m))),
			least(m+12, func(int) bool { defer func() { power = power * a % m }(); return (power-b)%m == 0 }), "dlog", a, b, m)
		same(t, must(ntheory.CRT(ctx, []*big.Int{integer(a), integer(b)}, []*big.Int{integer(m), integer(n)})),
			least(m*n, func(x int) bool { return (x-a)%m == 0 && (x-b)%n == 0 }), "crt", a, b, m, n)
		if integer(m).ProbablyPrime(0) {
			same(t, must(ntheory.SqrtMod(ctx, integer(a), integer(m))), least(m, func(x int) bool { return (x*x-a)%m == 0 }), "sqrtmod", a, m)
		}
		if x, err := ntheory.InvMod(integer(a), integer(m)); err == nil {
			same(t, x, least(m, func(x int) bool { return (x*a-1)%m == 0 }), "invmod", a, m)
		}
	}
}

func TestLargeModuli(t *testing.T) {
	ctx := t.Context()
	p := pow(2, 64)
	for range 20 {
		p = must(ntheory.NextPrime(ctx, p))
		x := pow(3, 30)
		same(t, must(ntheory.SqrtMod(ctx, new(big.Int).Mul(x, x), p)), x, p)
	}
	for _, m := range []*big.Int{plus(pow(2, 89), -1), pow(1000003, 4), pow(10, 60), pow(2, 200)} {
		h := must(ntheory.PowMod(ctx, integer(3), pow(7, 19), m))
		same(t, must(ntheory.DiscreteLog(ctx, integer(3), h, m)), pow(7, 19), m)
	}
}

func TestBinomialsMatchBig(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(3, 3))
	moduli := []*big.Int{integer(1), integer(4), integer(8), integer(27), integer(720720), integer(1e6), integer(1e9 + 7), integer(121 * 49), pow(2, 20), plus(pow(2, 89), -1), pow(3, 41), pow(10, 50)}
	for range 60 {
		n := random.IntN(1 << random.IntN(15))
		k := random.IntN(n+5) - 2
		want := new(big.Int)
		if k >= 0 {
			want.Binomial(int64(n), int64(k))
		}
		same(t, must(ntheory.Binomial(ctx, integer(n), integer(k))), want, n, k)
		for _, m := range moduli {
			same(t, must(ntheory.BinomialMod(ctx, integer(n), integer(k), m)), new(big.Int).Mod(want, m), n, k, m)
		}
		same(t, must(ntheory.Factorial(ctx, integer(n%500))), new(big.Int).MulRange(1, int64(n%500)), n)
	}
	for _, n := range []*big.Int{integer(-1), integer(-7), pow(2, 64), plus(pow(6, 40), -1)} {
		want := integer(1)
		for k := range 60 {
			same(t, must(ntheory.Binomial(ctx, n, integer(k))), want, n, k)
			for _, m := range moduli {
				same(t, must(ntheory.BinomialMod(ctx, n, integer(k), m)), new(big.Int).Mod(want, m), n, k, m)
			}
			want.Mul(want, plus(n, -k)).Quo(want, integer(k+1))
		}
	}
}

func TestPartitionsMatchTheCoinTable(t *testing.T) {
	const n = 900
	ways := make([]big.Int, n+1)
	ways[0].SetInt64(1)
	for coin := 1; coin <= n; coin++ {
		for i := coin; i <= n; i++ {
			ways[i].Add(&ways[i], &ways[i-coin])
		}
	}
	for i := -n; i <= n; i++ { // downwards for the series, then upwards for the table
		same(t, must(ntheory.PartitionCount(t.Context(), integer(max(i, -i)))), &ways[max(i, -i)], i)
	}
}

func TestPellIsLeast(t *testing.T) {
	for d := 2; d < 500; d++ {
		x, y, err := ntheory.Pell(t.Context(), integer(d))
		if root := new(big.Int).Sqrt(integer(d)).Int64(); int(root*root) == d {
			continue
		}
		right := new(big.Int).Mul(y, y)
		same(t, new(big.Int).Mul(x, x), plus(right.Mul(right, integer(d)), 1), d, err)
		for smaller := 1; smaller < 300 && y.Cmp(integer(smaller)) > 0; smaller++ {
			if root := int(new(big.Int).Sqrt(integer(d*smaller*smaller + 1)).Int64()); root*root == d*smaller*smaller+1 {
				t.Fatalf("Pell(%d) = %v, %v, but y = %d will do", d, x, y, smaller)
			}
		}
	}
}
