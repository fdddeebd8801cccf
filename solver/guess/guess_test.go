package guess

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/arith"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tabulate(count int, f func(n int) int) []int {
	terms := make([]int, count)
	for n := range terms {
		terms[n] = f(n)
	}
	return terms
}

func recur(count int, c []int, first ...int) []int {
	terms := slices.Clone(first)
	for len(terms) < count {
		next := 0
		for i, coefficient := range c {
			next += coefficient * terms[len(terms)-1-i]
		}
		terms = append(terms, next)
	}
	return terms
}

// predicts checks a guess from the first terms against them all.
func predicts(t *testing.T, terms []int, given int) {
	t.Helper()
	f := must(Sequence(t.Context(), terms[:given]))
	if !f.Found || f.LaTeX() == "" {
		t.Fatalf("%v: %v", terms[:given], f)
	}
	for n, want := range terms {
		if got := must(f.At(t.Context(), big.NewInt(int64(n)))); got.Cmp(big.NewInt(int64(want))) != 0 {
			t.Fatalf("%v: %v gives %v at %d, want %d", terms[:given], f, got, n, want)
		}
	}
}

// spoil puts leading zeros and a few exceptions before some sequences.
func spoil(random *rand.Rand, terms []int) (spoilt []int, added int) {
	var before []int
	if random.IntN(2) == 0 {
		before = append(make([]int, random.IntN(12)), tabulate(random.IntN(4), func(int) int { return random.IntN(99) })...)
	}
	return append(before, terms...), len(before)
}

func TestRandomQuasiPolynomials(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		period, degree, denominator := 1+random.IntN(8), random.IntN(5), 1+random.IntN(3)
		c := tabulate(period*(degree+1), func(int) int { return random.IntN(41) - 20 })
		if random.IntN(2) == 0 { // the floor of one polynomial
			period, denominator = 1, period
		}
		given := period*denominator*(degree+3) + 12
		terms, added := spoil(random, tabulate(given+30, func(n int) int {
			value := 0
			for _, coefficient := range c[n%period*(degree+1):][:degree+1] {
				value = value*n + coefficient
			}
			return int(math.Floor(float64(value) / float64(denominator)))
		}))
		// A rounded line may need more terms, and then says how many.
		if more := must(Sequence(t.Context(), terms[:given+added])).More; degree != 1 || more == 0 {
			predicts(t, terms, given+added)
		}
	}
}

func TestRandomRecurrences(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		order := 1 + random.IntN(6)
		c := tabulate(order, func(int) int { return random.IntN(7) - 3 })
		terms, added := spoil(random, recur(29, c, tabulate(order, func(int) int { return random.IntN(19) - 9 })...))
		predicts(t, terms, 24+added)
	}
}

func TestLongPeriodsAndOrders(t *testing.T) {
	change := tabulate(3000, func(n int) int { return 1 })
	for _, coin := range []int{5, 7, 11} { // period 385 from a recurrence of order 24
		for n := coin; n < len(change); n++ {
			change[n] += change[n-coin]
		}
	}
	predicts(t, change, 80)
	if _, ok := must(Sequence(t.Context(), change[:80])).QuasiPolynomial(); !ok {
		t.Error("the ways to make change were not seen to be a quasi-polynomial")
	}
	predicts(t, tabulate(900, func(n int) int { return n * n / 101 }), 310)
	predicts(t, recur(400, append(append([]int{1}, make([]int, 48)...), 1), slices.Repeat([]int{1}, 50)...), 130)
	predicts(t, tabulate(20_000, func(n int) int { return n * n / 8 }), 20_000)
	predicts(t, tabulate(30, func(n int) int { return int(math.Pow(float64(n), 10)) }), 15)
}

func refuses(t *testing.T, name string, terms []int) {
	t.Helper()
	if f := must(Sequence(t.Context(), terms)); f.Found {
		t.Errorf("%d terms of %s: %v", len(terms), name, f)
	}
}

func TestNoiseHasNoFormula(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for i := range 20 {
		size, least := []int{2, 10, 1000, 1 << 62}[i%4], []int{30, 10, 5, 0}[i%4]
		refuses(t, "noise", tabulate(least+random.IntN(60), func(int) int { return random.IntN(size) }))
	}
	primes := must(arith.Primes(t.Context(), 300))
	for n := 0; n < len(primes); n += 1 + n/4 {
		refuses(t, "the primes", primes[:n])
	}
	refuses(t, "halving", []int{1024, 512, 256, 128, 64, 32, 16, 8, 4, 2, 1})
	for n := 21; n < 60; n += 6 {
		refuses(t, "⌊n/20⌋", tabulate(n, func(k int) int { return k / 20 }))
		refuses(t, "n mod 20", tabulate(n, func(k int) int { return k % 20 }))
		refuses(t, "⌊n/20⌋ mod 2", tabulate(n, func(k int) int { return k / 20 % 2 }))
	}
	squares := tabulate(600, func(n int) int { return n * n })
	squares[300]++
	refuses(t, "squares with a slip", squares)
	squares[300] += 1<<61 - 2 // which the search modulo prime cannot see
	refuses(t, "squares with a hidden slip", squares)
}

