package guess

import (
	"context"
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type gameCase struct {
	name     string
	piles, n int
	p        func(...int) bool
	want     string
}

func games() []gameCase {
	return []gameCase{
		{"Euclid", 2, 30, not(loses(false, euclid)), "a = b or max(a, b) > φ·min(a, b)"},
		{"Euclid, losing", 2, 20, loses(false, euclid), "a ≠ b and max(a, b) < φ·min(a, b)"},
		{"misère Euclid", 2, 24, not(loses(true, euclid)), "max(a, b) > φ·min(a, b)"},
		{"Bézout", 2, 30, not(loses(false, bezout)), "min(a, b) is odd and gcd(a, b) = 1"},
		{"misère Bézout", 2, 30, loses(true, bezout), "gcd(a, b) = 1 and a and b are both odd"},
		{"Wythoff", 2, 30, loses(false, wythoff(1)), "min(a, b) = ⌊φ·|a − b|⌋"},
		{"misère Wythoff", 2, 24, loses(true, wythoff(1)), "min(a, b) = ⌊φ·|a − b|⌋, except at (1, 2), (2, 2) in any order"},
		{"2-Wythoff", 2, 30, loses(false, wythoff(2)), "(min(a, b), max(a, b)) = (⌊n√2⌋, ⌊n(2 + √2)⌋) for some n ≥ 1"},
		{"3-Wythoff", 2, 30, loses(false, wythoff(3)), "(min(a, b), max(a, b)) = (⌊n(√13 − 1)/2⌋, ⌊n(5 + √13)/2⌋) for some n ≥ 1"},
		{"Nim", 3, 12, loses(false, nim), "a ⊕ b ⊕ c = 0"},
		{"misère Nim", 3, 12, not(loses(true, nim)), "a ⊕ b ⊕ c ≠ 0, except at (1, 1, 1)"},
		{"Nim, up to 4", 3, 15, loses(false, subtraction(1, 2, 3, 4)), "(a mod 5) ⊕ (b mod 5) ⊕ (c mod 5) = 0"},
		{"two piles, up to 3", 2, 24, loses(false, subtraction(1, 2, 3)), "a ≡ b (mod 4)"},
		{"two piles of 1, 3, 4", 2, 30, loses(false, subtraction(1, 3, 4)), "(a, b) ≡ (0, 0), (0, 2), (1, 1), (1, 3), (2, 0), (2, 2), (3, 1), (3, 3), (4, 4), (4, 6), (5, 5), (6, 4), (6, 6) (mod 7)"},
		{"Chomp", 2, 20, loses(false, chomp), "a = b + 1"},
		{"a common divisor", 2, 30, loses(false, commonDivisor), "a/gcd(a, b) and b/gcd(a, b) are both odd"},
		{"empty and divide", 2, 20, loses(false, emptyAndDivide), "a and b are both odd"},
		{"take two, put one", 2, 20, loses(false, takeTwoPutOne), "|a − b| ≤ 1"},
		{"a knight", 2, 24, loses(false, knight), "a and b are both ≡ 1, 2 (mod 4)"},
		{"at most the last", 2, 20, loses(false, atMost(1)), "lowbit(a) > b"},
		{"1, 3, 4", 1, 60, loses(false, subtraction(1, 3, 4)), "a ≡ 0, 2 (mod 7)"},
		{"2, 4, 7", 1, 90, loses(false, subtraction(2, 4, 7)), "a ≡ 0 (mod 3), except at 1, 3"},
		{"Dawson's Kayles", 1, 200, dawson, "a is odd and a ≡ 4, 5, 8, 9, 12 (mod 17), except at 1, 15, 35"},
		{"at most half", 1, 100, loses(false, take(func(k, pile int) bool { return 2*k <= pile })), "a is 1 less than a power of 2"},
		{"Fibonacci Nim", 1, 100, firstMove(loses(false, atMost(2))), "a is a Fibonacci number"},
		{"at most three times the last", 1, 300, firstMove(loses(false, atMost(3))), "a is s(n) for some n ≥ 1, where s(n) = s(n−1) + s(n−4), with s(2), …, s(5) = 2, 3, 4, 6 for n ≥ 2, after 1"},
		{"n, 2n, 3n", 1, 200, func(x ...int) bool { return x[0]^(2*x[0])^(3*x[0]) == 0 }, "a is an n with s(n) ≠ 0, where s(2n) = s(n), s(4n+1) = s(n), s(4n+3) = 0 for n ≥ 1, with s(1) = 1, s(2) = 1, s(3) = 0"},
		{"lower Wythoff", 1, 100, func(x ...int) bool { return int(float64(x[0]+1)/math.Phi) > int(float64(x[0])/math.Phi) }, "a is s(n) for some n ≥ 1, where s(n) = ⌊nφ⌋"},
		{"Beatty pairs", 2, 24, beattyPair(math.Sqrt(3), (3+math.Sqrt(3))/2), "(min(a, b), max(a, b)) = (⌊n√3⌋, ⌊n(3 + √3)/2⌋) for some n ≥ 1"},
		{"a parabola", 2, 40, pair(func(a, b int) bool { return b != a*(a+1)/2 }), "(b, a) = (n(n + 1)/2, n) for no n ≥ 1"},
		{"always", 2, 10, pair(func(_, _ int) bool { return true }), "always"},
		{"a band", 2, 30, pair(func(a, b int) bool { return b*b > 2*a*a && 2*b < 7*a }), "b > a√2 and 2b < 7a"},
		{"cases", 2, 20, pair(func(a, b int) bool { return a < b && a%3 == 1 || a >= b && gcd(a, b) == 1 }), "(a > b or a ≡ 1 (mod 3)) and (gcd(a, b) = 1 or a < b)"},
		{"exactly when", 2, 20, pair(func(a, b int) bool { return a%2 == 0 == (b > 2*a) }), "(a is odd and b ≤ 2a) or (b > 2a and a is even)"},
		{"a slip", 2, 25, pair(func(a, b int) bool { return (a+2*b)%5 == 1 != (a == 7 && b == 11) }), "a + 2b ≡ 1 (mod 5), except at (7, 11)"},
		{"a triangle", 3, 15, func(x ...int) bool { return 2*slices.Max(x) < x[0]+x[1]+x[2] && (x[0]+x[1]+x[2])%2 == 0 }, "a + b + c is even and min(a, b, c) + mid(a, b, c) > max(a, b, c)"},
	}
}

func ruleAt(ctx context.Context, r Rule, x ...int) bool {
	return must(r.At(ctx, ints(x).Values...))
}

func TestRulesOfGames(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for _, c := range games() {
		r := must(FindRule(t.Context(), c.piles, c.n, c.p))
		if text, _, _ := strings.Cut(r.String(), "  ("); !r.Found || text != c.want {
			t.Errorf("%s: got %v, want %s", c.name, r, c.want)
		}
		for i := 0; i < 200 && r.Found; i++ {
			if x := tabulate(c.piles, func(int) int { return 1 + random.IntN(c.n*3/2) }); ruleAt(t.Context(), r, x...) != c.p(x...) {
				t.Fatalf("%s: %v is wrong at %v", c.name, r, x)
			}
		}
	}
}

func TestCountsOfRules(t *testing.T) {
	for _, p := range []func(...int) bool{
		loses(true, euclid), loses(true, wythoff(1)), loses(false, wythoff(2)), not(beattyPair(math.Sqrt(3), (3+math.Sqrt(3))/2)),
	} {
		r := must(FindRule(t.Context(), 2, 36, p))
		for n, want := range counts(70, func(a, b int) bool { return p(a, b) }) {
			if got := must(r.Count(t.Context(), big.NewInt(int64(n)))); got.Int64() != int64(want) {
				t.Fatalf("%v: Count(%d) = %v, want %d", r, n, got, want)
			}
		}
	}
}

func BenchmarkRulesOfGames(b *testing.B) {
	for _, c := range games()[:16] {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(FindRule(b.Context(), c.piles, []int{2: 60, 3: 24}[c.piles], c.p))
			}
		})
	}
}

