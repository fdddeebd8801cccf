package guess

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/arith"
)

type sequenceFunc func(n int) *big.Int

func (f sequenceFunc) terms(first, count int) Terms {
	t := Terms{First: first}
	for n := range count {
		t.Values = append(t.Values, f(first+n))
	}
	return t
}

func small(f func(n int) int) sequenceFunc {
	return func(n int) *big.Int { return big.NewInt(int64(f(n))) }
}

// sumOver is Σ f(n, k) over k from 0 to n.
func sumOver(f func(n, k int) *big.Int) sequenceFunc {
	return func(n int) *big.Int {
		sum := new(big.Int)
		for k := range n + 1 {
			sum.Add(sum, f(n, k))
		}
		return sum
	}
}

func choose(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }

func times(factors ...*big.Int) *big.Int {
	product := big.NewInt(1)
	for _, factor := range factors {
		product.Mul(product, factor)
	}
	return product
}

func catalan(n int) *big.Int { return new(big.Int).Quo(choose(2*n, n), big.NewInt(int64(n+1))) }

func factorial(n int) *big.Int { return new(big.Int).MulRange(1, int64(n)) }

var (
	motzkin      = sumOver(func(n, k int) *big.Int { return times(choose(n, 2*k), catalan(k)) })
	franel       = sumOver(func(n, k int) *big.Int { return times(choose(n, k), choose(n, k), choose(n, k)) })
	apery        = sumOver(func(n, k int) *big.Int { return times(choose(n, k), choose(n, k), choose(n+k, k), choose(n+k, k)) })
	derangements = sumOver(func(n, k int) *big.Int { return times(big.NewInt(int64(1-k%2*2)), choose(n, k), factorial(n-k)) })
)

// overDivisors is Σ f(d, n) over the divisors d of n.
func overDivisors(f func(d, n int) int) func(int) int {
	return func(n int) (sum int) {
		for d := 1; d <= n; d++ {
			if n%d == 0 {
				sum += f(d, n)
			}
		}
		return sum
	}
}

func totient(n int) int {
	for _, p := range slices.Compact(arith.Factor(uint64(n))) {
		n -= n / int(p)
	}
	return n
}

func mobius(n int) int {
	primes := arith.Factor(uint64(n))
	if len(slices.Compact(slices.Clone(primes))) < len(primes) {
		return 0
	}
	return 1 - len(primes)%2*2
}

func running(f func(int) int) func(int) int {
	return func(n int) (sum int) {
		for k := 1; k <= n; k++ {
			sum += f(k)
		}
		return sum
	}
}

func stern(n int) int {
	if n < 2 {
		return n
	}
	return stern(n/2) + n%2*stern((n+1)/2)
}

func digitSum(n int) (sum int) {
	for ; n > 0; n /= 10 {
		sum += n % 10
	}
	return sum
}

func convergentsOfRoot19(n int) *big.Int {
	before, numerator := big.NewInt(1), big.NewInt(4)
	for k := range n {
		before, numerator = numerator, before.Add(before, times(numerator, big.NewInt([]int64{2, 1, 3, 1, 2, 8}[k%6])))
	}
	return numerator
}

func partitions(n int) int {
	ways := append([]int{1}, make([]int, n)...)
	for part := 1; part <= n; part++ {
		for k := part; k <= n; k++ {
			ways[k] += ways[k-part]
		}
	}
	return ways[n]
}

func line(slope, offset float64) func(int) int {
	return func(n int) int { return int(math.Floor(slope*float64(n) + offset)) }
}

// extends checks At and AtMod of a formula against its sequence.
func extends(t *testing.T, f Formula, want sequenceFunc, first, last int) {
	t.Helper()
	for n := first; n <= last; n += 1 + (n-first)/12 {
		index, term := big.NewInt(int64(n)), want(n)
		if got := must(f.At(t.Context(), index)); got.Cmp(term) != 0 {
			t.Fatalf("%v gives %v at %d, want %v", f, got, n, term)
		}
		for _, m := range parse("1, 12, 1000000007, 18446744073709551629") {
			if got := must(f.AtMod(t.Context(), index, m)); got.Cmp(new(big.Int).Mod(term, m)) != 0 {
				t.Fatalf("%v gives %v at %d modulo %v, for %v", f, got, n, m, term)
			}
		}
	}
}

