package arith_test

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/progress"
)

func numbers(values ...int64) (s []*big.Int) {
	for _, v := range values {
		s = append(s, big.NewInt(v))
	}
	return s
}

var triangle = arith.QuasiPolynomial{Numerators: [][]*big.Int{numbers(0, 1, 1)}, Denominator: big.NewInt(2)}

func newCount(t *testing.T, q arith.Sequence, skip ...uint64) *arith.Count {
	t.Helper()
	c, err := arith.CoprimeCount(q, skip...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func eval(s arith.Sequence, n uint64) *big.Int {
	z := new(big.Int)
	if n > 0 {
		s.Eval(z, n)
	}
	return z
}

// byDefinition solves Q(n) = Σ F(n/g) for F, one g at a time.
func byDefinition(q arith.Sequence, skip []uint64) func(n uint64) *big.Int {
	memo := map[uint64]*big.Int{}
	var f func(n uint64) *big.Int
	f = func(n uint64) *big.Int {
		if memo[n] == nil {
			sum := eval(q, n)
			for g := uint64(2); g <= n; g++ {
				if !slices.ContainsFunc(skip, func(p uint64) bool { return g%p == 0 }) {
					sum.Sub(sum, f(n/g))
				}
			}
			memo[n] = sum
		}
		return memo[n]
	}
	return f
}

// noise has no pattern, either sign, and up to the given number of bits.
func noise(seed uint64, bits uint) arith.Func {
	return func(z *big.Int, n uint64) {
		random := rand.New(rand.NewPCG(seed, n))
		z.SetInt64(random.Int64()-1<<62).Lsh(z, bits).Add(z, big.NewInt(random.Int64())).Rsh(z, 62)
	}
}

func randomQuasiPolynomial(random *rand.Rand) arith.QuasiPolynomial {
	some := func(n int) (s []*big.Int) {
		for range n {
			s = append(s, big.NewInt(random.Int64N(19)-9))
		}
		return s
	}
	p := arith.QuasiPolynomial{Denominator: big.NewInt(1 + random.Int64N(4)), Initial: some(random.IntN(2) * random.IntN(6))}
	leading := some(random.IntN(3))
	for range 1 + random.IntN(3) {
		p.Numerators = append(p.Numerators, append(some(random.IntN(8)/7), leading...))
		last := &p.Numerators[len(p.Numerators)-1]
		*last = append(some(1), *last...)
	}
	return p
}

func randomSkip(random *rand.Rand) []uint64 {
	return slices.DeleteFunc([]uint64{2, 3, 7, 2, 13, 17, 101}, func(uint64) bool { return random.IntN(5) > 0 })
}

func TestAtAndSumMatchTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for i := range rounds(300) {
		var q, w arith.Sequence = noise(uint64(i), random.UintN(200)), noise(^uint64(i), random.UintN(200))
		if i%2 == 0 {
			q, w = randomQuasiPolynomial(random), randomQuasiPolynomial(random)
		}
		n, skip := uint64(i/4), randomSkip(random)
		if i%3 == 0 {
			n = random.Uint64N(3000)
		}
		c, f := newCount(t, q, skip...), byDefinition(q, skip)
		if got, err := c.At(t.Context(), n); err != nil || got.Cmp(f(n)) != 0 {
			t.Fatalf("Q = %v skipping %v: At(%d) = %v, %v; want %v", q, skip, n, got, err, f(n))
		}
		want := new(big.Int)
		for g := uint64(1); g <= n; g++ {
			term := eval(w, g)
			want.Add(want, term.Sub(term, eval(w, g-1)).Mul(term, f(n/g)))
		}
		if got, err := c.Sum(t.Context(), n, w); err != nil || got.Cmp(want) != 0 {
			t.Fatalf("Q = %v skipping %v, W = %v: Sum(%d) = %v, %v; want %v", q, skip, w, n, got, err, want)
		}
	}
}

// A QuasiPolynomial streams where it can, and a Func never does.
func TestQuasiPolynomialMatchesFunc(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range rounds(100) {
		q, skip, n := randomQuasiPolynomial(random), randomSkip(random), random.Uint64N(1<<(17+random.IntN(12)))
		got, err := newCount(t, &q, skip...).At(t.Context(), n)
		want, wantErr := newCount(t, arith.Func(q.Eval), skip...).At(t.Context(), n)
		if err != nil || wantErr != nil || got.Cmp(want) != 0 {
			t.Fatalf("Q = %v skipping %v: At(%d) = %v, %v; as a Func %v, %v", q, skip, n, got, err, want, wantErr)
		}
	}
}

func TestCubicsAndQuarticsStream(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for i := range rounds(24) {
		q, skip := randomQuasiPolynomial(random), slices.DeleteFunc(randomSkip(random), func(p uint64) bool { return p > 13 })
		scale := int64(1) << random.IntN(16)
		for r, c := range q.Numerators {
			q.Numerators[r] = append(slices.Concat(c, numbers(0, 0))[:3], numbers(scale*(random.Int64N(9)-4), scale*int64(i%3-1))...)
		}
		c, n := newCount(t, q, skip...), random.Uint64N(1<<(8+i))
		got, err := c.At(t.Context(), n)
		want, wantErr := newCount(t, arith.Func(q.Eval), skip...).At(t.Context(), n)
		if err != nil || wantErr != nil || got.Cmp(want) != 0 || c.MaxN() != arith.MaxN {
			t.Fatalf("Q = %v skipping %v, up to %d: At(%d) = %v, %v; as a Func %v, %v", q, skip, c.MaxN(), n, got, err, want, wantErr)
		}
	}
}

func TestAtPowerMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	mu, _ := plainSieve()
	for i := range rounds(100) {
		q, skip, power := noise(uint64(i), 70), randomSkip(random), 2+random.IntN(1+i%4*i/3)
		root := big.NewInt(random.Int64N(1 + 1<<min(i%14, 63/power)))
		n, want := root.Exp(root, big.NewInt(int64(power)), nil).Uint64()+random.Uint64N(3), new(big.Int)
		if n = max(n, 1) - 1; i == 0 {
			n, skip = 4e11, []uint64{17, 1<<61 - 1} // several blocks
		}
		for g := uint64(1); ; g++ {
			y := n
			for range power {
				y /= g
			}
			if y == 0 {
				break
			} else if mu[g] != 0 && !slices.ContainsFunc(skip, func(p uint64) bool { return g%p == 0 }) {
				term := eval(q, y)
				want.Add(want, term.Mul(term, big.NewInt(int64(mu[g]))))
			}
		}
		if got, err := newCount(t, q, skip...).AtPower(t.Context(), n, power); err != nil || got.Cmp(want) != 0 {
			t.Fatalf("skipping %v: AtPower(%d, %d) = %v, %v; want %v", skip, n, power, got, err, want)
		}
	}
}

