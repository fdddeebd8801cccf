package multsum

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/cpu"
	"github.com/bezout-lab/bezout/solver/internal/cpu/cputest"
	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

func small(f func(p, e int64) int64) Func {
	return func(z *big.Int, p uint64, e int) { z.SetInt64(f(int64(p), int64(e))) }
}

func powerOf(k int64) Func {
	return func(z *big.Int, p uint64, _ int) { z.Exp(new(big.Int).SetUint64(p), big.NewInt(k), nil) }
}

// plusPower is p^k + f.
func plusPower(k int64, f func(p, e int64) int64) Func {
	return func(z *big.Int, p uint64, e int) {
		powerOf(k)(z, p, e)
		z.Add(z, big.NewInt(f(int64(p), int64(e))))
	}
}

// functions says of each whether powerful numbers should be chosen.
var functions = map[string]struct {
	f        Func
	powerful bool
}{
	"e":                {small(func(_, e int64) int64 { return e }), true},
	"e − 1":            {small(func(_, e int64) int64 { return e - 1 }), true},
	"2^e":              {small(func(_, e int64) int64 { return 1 << e }), true},
	"Liouville":        {small(func(_, e int64) int64 { return 1 - e%2*2 }), true},
	"−2":               {small(func(_, _ int64) int64 { return -2 }), true},
	"p xor e":          {small(func(p, e int64) int64 { return p ^ e }), true},
	"p + e":            {small(func(p, e int64) int64 { return p + e }), true},
	"p² + p·e":         {plusPower(2, func(p, e int64) int64 { return p * e }), true},
	"p² + e":           {plusPower(2, func(_, e int64) int64 { return e }), true},
	"p² − e":           {plusPower(2, func(_, e int64) int64 { return -e }), true},
	"p³ + e":           {plusPower(3, func(_, e int64) int64 { return e }), true},
	"p³ − e":           {plusPower(3, func(_, e int64) int64 { return -e }), true},
	"p⁴ − e":           {plusPower(4, func(_, e int64) int64 { return -e }), true},
	"e − 2":            {small(func(_, e int64) int64 { return e - 2 }), true},
	"χ₄ − 1":           {small(func(p, e int64) int64 { return []int64{0, e - 1, 5, -2}[p%4] }), true},
	"φ from 31":        {small(func(p, e int64) int64 { return min(1, p/31) * (p - e) }), true},
	"φ but at 3, 19":   {small(func(p, e int64) int64 { return p - e + 1 - min(1, 57%p) }), true},
	"p^20":             {powerOf(20), true},
	"two squares":      {small(func(p, e int64) int64 { return []int64{0, e + 1, 1, 1 - e%2}[p%4] }), true},
	"p·χ₃":             {small(func(p, _ int64) int64 { return p * []int64{0, 1, -1}[p%3] }), true},
	"one exception":    {small(func(p, e int64) int64 { return e + 7*(1-min(1, max(p-9973, 9973-p))) }), true},
	"rough":            {small(func(p, _ int64) int64 { return min(1, p/3000) }), false},
	"2e + 1":           {small(func(_, e int64) int64 { return 2*e + 1 }), false},
	"2e + 3p":          {small(func(p, e int64) int64 { return 2*e + 3*p }), false},
	"p² − 3p + e":      {plusPower(2, func(p, e int64) int64 { return e - 3*p }), false},
	"cubic by p mod 3": {plusPower(3, func(p, e int64) int64 { return p%3*p - e }), false},
	"p mod 5":          {small(func(p, e int64) int64 { return p%5*p - e }), false},
	"p mod 16":         {small(func(p, e int64) int64 { return p%16 - 9*e }), false},
	"large constant":   {small(func(p, e int64) int64 { return p - 1e17*e }), false},
	"large at 17":      {small(func(p, _ int64) int64 { return 3 + 1e18*(1-min(1, p%17)) }), false},
	"p mod 12":         {small(func(p, e int64) int64 { return p%12*e + p }), false},
	"p/17":             {small(func(p, e int64) int64 { return p/17*17 + e }), false},
	"huge powers":      {func(z *big.Int, p uint64, e int) { z.Lsh(big.NewInt(3), uint(200*(e-1))) }, false},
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
	moduli := []*big.Int{big.NewInt(1), big.NewInt(2), big.NewInt(1e9), big.NewInt(1e9 + 7), big.NewInt(1<<30 - 1), big.NewInt(17 * 17 * 19), big.NewInt(720720), big.NewInt(1<<63 - 1), new(big.Int).Lsh(big.NewInt(1), 64)}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		c := functions[name]
		for _, n := range []uint64{1 + random.Uint64N(30), 289 + random.Uint64N(5000), []uint64{fitBound + 1, 17 * 17 * 17 * 17, 43*43*43 - 1, 307 * 307}[random.IntN(4)]} {
			want := plainSum(n, c.f)
			for _, modulus := range []*big.Int{nil, moduli[random.IntN(len(moduli))]} {
				if modulus != nil {
					want.Mod(want, modulus)
				}
				if got, err := Sum(t.Context(), n, c.f, modulus); err != nil || got.Cmp(want) != 0 {
					t.Errorf("%s to %d modulo %v: got %v, %v, want %v", name, n, modulus, got, err, want)
				}
			}
		}
	}
}