func TestEachKindExtendsItsTerms(t *testing.T) {
	sigma := overDivisors(func(d, _ int) int { return d })
	ones := func(n int) int { return bits.OnesCount(uint(n)) }
	for _, c := range []struct {
		f            sequenceFunc
		first, count int
		want         string
	}{
		{small(func(n int) int { return n * n / 8 }), -5, 30, "⌊n²/8⌋"},
		{func(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(5), uint(n)) }, 3, 12, "5·2ⁿ"},
		{func(n int) *big.Int {
			return new(big.Int).Exp(parse("1000000000000000000000000000057")[0], big.NewInt(int64(n)), nil)
		}, 0, 8, "a(n) = 1000000000000000000000000000057a(n−1), with a(0) = 1"},
		// FriCAS needs 7, 10, 14 and 18 terms.
		{catalan, 0, 9, "(n + 1)·a(n) = 2(2n − 1)·a(n−1), with a(0) = 1"},
		{motzkin, 0, 13, "(n + 2)·a(n) = (2n + 1)·a(n−1) + 3(n − 1)·a(n−2), with a(0) = 1, a(1) = 1"},
		{franel, 0, 14, "n²·a(n) = (7n² − 7n + 2)·a(n−1) + 8(n − 1)²·a(n−2), with a(0) = 1, a(1) = 2"},
		{apery, 0, 16, "n³·a(n) = (34n³ − 51n² + 27n − 5)·a(n−1) − (n − 1)³·a(n−2), with a(0) = 1, a(1) = 5"},
		{factorial, 0, 10, "a(n) = n·a(n−1), with a(0) = 1"},
		{derangements, 0, 14, "a(n) = (n − 1)·a(n−1) + (n − 1)·a(n−2), with a(0) = 1, a(1) = 0"},
		{sumOver(func(n, k int) *big.Int { return times(choose(n, k), factorial(k)) }), 1, 12, "a(n) = n·a(n−1) + 1, with a(1) = 2"},
		{sumOver(func(_, k int) *big.Int { return apery(k) }), 0, 17, "a(n) = b(0) + … + b(n), where n³·b(n) = (34n³ − 51n² + 27n − 5)·b(n−1) − (n − 1)³·b(n−2), with b(0) = 1, b(1) = 5"},
		{small(line(math.Sqrt(3), 0)), 0, 40, "⌊n√3⌋"},
		{small(line(1+math.Sqrt(3), 0)), 0, 201, "⌊n(1 + √3)⌋"},
		{small(line(math.Sqrt(5), 0)), 0, 21, "⌊n√5⌋"},
		{small(line(math.Phi, math.Phi)), 0, 60, "⌊φ·(n + 1)⌋"},
		{small(line(1/math.Phi, 0.5)), 1, 80, "⌊n/φ + 1/2⌋"},
		{small(line(-math.Sqrt2, 0)), 1, 60, "⌊−n√2⌋"},
		{small(running(line(math.Sqrt2, 0))), 0, 60, "a(n) = b(0) + … + b(n), where b(n) = ⌊n√2⌋"},
		{small(func(n int) int { return line(math.Phi, 0)(n+1) - line(math.Phi, 0)(n) }), 1, 60, "a(n) = b(n+1) − b(n), where b(n) = ⌊nφ⌋"},
		{small(totient), 1, 30, "a(n) is multiplicative, with a(pᵉ) = (p − 1)pᵉ⁻¹"},
		{small(mobius), 1, 40, "a(n) is multiplicative, with a(p) = −1, a(pᵉ) = 0 for e ≥ 2"},
		{small(sigma), 1, 30, "a(n) is multiplicative, with a(pᵉ) = (pᵉ⁺¹ − 1)/(p − 1)"},
		{small(func(n int) int { return sigma(n + 1) }), 0, 30, "a(n) = b(n+1), where b is multiplicative, with b(pᵉ) = (pᵉ⁺¹ − 1)/(p − 1)"},
		{small(overDivisors(func(_, _ int) int { return 1 })), 1, 40, "a(n) is multiplicative, with a(pᵉ) = e + 1"},
		{small(overDivisors(func(d, n int) int { return d * totient(n/d) })), 1, 40, "a(n) is multiplicative, with Σ a(pᵉ)xᵉ = (1 − x)/(1 − px)²"},
		{small(overDivisors(func(d, _ int) int { return d % 2 * d })), 1, 64, "a(n) is multiplicative, with a(2ᵉ) = 1; otherwise a(pᵉ) = (pᵉ⁺¹ − 1)/(p − 1)"},
		{small(overDivisors(func(d, _ int) int { return 4 * []int{0, 1, 0, -1}[d%4] })), 1, 80, "a(n) = 4b(n), where b is multiplicative, with Σ b(pᵉ)xᵉ = 1/((1 − x)(1 − χ(p)x)), for the Kronecker symbol χ(p) = (−4/p)"},
		{small(running(totient)), 0, 40, "a(n) = b(1) + … + b(n), where b(n) is multiplicative, with b(pᵉ) = (p − 1)pᵉ⁻¹"},
		{small(func(n int) int { return sigma(n+1) - sigma(n) }), 1, 40, "a(n) = b(n+1) − b(n), where b(n) is multiplicative, with b(pᵉ) = (pᵉ⁺¹ − 1)/(p − 1)"},
		{small(func(n int) int { return bits.TrailingZeros(uint(n)) }), 1, 32, "a(2n) = a(n) + 1, a(2n+1) = 0 for n ≥ 1, with a(1) = 0"},
		{small(func(n int) int { return bits.TrailingZeros(uint(n+1)) + 1 }), 0, 32, "a(2n) = 1, a(2n+1) = a(n) + 1 for n ≥ 1, with a(0) = 1, a(1) = 2"},
		{small(func(n int) int { return ones(n) % 2 }), 0, 40, "a(2n) = a(n), a(2n+1) = −a(n) + 1 for n ≥ 1, with a(0) = 0, a(1) = 1"},
		{small(running(ones)), 0, 40, "a(2n+1) = 2a(n) + n + 1, a(4n) = −2a(n) + 3a(2n) + n, a(4n+2) = 2a(n) + a(2n) + 3n + 2 for n ≥ 1, with a(0), …, a(3) = 0, 1, 2, 4"},
		{small(stern), 0, 48, "a(2n) = a(n), a(4n+1) = a(n) + a(2n+1), a(4n+3) = −a(n) + 2a(2n+1) for n ≥ 1, with a(0), …, a(3) = 0, 1, 1, 2"},
		{small(func(n int) int { return n ^ n>>1 }), 0, 64, "a(2n+1) = 4a(n) − a(2n) + 1, a(4n) = 2a(2n), a(4n+2) = 8a(n) − 2a(2n) + 3 for n ≥ 1, with a(0), …, a(3) = 0, 1, 3, 2"},
		{small(func(n int) int { return 2*n + 1 - 1<<bits.Len(uint(n)) }), 1, 64, "a(2n) = 2a(n) − 1, a(2n+1) = 2a(n) + 1 for n ≥ 1, with a(1) = 1"},
		{small(func(n int) int { return strings.Count(big.NewInt(int64(n)).Text(3), "1") }), 0, 40, "a(3n) = a(n), a(3n+1) = a(n) + 1, a(3n+2) = a(n) for n ≥ 1, with a(0) = 0, a(1) = 1, a(2) = 0"},
		{small(digitSum), 0, 110, "a(10n) = a(n), a(10n+1) = a(n) + 1, a(10n+2) = a(n) + 2, a(10n+3) = a(n) + 3, a(10n+4) = a(n) + 4, a(10n+5) = a(n) + 5, a(10n+6) = a(n) + 6, a(10n+7) = a(n) + 7, a(10n+8) = a(n) + 8, a(10n+9) = a(n) + 9 for n ≥ 1, with a(0), …, a(9) = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9"},
		{convergentsOfRoot19, 0, 18, "a(n) = 340a(n−6) − a(n−12), with a(0), …, a(11) = 4, 9, 13, 48, 61, 170, 1421, 3012, 4433, 16311, 20744, 57799"},
		{small(partitions), 0, 20, "Σ a(n)xⁿ = Π (1 − xⁿ)^(−e(n)) over n ≥ 1, where e(n) = 1"},
	} {
		f := must(c.f.terms(c.first, c.count).Formula(t.Context()))
		if text, _, _ := strings.Cut(f.String(), "  ("); !f.Found || text != c.want {
			t.Errorf("got %v, want %s", f, c.want)
		}
		if f.Found {
			extends(t, f, c.f, c.first, 2*c.count+30)
		}
	}
}