// counts gives, at k, the number of pairs a, b ≥ 1 with a + b ≤ k for which p holds.
func counts(n int, p func(a, b int) bool) []int {
	total := 0
	return tabulate(n+1, func(k int) int {
		for a := 1; a < k; a++ {
			if p(a, k-a) {
				total++
			}
		}
		return total
	})
}

func TestEuclidsCountsHaveNoFormula(t *testing.T) {
	wins := func(a, b int) bool { return a == b || max(a, b)*(max(a, b)-min(a, b)) > min(a, b)*min(a, b) }
	winning, losing := counts(240, wins), counts(240, func(a, b int) bool { return !wins(a, b) })
	for n := 0; n < len(winning); n += 1 + n/8 {
		refuses(t, "winning positions", winning[:n])
		refuses(t, "losing positions", losing[:n])
		if n <= 70 {
			if inversion := must(Count(t.Context(), winning[:n])); inversion.Q.Found {
				t.Errorf("%d terms: %v", n, inversion)
			}
		}
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func TestCountReachesPublishedAnswers(t *testing.T) {
	for _, c := range []struct {
		problem, n uint64
		p          func(a, b int) bool
		want       string
	}{
		{787, 1e9, func(a, b int) bool { return min(a, b)%2 == 1 }, "202642367520564145"},
		{72, 1e6, func(_, _ int) bool { return true }, "303963552391"},
		{73, 12000, func(a, b int) bool { return a < b && b < 2*a }, "7295372"},
		{512, 5e8, func(a, b int) bool { return (a+b)%2 == 1 }, "50660591862310322"}, // less φ(1)
	} {
		inversion := must(Count(t.Context(), counts(60, func(a, b int) bool { return gcd(a, b) == 1 && c.p(a, b) })))
		q, ok := inversion.Q.QuasiPolynomial()
		if !ok {
			t.Fatalf("Project Euler %d: %v", c.problem, inversion)
		}
		if got := must(must(arith.CoprimeCount(q, inversion.Skip...)).At(t.Context(), c.n)); got.String() != c.want {
			t.Errorf("Project Euler %d: %v gives %v, want %s", c.problem, inversion, got, c.want)
		}
	}
}

// Without the skip, these terms fit a period that fails further on. The first is Project Euler 643.
func TestCountSkipsThePrimeOfAFalsePeriod(t *testing.T) {
	isPower := func(g, p int) bool {
		for g%p == 0 {
			g /= p
		}
		return g == 1
	}
	for _, p := range []int{2, 3, 5, 11, 13, 17} {
		terms := counts(700, func(a, b int) bool { return (p > 2 || gcd(a, b) > 1) && isPower(gcd(a, b), p) })
		inversion := must(Count(t.Context(), terms[:61]))
		q, ok := inversion.Q.QuasiPolynomial()
		if !ok {
			t.Fatalf("powers of %d: %v", p, inversion)
		}
		if got := must(must(arith.CoprimeCount(q, inversion.Skip...)).At(t.Context(), 700)); got.Int64() != int64(terms[700]) {
			t.Errorf("powers of %d: %v gives %v, want %d", p, inversion, got, terms[700])
		}
	}
}

// While F(n/p) is 0, skipping p gives the same Q as not skipping it, but another F.
func TestCountTellsAResidueFromASlope(t *testing.T) {
	for _, p := range []int{5, 7, 11, 13} {
		for name, holds := range map[string]func(a, b int) bool{
			"p | a":        func(a, _ int) bool { return a%p == 0 },
			"p | a + b":    func(a, b int) bool { return (a+b)%p == 0 },
			"b > (p − 1)a": func(a, b int) bool { return b > (p-1)*a },
		} {
			terms := counts(400, func(a, b int) bool { return holds(a, b) && gcd(a, b) == 1 })
			for _, given := range []int{51, 101, 201} {
				inversion := must(Count(t.Context(), terms[:given]))
				q, ok := inversion.Q.QuasiPolynomial()
				if !ok || must(must(arith.CoprimeCount(q, inversion.Skip...)).At(t.Context(), 400)).Int64() != int64(terms[400]) {
					t.Errorf("%s for p = %d, from %d terms: %v", name, p, given, inversion)
				}
			}
		}
	}
}

func TestMixedCountPredicts(t *testing.T) {
	hidden := func(n int) int { return 6 * counts(n, func(a, b int) bool { return gcd(a, b) > 1 })[n] }
	for name, terms := range map[string][]int{
		"a common factor":        counts(300, func(a, b int) bool { return gcd(a, b) > 1 }),
		"the same, with a < b":   counts(300, func(a, b int) bool { return a < b && gcd(a, b) > 1 }),
		"losing Bézout's game":   counts(300, func(a, b int) bool { return gcd(a, b) > 1 || min(a, b)%2 == 0 }),
		"gcd above 2":            counts(300, func(a, b int) bool { return gcd(a, b) > 2 }),
		"a multiple and a cubic": tabulate(90, func(n int) int { return hidden(n) - n*n*n + 7 }),
	} {
		m := must(MixedCount(t.Context(), terms[:61]))
		q, ok := m.Q.QuasiPolynomial()
		if !ok || !m.P.Found || m.P.Spare != m.Q.Spare || m.Q.Spare < 30 {
			t.Fatalf("%s: %v", name, m)
		}
		count := must(arith.CoprimeCount(q, m.Skip...))
		for n, want := range terms {
			got := must(m.P.At(t.Context(), big.NewInt(int64(n))))
			if got.Add(got, must(count.At(t.Context(), uint64(n)))).Cmp(big.NewInt(int64(want))) != 0 {
				t.Fatalf("%s: %v gives %v at %d, want %d", name, m, got, n, want)
			}
		}
	}
}

func TestMixedCountRefusesOtherCounts(t *testing.T) {
	for name, terms := range map[string][]int{
		"Euclid's game": counts(150, func(a, b int) bool { return a == b || max(a, b)*(max(a, b)-min(a, b)) > min(a, b)*min(a, b) }),
		"divisors":      counts(150, func(a, b int) bool { return b%a == 0 && b > 2*a && a > 1 }),
		"⌊nφ⌋":          tabulate(151, func(k int) int { return int(float64(k) * math.Phi) }),
		"the primes":    must(arith.Primes(t.Context(), 900)),
	} {
		for _, n := range []int{0, 1, 13, 16, 20, 25, 31, 41, 61, 151} {
			if m := must(MixedCount(t.Context(), terms[:n])); m.Q.Found {
				t.Errorf("%d terms of %s: %v", n, name, m)
			}
		}
	}
}

func TestOverflowIsNamed(t *testing.T) {
	for want, terms := range map[string][]int{
		"order 2 fits the first 93 terms": recur(120, []int{1, 1}, 0, 1),
		"order 1 fits the first 7 terms":  recur(40, []int{1024}, 1), // the rest are 0
		"degree 11 fits the first 29 terms, but the next may have overflowed or been rounded; try terms[:29]": tabulate(45,
			func(n int) int { return int(math.Pow(float64(n), 11)) }),
	} {
		if f := must(Sequence(t.Context(), terms)); f.Found || !strings.Contains(f.String(), want) {
			t.Errorf("got %v, want %s", f, want)
		}
	}
}

func TestFormulasReadAsPeopleWriteThem(t *testing.T) {
	of := func(f func(n int) int) []int { return tabulate(40, f) }
	for _, c := range []struct {
		terms       []int
		text, latex string
	}{
		{of(func(n int) int { return n * n / 8 }), "⌊n²/8⌋  (guessed, with 34 terms to spare)",
			`\left\lfloor \frac{n^{2}}{8} \right\rfloor\qquad\text{(guessed, with 34 terms to spare)}`},
		{of(func(n int) int { return 0 }), "0  (", ""},
		{of(func(n int) int { return (n + 1) * (n + 1) }), "(n + 1)²  (", ""},
		{of(func(n int) int { return 7 - 3*n }), "−3n + 7  (", "-3n + 7"},
		{of(func(n int) int { return n*n*n - n }), "n³ − n  (", ""},
		{of(func(n int) int { return n * (n + 1) * (2*n + 1) / 6 }), "n(n + 1)(2n + 1)/6  (", `\frac{n(n + 1)(2n + 1)}{6}`},
		{of(func(n int) int { return n * n * (n + 1) * (n + 1) / 4 }), "n²(n + 1)²/4  (", ""},
		{of(func(n int) int { return n*(n+1)/2 + 1 }), "(n² + n + 2)/2  (", ""},
		{of(func(n int) int { return (n + 2) / 3 }), "⌈n/3⌉  (", ""},
		{of(func(n int) int { return (n + 1) * (n + 1) / 4 }), "⌈n(n + 2)/4⌉  (", ""},
		{of(func(n int) int { return (n + 1) / 4 }), "⌊(n + 1)/4⌋  (", ""},
		{of(func(n int) int { return n % 3 }), "n mod 3  (", `n \bmod 3`},
		{of(func(n int) int { return n * n % 4 * 5 }), "[0, 5][n mod 2]  (", ""},
		{of(func(n int) int { return []int{n / 2, 3*n + 1}[n%2] }), "n/2     if n mod 2 = 0\n3n + 1  if n mod 2 = 1  (", `\begin{cases} \frac{n}{2} & \text{if }n \bmod 2 = 0 \\`},
		{of(func(n int) int { return max(n-3, 0) }), "n − 3 for n ≥ 3, after 0, 0, 0  (", `n - 3\text{ for }n \ge 3`},
		{of(func(n int) int { return 1<<n - 1 }), "2ⁿ − 1  (", "2^{n} - 1"},
		{of(func(n int) int { return 3 << n }), "3·2ⁿ  (", `3 \cdot 2^{n}`},
		{recur(20, []int{2}, 1, 1), "2ⁿ⁻¹ for n ≥ 1, after 1  (", "2^{n-1}"},
		{recur(20, []int{1, 2}, 0, 1), "(2ⁿ − (−1)ⁿ)/3  (", ""},
		{recur(8, []int{1, 1}, 0, 1), "a(n) = a(n−1) + a(n−2), with a(0) = 0, a(1) = 1  (guessed, with 4 terms to spare)", "a(n) = a(n-1) + a(n-2)"},
		{recur(20, []int{2, 0, 0, -3}, 1, 2, 3, 5), "a(n) = 2a(n−1) − 3a(n−4), with a(0), …, a(3) = 1, 2, 3, 5  (", ""},
		{[]int{0, 1, 4, 9, 16}, "no formula: a polynomial of degree 2 fits, but with only 2 terms to spare; try 2 more", `\text{no formula`},
		{[]int{2, 3, 5, 7, 11, 13, 17, 19, 23, 29}, "no formula: no quasi-polynomial, recurrence or other known kind fits 10 terms; 10 more might", ""},
	} {
		f := must(Sequence(t.Context(), c.terms))
		if !strings.HasPrefix(f.String(), c.text) || !strings.HasPrefix(f.LaTeX(), c.latex) {
			t.Errorf("got %s and %s, want %s and %s", f, f.LaTeX(), c.text, c.latex)
		}
	}
}

func TestTheAdviceIsExact(t *testing.T) {
	for given, terms := range map[int][]int{12: tabulate(99, func(n int) int { return n * n / 8 }), 9: recur(40, []int{1, 1, 1}, 0, 0, 1)} {
		enough := given + must(Sequence(t.Context(), terms[:given])).More
		refuses(t, "one term too few", terms[:enough-1])
		predicts(t, terms, enough)
	}
}

func TestFarTerms(t *testing.T) {
	ctx := t.Context()
	fibonacci := must(Sequence(ctx, recur(20, []int{1, 1}, 0, 1)))
	if got := must(fibonacci.At(ctx, big.NewInt(200))).String(); got != "280571172992510140037611932413038677189525" {
		t.Errorf("F(200) = %s", got)
	}
	huge := new(big.Int).Lsh(big.NewInt(1), 100)
	if got := must(must(Sequence(ctx, tabulate(30, func(n int) int { return n * n / 8 }))).At(ctx, huge)); got.Cmp(new(big.Int).Lsh(huge, 97)) != 0 {
		t.Errorf("⌊2²⁰⁰/8⌋ = %v", got)
	}
	for _, n := range []*big.Int{big.NewInt(3e7), big.NewInt(1e18), huge} {
		if _, err := fibonacci.At(ctx, n); err == nil || !strings.Contains(err.Error(), "2^24 bits") {
			t.Errorf("F(%v): %v", n, err)
		}
	}
}

func TestBadInput(t *testing.T) {
	ctx := t.Context()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	_, negative := must(Sequence(ctx, make([]int, 9))).At(ctx, big.NewInt(-1))
	_, missing := must(Sequence(ctx, nil)).At(ctx, big.NewInt(1))
	_, tooMany := Sequence(ctx, make([]int, maxTerms+1))
	_, stopped := Count(cancelled, []int{0, 2, 3})
	for want, err := range map[string]error{
		"negative": negative, "no formula": missing, "limit of 1048576": tooMany, "canceled": stopped,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
