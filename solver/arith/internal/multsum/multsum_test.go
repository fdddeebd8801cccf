package multsum

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/cpu/cputest"
	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

func small(f func(p, e int64) int64) Func {
	return func(z *big.Int, p uint64, e int) { z.SetInt64(f(int64(p), int64(e))) }
}

func powerOf(k int64) Func {
	return func(z *big.Int, p uint64, _ int) { z.Exp(new(big.Int).SetUint64(p), big.NewInt(k), nil) }
}

// functions says of each whether powerful numbers should be chosen.
var functions = map[string]struct {
	f        Func
	powerful bool
}{
	"e":             {small(func(_, e int64) int64 { return e }), true},
	"e − 1":         {small(func(_, e int64) int64 { return e - 1 }), true},
	"2^e":           {small(func(_, e int64) int64 { return 1 << e }), true},
	"Liouville":     {small(func(_, e int64) int64 { return 1 - e%2*2 }), true},
	"−2":            {small(func(_, _ int64) int64 { return -2 }), true},
	"p xor e":       {small(func(p, e int64) int64 { return p ^ e }), true},
	"p + e":         {small(func(p, e int64) int64 { return p + e }), true},
	"p² + p·e":      {small(func(p, e int64) int64 { return p * (p + e) }), true},
	"p^20":          {powerOf(20), true},
	"two squares":   {small(func(p, e int64) int64 { return []int64{0, e + 1, 1, 1 - e%2}[p%4] }), true},
	"p·χ₃":          {small(func(p, _ int64) int64 { return p * []int64{0, 1, -1}[p%3] }), true},
	"one exception": {small(func(p, e int64) int64 { return e + 7*(1-min(1, max(p-9973, 9973-p))) }), true},
	"rough":         {small(func(p, _ int64) int64 { return min(1, p/3000) }), false},
	"2e + 1":        {small(func(_, e int64) int64 { return 2*e + 1 }), false},
	"2e + 3p":       {small(func(p, e int64) int64 { return 2*e + 3*p }), false},
	"e − p²":        {small(func(p, e int64) int64 { return e - p*p }), false},
	"p mod 12":      {small(func(p, e int64) int64 { return p%12*e + p }), false},
	"p/17":          {small(func(p, e int64) int64 { return p/17*17 + e }), false},
	"huge powers":   {func(z *big.Int, p uint64, e int) { z.Lsh(big.NewInt(3), uint(200*(e-1))) }, false},
}

// plainSum adds f term by term.
func plainSum(n uint64, f Func) *big.Int {
	values, sum := make([]big.Int, n+1), big.NewInt(1)
	values[1].SetInt64(1)
	largest := make([]uint64, n+1)
	for p := range sieve.Primes(n) {
		for i := p; i <= n; i += p {
			largest[i] = p
		}
	}
	for i := uint64(2); i <= n; i++ {
		rest, e := i, 0
		for ; rest%largest[i] == 0; rest /= largest[i] {
			e++
		}
		if rest == 1 {
			f(&values[i], largest[i], e)
		} else {
			values[i].Mul(&values[rest], &values[i/rest])
		}
		sum.Add(sum, &values[i])
	}
	return sum
}

func TestSumsMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	moduli := []*big.Int{big.NewInt(1), big.NewInt(2), big.NewInt(1e9), big.NewInt(1e9 + 7), big.NewInt(720720), big.NewInt(1<<63 - 1), new(big.Int).Lsh(big.NewInt(1), 64)}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		c := functions[name]
		for _, n := range []uint64{1 + random.Uint64N(30), 289 + random.Uint64N(5000), []uint64{fitBound + 1, 17 * 17 * 17 * 17, 43*43*43 - 1, 307 * 307}[random.IntN(4)]} {
			want := plainSum(n, c.f)
			for _, modulus := range []*big.Int{nil, moduli[random.IntN(len(moduli))]} {
				if modulus != nil {
					want.Mod(want, modulus)
				}
				s := newSamples(n, c.f, modulus)
				chosen, err := s.choose(t.Context())
				if _, is := chosen.(*powerful); err != nil || modulus == nil && is != (c.powerful && n > fitBound) {
					t.Fatalf("%s to %d modulo %v: chose %T, %v", name, n, modulus, chosen, err)
				}
				if got, err := s.sumBy(t.Context(), chosen); err != nil || got.Cmp(want) != 0 {
					t.Errorf("%s to %d modulo %v: got %v, %v, want %v", name, n, modulus, got, err, want)
				}
			}
		}
	}
}

// Past the reach of a plain sum, the general method must agree with itself
// wherever it divides the quotients, and with powerful numbers.
func TestMethodsAgree(t *testing.T) { cputest.EachPath(t, testMethodsAgree) }

func testMethodsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		f, n, modulus := functions[name].f, 3e6+random.Uint64N(2e7), big.NewInt(1<<63-25)
		want, err := Sum(t.Context(), n, f, modulus)
		if err != nil {
			t.Fatal(name, err)
		}
		for _, large := range []uint64{16 + random.Uint64N(300), wide.Sqrt(n) / 2} {
			s := newSamples(n, f, modulus)
			s.rule, _ = s.infer(t.Context())
			g := newGeneral(s, large)
			g.segmentCells = 50 + random.Uint64N(3000)
			if got, err := s.sumBy(t.Context(), g); err != nil || got.Cmp(want) != 0 {
				t.Errorf("%s to %d with %d large quotients: got %v, %v, want %v", name, n, large, got, err, want)
			}
		}
	}
}