func TestRivalsAreToldApartByMoreTerms(t *testing.T) {
	const want = "a quasi-polynomial of degree 1 and period 2 fits, but so does a line with an irrational slope; 4 more would"
	if f := must(small(line(math.Sqrt(12), 0)).terms(0, 12).Formula(t.Context())); f.Found || !strings.Contains(f.String(), want) {
		t.Errorf("got %v, want %s", f, want)
	}
}

// From any number of terms, a line's formula is right or there is none.
func TestLinesAreNotMistakenForTheirConvergents(t *testing.T) {
	for _, slope := range []float64{math.Sqrt2, math.Sqrt(3), math.Sqrt(5), 1 + math.Sqrt(3), math.Phi, math.Pi, math.E, math.Ln2} {
		for _, start := range [][2]int{{0, 0}, {1, 1}, {1, 0}} { // the first n, and the index that it is given
			for count := 21; count < 260; count += count * 2 / 3 {
				terms := small(line(slope, 0)).terms(start[0], count)
				terms.First = start[1]
				f := must(terms.Formula(t.Context()))
				if f.Found && must(f.At(t.Context(), big.NewInt(int64(1e6-start[0]+start[1])))).Int64() != int64(slope*1e6) {
					t.Errorf("%d terms of slope %v from %v: %v", count, slope, start, f)
				}
			}
		}
	}
}