// Past the reach of a plain sum, the general method must agree with itself wherever it
// divides its work, and with powerful numbers. Their hyperbolas change their ways at 2^30.
func TestMethodsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	cputest.EachPath(t, func(t *testing.T) {
		for _, name := range slices.Sorted(maps.Keys(functions)) {
			c, n, modulus := functions[name], 3e6+random.Uint64N(2e7), []*big.Int{nil, big.NewInt(1e9 + 7)}[random.IntN(2)]
			if c.powerful && cpu.AVX2 && name != "p^20" {
				n += 3e9
			}
			s, _ := newSamples(t.Context(), n, c.f, modulus)
			chosen, err := s.choose(t.Context())
			if _, is := chosen.(*powerful); err != nil || is != c.powerful {
				t.Fatalf("%s modulo %v: chose %T, %v", name, modulus, chosen, err)
			}
			large := min(largeCount(n)/8+random.Uint64N(2*largeCount(n)), wide.Sqrt(n)/2, n/exceptionBound-1)
			again, _ := newSamples(t.Context(), n, c.f, modulus)
			again.rule = s.rule
			g, _ := newGeneral(again, large)
			g.segmentCells, g.chunkPrimes = 50+random.Uint64N(3000), 1+random.IntN(100)
			want, wantErr := s.sumBy(t.Context(), chosen)
			if got, err := again.sumBy(t.Context(), g); cmp.Or(err, wantErr) != nil || got.Cmp(want) != 0 {
				t.Errorf("%s to %d modulo %v with %d large quotients: got %v, %v, want %v, %v", name, n, modulus, large, got, err, want, wantErr)
			}
		}
	})
}

func TestCharactersAreOrthogonal(t *testing.T) {
	for modulus := uint64(1); modulus <= maxPeriod; modulus++ {
		c := newClasses(modulus)
		m := wide.NewModulus(crt.NewWithRoots(lanes.Bits, 1, uint64(max(2, c.count()))).Moduli[0])
		roots, sums := c.roots(m), make([]uint64, c.count())
		for _, character := range c.characters() {
			for class, r := range c.residues {
				sums[class] = m.Add(sums[class], roots[character[class]])
				for other, s := range c.residues[:min(len(c.residues), 4)] {
					if roots[character[c.of(r*s)]] != m.Mul(roots[character[class]], roots[character[other]]) {
						t.Fatalf("modulo %d: %v is not multiplicative", modulus, character)
					}
				}
			}
		}
		if sums[0] != uint64(c.count()) || slices.Max(append(sums[1:], 0)) != 0 {
			t.Errorf("modulo %d: the characters add up to %v", modulus, sums)
		}
	}
}

// Other threads are at work while f is called, and must be gone once it has failed.
func TestPanicOfFStopsTheThreads(t *testing.T) {
	before := runtime.NumGoroutine()
	defer func() {
		if failure := recover(); failure != "f fails" {
			t.Errorf("got %v", failure)
		}
		for start := time.Now(); runtime.NumGoroutine() > before; runtime.Gosched() {
			if time.Since(start) > 5*time.Second {
				t.Fatal("threads are still running")
			}
		}
	}()
	_, _ = Sum(t.Context(), 1e14, small(func(p, _ int64) int64 {
		if p == 100003 {
			panic("f fails")
		}
		return 3
	}), nil)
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

// 998244353 and 17 have the roots of unity for these characters. 1e9 + 7 has not, and 33 is no prime.
func TestComplexCharactersWithAnyModulus(t *testing.T) {
	const n = 70000
	for _, name := range []string{"p mod 5", "p mod 16"} {
		sum := plainSum(n, functions[name].f)
		for _, m := range []int64{998244353, 17, 1e9 + 7, 33} {
			want := new(big.Int).Mod(sum, big.NewInt(m))
			if got, err := Sum(t.Context(), n, functions[name].f, big.NewInt(m)); err != nil || got.Cmp(want) != 0 {
				t.Errorf("%s modulo %d: got %v, %v, want %v", name, m, got, err, want)
			}
		}
	}
}

func TestRuleModuloAPowerOfTenIsTheSmallOne(t *testing.T) {
	s, _ := newSamples(t.Context(), 1e6, functions["p² − 3p + e"].f, big.NewInt(1e9))
	if r, err := s.infer(t.Context()); err != nil || r.describe(17) != "p^2 - 3·p + 1" {
		t.Errorf("got %v, %v", r, err)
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

// Small values are checked in a word, where a difference of 2^64 must not pass for none.
func TestRuleIsCheckedInFull(t *testing.T) {
	for _, modulus := range []*big.Int{nil, big.NewInt(1e9 + 7), big.NewInt(1<<63 - 25), new(big.Int).Lsh(big.NewInt(3), 64)} {
		for _, shift := range []uint{0, 61, 62, 63, 64} {
			f := func(z *big.Int, p uint64, _ int) {
				if z.SetInt64(3 - int64(p)); p == 70001 {
					z.Add(z, new(big.Int).Lsh(big.NewInt(1), shift))
				}
			}
			if got, err := Sum(t.Context(), 5e9, f, modulus); err == nil || !strings.HasSuffix(err.Error(), "p = 70001") {
				t.Errorf("off by 2^%d modulo %v: got %v, %v", shift, modulus, got, err)
			}
		}
	}
}

// Either would fill the memory before its last value was taken.
func TestHugeValuesAreRefusedEarly(t *testing.T) {
	for name, bitsAtSquare := range map[string]func(p uint64) uint{
		"2^p":   func(p uint64) uint { return uint(p) },
		"p^600": func(p uint64) uint { return uint(600 * math.Log2(float64(p))) },
	} {
		_, err := Sum(t.Context(), 1e16, func(z *big.Int, p uint64, e int) {
			if p > fitBound {
				t.Fatalf("%s was called at %d", name, p)
			}
			if z.SetInt64(1); e == 2 {
				z.Lsh(z, bitsAtSquare(p))
			}
		}, nil)
		if !errors.Is(err, errTooLarge) {
			t.Errorf("%s: got %v", name, err)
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