func TestSumsToEverySmallN(t *testing.T) {
	f := functions["2e + 3p"].f
	for n := uint64(1); n <= 300; n++ {
		if got, err := Sum(t.Context(), n, f, nil); err != nil || got.Cmp(plainSum(n, f)) != 0 {
			t.Fatalf("to %d: got %v, %v", n, got, err)
		}
	}
}

// The sizes are just enough for several threads, so that the race detector can run this.
func TestThreadsAgreeWithOne(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, name := range []string{"p xor e", "p mod 12"} {
		var sums []string
		for _, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			sums = append(sums, fmt.Sprint(Sum(t.Context(), 5e8, functions[name].f, nil)))
		}
		if sums[0] != sums[1] || !strings.HasSuffix(sums[0], "<nil>") {
			t.Errorf("%s: got %v", name, sums)
		}
	}
}

func TestFractionalCoefficients(t *testing.T) {
	const n = 70000
	for _, f := range []Func{small(func(p, e int64) int64 { return p * (p + e) / 2 }), small(func(p, e int64) int64 { return p/6 + e })} {
		for _, modulus := range []*big.Int{nil, big.NewInt(1e9 + 7), big.NewInt(1e9)} {
			want := plainSum(n, f)
			if modulus != nil {
				want.Mod(want, modulus)
			}
			if got, err := Sum(t.Context(), n, f, modulus); err != nil || got.Cmp(want) != 0 {
				t.Errorf("modulo %v: got %v, %v, want %v", modulus, got, err, want)
			}
		}
	}
}

func TestOtherFunctionsAreRefusedAtAPrime(t *testing.T) {
	except := func(holds func(p int64) bool) Func {
		return small(func(p, _ int64) int64 {
			if holds(p) {
				return 5
			}
			return 2*p - 1
		})
	}
	for want, f := range map[string]Func{
		"p = 10037":      except(func(p int64) bool { return p == 10037 }),
		"p = 37003":      small(func(p, _ int64) int64 { return p % 1000 }),
		"p = 1000000007": except(func(p int64) bool { return p == 1e9+7 }),
		"p = 99991":      except(func(p int64) bool { return p == 99991 }),
		"it is 2·p - 1 from 10000 to 65536, but that fails at p = 9999999967": except(func(p int64) bool { return p > 9e9 }),
		"fails at p = ": small(func(p, _ int64) int64 { return int64(len(factor.Word(uint64(p + 1)))) }),
	} {
		if got, err := Sum(t.Context(), 1e10, f, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, %v, want %q", got, err, want)
		}
	}
}

func TestPrimeSumsAtEveryQuotient(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for i := range 60 {
		n, k := random.Uint64N(1<<(1+i/3)), random.IntN(5)
		large := random.Uint64N(wide.Sqrt(n)/2 + 1)
		sums, err := newGrid(n, large).sumPrimes(t.Context(), k)
		if err != nil {
			t.Fatal(err)
		}
		want, power := new(big.Int), new(big.Int)
		for v := range n + 1 {
			if factor.IsPrimeWord(v) {
				powerOf(int64(k))(power, v, 1)
				want.Add(want, power)
			}
			if v > 0 && n/(n/v) != v {
				continue
			}
			if got, err := sums.At(v); err != nil || got.Cmp(want) != 0 {
				t.Fatalf("n = %d, k = %d, %d large: At(%d) = %v, %v, want %v", n, k, large, v, got, err, want)
			}
		}
	}
}

// At these sizes a sum needs one more modulus than its distance from its estimate.
func TestPrimeSumsNearTheirEstimate(t *testing.T) {
	for k, n := range map[int]uint64{2: 3e7, 4: 2e8} {
		sums, err := NewPrimeSums(t.Context(), n, k)
		if err != nil || sums.basis.plain >= n {
			t.Fatal(k, err, sums.basis.plain)
		}
		// Classes have no estimate, so they give the sum in full.
		x, c := &extension{grid: newGrid(n, largeCount(n))}, newClasses(4)
		if err := x.start(work.NewMeter(t.Context(), "", 0)); err != nil {
			t.Fatal(err)
		}
		full := newPowerBasis(n, k, c)
		var byClass []vector
		for _, prime := range full.Primes {
			v, _ := x.sumPowers(wide.NewModulus(prime), k, c)
			byClass = append(byClass, v)
		}
		for j := uint64(1); j <= x.large; j++ {
			want, _ := sums.At(13)
			for class := range 2 {
				want.Add(want, full.Join(func(i int) uint64 { return byClass[i][class][j] }))
			}
			if got, _ := sums.At(n / j); got.Cmp(want) != 0 {
				t.Fatalf("k = %d: At(%d) = %v, want %v", k, n/j, got, want)
			}
		}
	}
}

func TestSigmaSumMatchesItsDefinition(t *testing.T) {
	for _, n := range []uint64{0, 1, 2, 99, 100, 70000} {
		for _, k := range []int{0, 1, 2, 9} {
			want, term := new(big.Int), new(big.Int)
			for d := uint64(1); d <= n; d++ {
				powerOf(int64(k))(term, d, 1)
				want.Add(want, term.Mul(term, new(big.Int).SetUint64(n/d)))
			}
			if got, err := SigmaSum(t.Context(), n, k); fmt.Sprint(got, err) != fmt.Sprint(want, nil) {
				t.Errorf("SigmaSum(%d, %d) = %v, %v, want %v", n, k, got, err, want)
			}
		}
	}
}