func TestResidues(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for _, m := range parse("2, 101, 998244353, 9223372036854775783, 12, 1000000000, 18446744073709551616, 618970019642690137449562111") {
		for _, order := range []int{0, 3, 12} {
			draw := func(int) *big.Int { return big.NewInt(random.Int64()) }
			source := must(Recurrence(append(sequenceFunc(draw).terms(0, order).Values, big.NewInt(1)), append(sequenceFunc(draw).terms(0, order).Values, big.NewInt(1)), m))
			terms := sequenceFunc(func(n int) *big.Int { return must(source.At(t.Context(), big.NewInt(int64(n)))) }).terms(0, 2*order+6+160/m.BitLen())
			terms.Modulus = m
			f, far := must(terms.Formula(t.Context())), big.NewInt(1e18)
			if !f.Found || must(f.At(t.Context(), far)).Cmp(must(source.At(t.Context(), far))) != 0 {
				t.Errorf("%v from %v", f, source)
			}
			terms.Values = sequenceFunc(draw).terms(0, len(terms.Values)).Values
			if f := must(terms.Formula(t.Context())); f.Found {
				t.Errorf("%v from noise", f)
			}
		}
	}
	fibonacci := must(Recurrence(parse("1, 1"), parse("0, 1"), nil))
	exact := func(n int) *big.Int { return must(fibonacci.At(t.Context(), big.NewInt(int64(n)))) }
	for _, c := range []struct {
		f       sequenceFunc
		modulus int64
		told    bool
		want    string
	}{
		{exact, 1e9 + 7, true, "a(n) = a(n−1) + a(n−2), with a(0) = 0, a(1) = 1, modulo 1000000007"},
		{exact, 1e9, true, "a(n) = a(n−1) + a(n−2), with a(0) = 0, a(1) = 1, modulo 1000000000"},
		{exact, 1e9 + 7, false, "a(n) = a(n−1) + a(n−2), with a(0) = 0, a(1) = 1, modulo 1000000007"},
		{exact, 10007, false, "a(n) = a(n−1) + a(n−2), with a(0) = 0, a(1) = 1, modulo 10007"},
		{catalan, 998244353, true, "(n + 1)·a(n) = 2(2n − 1)·a(n−1), with a(0) = 1, modulo 998244353"},
		{apery, 1e9 + 7, false, "n³·a(n) = (34n³ − 51n² + 27n − 5)·a(n−1) − (n − 1)³·a(n−2), with a(0) = 1, a(1) = 5, modulo 1000000007"},
		{small(func(n int) int { return n * n * n * n * n * n }), 1e9 + 7, true, "n⁶, modulo 1000000007"},
	} {
		m := big.NewInt(c.modulus)
		residue := sequenceFunc(func(n int) *big.Int { return new(big.Int).Mod(c.f(n), m) })
		terms := residue.terms(0, 70)
		if c.told {
			terms.Modulus = m
		}
		f := must(terms.Formula(t.Context()))
		if !strings.HasPrefix(f.String(), c.want) || must(f.At(t.Context(), big.NewInt(300))).Cmp(residue(300)) != 0 {
			t.Errorf("got %v, want %s", f, c.want)
		}
	}
}