func TestSumWithUnitWeightsGivesQ(t *testing.T) {
	const n = 1e8 + 7
	q := noise(1, 150)
	got, err := newCount(t, q).Sum(t.Context(), n, arith.Func(func(z *big.Int, n uint64) { z.SetUint64(n) }))
	if want := eval(q, n); err != nil || got.Cmp(want) != 0 {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

// Sum holds values of up to 57 bits as their residues alone.
func TestSumWithValuesAroundTheSizeOfAResidue(t *testing.T) {
	const n = 2000
	edge := func(shift uint64) arith.Func {
		return func(z *big.Int, n uint64) {
			n += shift
			z.SetInt64((1<<(56+n%4) + int64(n/4%3) - 1) * (1 - int64(n/12%2)*2))
		}
	}
	for shift := range uint64(24) {
		q, w := edge(shift), edge(5*shift)
		f, want := byDefinition(q, nil), new(big.Int)
		for g := uint64(1); g <= n; g++ {
			term := eval(w, g)
			want.Add(want, term.Sub(term, eval(w, g-1)).Mul(term, f(n/g)))
		}
		if got, err := newCount(t, q).Sum(t.Context(), n, w); err != nil || got.Cmp(want) != 0 {
			t.Fatalf("shift %d: got %v, %v; want %v", shift, got, err, want)
		}
	}
}

func TestAtEvaluatesQSparingly(t *testing.T) {
	calls := 0 // the race detector would see a second goroutine
	got, err := newCount(t, arith.Func(func(z *big.Int, n uint64) { calls++; triangle.Eval(z, n) })).At(t.Context(), 1e10)
	if err != nil || got.String() != "30396355092886216366" || calls >= 2e5 {
		t.Errorf("got %v, %v after %d calls", got, err, calls)
	}
}

func TestSequenceMayUnwind(t *testing.T) {
	for name, unwind := range map[string]func(){"panic": func() { panic("Q") }, "Goexit": runtime.Goexit} {
		last, done, calls := 0.0, make(chan bool), 0
		ctx := progress.With(t.Context(), func(_ string, fraction float64) { last = fraction })
		c := newCount(t, arith.Func(func(z *big.Int, n uint64) {
			if calls++; calls == 1000 {
				unwind()
			}
			triangle.Eval(z, n)
		}))
		go func() {
			defer func() { done <- recover() == "Q" }()
			_, err := c.At(ctx, 1e10)
			t.Errorf("%s: At returned, with error %v", name, err)
		}()
		if panicked := <-done; panicked != (name == "panic") || last != 1 {
			t.Errorf("%s: panicked = %v, last report %v", name, panicked, last)
		}
		if got, err := c.At(t.Context(), 100); err != nil || got.Int64() != 3044 {
			t.Errorf("after %s: got %v, %v", name, got, err)
		}
	}
}

func TestCancelEndsEvaluation(t *testing.T) {
	for _, useSum := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		c := newCount(t, arith.Func(func(*big.Int, uint64) { calls++; cancel() }))
		var err error
		if useSum {
			_, err = c.Sum(ctx, 1e8, triangle)
		} else {
			_, err = c.At(ctx, 1e8)
		}
		if !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("got %v after %d calls", err, calls)
		}
	}
}

func TestCountRefusesBadInput(t *testing.T) {
	one := big.NewInt(1)
	for _, q := range []arith.Sequence{
		nil, arith.Func(nil), (*arith.QuasiPolynomial)(nil), arith.QuasiPolynomial{Denominator: one},
		arith.QuasiPolynomial{Numerators: triangle.Numerators},
		arith.QuasiPolynomial{Numerators: triangle.Numerators, Denominator: new(big.Int)},
		arith.QuasiPolynomial{Numerators: [][]*big.Int{{nil}}, Denominator: one},
	} {
		if _, err := arith.CoprimeCount(q); err == nil {
			t.Errorf("CoprimeCount(%#v) gave no error", q)
		}
		if _, err := newCount(t, triangle).Sum(t.Context(), 10, q); err == nil {
			t.Errorf("Sum(10, %#v) gave no error", q)
		}
	}
	for _, p := range []uint64{0, 1, 6} {
		if _, err := arith.CoprimeCount(triangle, p); err == nil {
			t.Errorf("skipping %d gave no error", p)
		}
	}
	c := newCount(t, arith.Func(triangle.Eval))
	if _, err := c.At(t.Context(), 1e16+1); err == nil {
		t.Error("At past its limit gave no error")
	}
	if _, err := c.Sum(t.Context(), 1e14+1, triangle); err == nil {
		t.Error("Sum past its limit gave no error")
	}
}