var randomTables = flag.Int("tables", 12, "how many random tables TestRandomTablesHaveNoRule tries")

func TestRandomTablesHaveNoRule(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for i := range *randomTables {
		count, share, symmetric := 1+i%3, []float64{0.5, 0.2, 0.9, 0.05}[i%4], i%5 == 0
		n := []int{1: 12, 2: 6, 3: 5}[count] + random.IntN([]int{1: 100, 2: 20, 3: 5}[count])
		table, trues := map[piles]bool{}, 0
		r := must(FindRule(t.Context(), count, n, func(x ...int) bool {
			if symmetric {
				slices.Sort(x)
			}
			key := piles(append(x, 0, 0))
			if _, ok := table[key]; !ok {
				if table[key] = random.Float64() < share; table[key] {
					trues++
				}
			}
			return table[key]
		}))
		if r.Found && trues > 0 && trues < len(table) {
			t.Errorf("table %d, of %d piles up to %d: %v", i, count, n, r)
		}
	}
}

func TestNoRuleSaysHowCloseItCame(t *testing.T) {
	isSquare := func(k, _ int) bool { return math.Sqrt(float64(k)) == math.Floor(math.Sqrt(float64(k))) }
	for _, c := range []gameCase{
		{"a far slip", 2, 15, pair(func(a, b int) bool { return a%2 == 1 != (a == 14 && b == 5) }), "the closest, “a is odd”, fails at 1 of 225 positions, first at (14, 5)"},
		{"noise", 2, 18, pair(func(a, b int) bool { return (gcd(a, b) == 1 && a%2 == 1) != ((a*a*31+b*b*b*17)%53 == 0) }), "the closest, “a is odd and gcd(a, b) = 1”, fails at"},
		{"a small table", 1, 8, func(x ...int) bool { return x[0]%2 == 0 }, "“a is even” fits, but on so small a table"},
		{"7/4 or √3", 2, 20, pair(func(a, b int) bool { return 4*b >= 7*a }), "try a larger n"},
		{"one multiple of 11", 2, 20, pair(func(a, b int) bool { return a%11 == 0 && gcd(a, b) == 1 }), "try a larger n"},
		{"π", 2, 30, pair(func(a, b int) bool { return float64(b) > math.Pi*float64(a) }), "try a larger n"},
		{"subtract a square", 1, 200, loses(false, take(isSquare)), "“never”, fails at 37 of 200 positions, first at 2"},
		{"three-row Chomp", 3, 7, loses(false, chomp), "fails at"},
	} {
		if r := must(FindRule(t.Context(), c.piles, c.n, c.p)); r.Found || !strings.Contains(r.String(), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, r, c.want)
		}
	}
}

func TestRulesReachPublishedAnswers(t *testing.T) {
	ctx := t.Context()
	// Project Euler 787.
	if got := must(must(FindRule(ctx, 2, 30, not(loses(false, bezout)))).Count(ctx, big.NewInt(1e9))); got.String() != "202642367520564145" {
		t.Errorf("H(1e9) = %v", got)
	}
	if got := must(must(FindRule(ctx, 2, 30, loses(false, commonDivisor))).Count(ctx, big.NewInt(1e12))); got.String() != "166666666667166578723256" {
		t.Errorf("the game of a common divisor loses %v times", got)
	}
	// Ratios of Fibonacci numbers fall on either side of φ in turn.
	wins := must(FindRule(ctx, 2, 30, not(loses(false, euclid))))
	a, b := big.NewInt(1), big.NewInt(2)
	for i := range 500 {
		if must(wins.At(ctx, a, b)) != (i%2 == 0) {
			t.Fatalf("%v is wrong at %v, %v", wins, a, b)
		}
		a, b = b, new(big.Int).Add(a, b)
	}
}