func TestFarValuesOfEachKind(t *testing.T) {
	ctx, prime := t.Context(), big.NewInt(1e9+7)
	guessed := func(f sequenceFunc, first int) Formula { return must(f.terms(first, 50).Formula(ctx)) }
	googol := new(big.Int).Exp(big.NewInt(10), big.NewInt(100), nil)
	for want, got := range map[string]*big.Int{
		"209783453":                   must(must(Recurrence(parse("1, 1"), parse("0, 1"), nil)).AtMod(ctx, big.NewInt(1e18), prime)),
		"641102369":                   must(guessed(factorial, 0).AtMod(ctx, big.NewInt(1e6), prime)),
		"100":                         must(guessed(small(func(n int) int { return bits.TrailingZeros(uint(n)) }), 1).At(ctx, googol)),
		"4" + strings.Repeat("0", 99): must(guessed(small(totient), 1).At(ctx, googol)),
		fmt.Sprint(new(big.Int).Sqrt(times(big.NewInt(2), googol, googol))): must(guessed(small(line(math.Sqrt2, 0)), 0).At(ctx, googol)),
		fmt.Sprint(catalan(5000)): must(guessed(catalan, 0).At(ctx, big.NewInt(5000))),
		"303963551173008414":      must(guessed(small(running(totient)), 1).At(ctx, big.NewInt(1e9))),
		// Each bit is set in half the numbers below 2^50.
		fmt.Sprint(50 << 49): must(guessed(small(running(func(n int) int { return bits.OnesCount(uint(n)) })), 0).At(ctx, big.NewInt(1<<50-1))),
	} {
		if got.String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	residues := small(func(n int) int { return n * n }).terms(3, 20)
	residues.Modulus = big.NewInt(1000)
	for want, err := range map[string]error{
		"AtMod goes further":     second(guessed(catalan, 0).At(ctx, big.NewInt(1e18))),
		"at most 2e9":            second(guessed(catalan, 0).AtMod(ctx, big.NewInt(1e18), prime)),
		"share a factor with 10": second(guessed(catalan, 0).AtMod(ctx, big.NewInt(1e8), big.NewInt(10))),
		"takes n² steps":         second(guessed(small(partitions), 0).At(ctx, big.NewInt(1e6))),
		"must be positive":       second(guessed(catalan, 0).AtMod(ctx, prime, big.NewInt(0))),
		"at least 3":             second(must(residues.Formula(ctx)).At(ctx, big.NewInt(2))),
		"known only modulo 1000": second(must(residues.Formula(ctx)).AtMod(ctx, prime, big.NewInt(7))),
		"needs 2 initial terms":  second(Recurrence(parse("1, 1"), parse("1"), nil)),
		"a term is nil":          second(Terms{Values: []*big.Int{nil}}.Formula(ctx)),
		"integers, from index 0": second(residues.Count(ctx)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func TestMoreTermsAreAdvisedOnlyIfTheyCouldHelp(t *testing.T) {
	for name, terms := range map[string]Terms{
		"the primes":  ints(must(arith.Primes(t.Context(), 1000))),
		"2^(n²)":      sequenceFunc(func(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n*n)) }).terms(0, 20),
		"2^(2^n) + 1": sequenceFunc(func(n int) *big.Int { return new(big.Int).SetBit(big.NewInt(1), 1<<n, 1) }).terms(0, 10),
	} {
		if f := must(terms.Formula(t.Context())); f.Found || f.More > 0 || strings.Contains(f.String(), "more") {
			t.Errorf("%s: %v", name, f)
		}
	}
}

func BenchmarkEightyTerms(b *testing.B) {
	random := rand.New(rand.NewPCG(8, 8))
	for name, f := range map[string]sequenceFunc{
		"Apéry":   apery,
		"totient": small(totient),
		"Stern":   small(stern),
		"line":    small(line(math.Sqrt(7), 0)),
		"noise":   small(func(int) int { return random.IntN(1e9) }),
		"n^n":     func(n int) *big.Int { return new(big.Int).Exp(big.NewInt(int64(n)), big.NewInt(int64(n)), nil) },
	} {
		terms := f.terms(1, 80)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(terms.Formula(b.Context()))
			}
		})
	}
}
