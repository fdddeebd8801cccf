package prelude

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/ntheory"
)

// failureOf returns the message with which call fails, or nothing.
func failureOf(call func()) (message string) {
	defer func() {
		if r := recover(); r != nil {
			message = r.(*task.Failure).Error()
		}
	}()
	call()
	return ""
}

func TestCountingAndArithmeticRefuseBadInput(t *testing.T) {
	n := exact.FromInt
	same := func(x Int) Int { return x }
	huge := Pow(n(10), n(75001))
	for want, call := range map[string]func(){
		"mertens: n must not be negative, got -1":     func() { Mertens(n(-1)) },
		"totientSum: n must be at most 1e21":          func() { TotientSum(huge) },
		"squarefree: n must be at most 1e19":          func() { Squarefree(huge) },
		"primes: n must be at most 1e11":              func() { Primes(n(1e12)) },
		"mobiusTable: n must not be negative":         func() { MobiusTable(n(-1)) },
		"totientTable: n must be at most 1e10":        func() { TotientTable(n(math.MaxInt)) },
		"floorSum: n must not be negative":            func() { FloorSum(n(-1), n(1), n(1), n(1)) },
		"floorSum: m must be positive":                func() { FloorSum(n(1), n(0), n(1), n(1)) },
		"floorSum: a number may have at most":         func() { FloorSum(n(1), n(1), huge, n(1)) },
		"coprimeCount: Q must be a func(Int) Int":     func() { CoprimeCount(nil) },
		"coprimeCount: Q is a nil function":           func() { CoprimeCount((func(Int) Int)(nil)) },
		"a func(int) int could overflow":              func() { CoprimeCount(func(int) int { return 0 }) },
		"got func(Int) int":                           func() { CoprimeCount(func(Int) int { return 0 }) },
		"coprimeCount: only primes can be skipped":    func() { CoprimeCount(same, 4) },
		"only primes can be skipped, got -2":          func() { CoprimeCount(same, -2) },
		"At: n must be at most 1e16":                  func() { CoprimeCount(same).At(huge) },
		"At: this Count is empty":                     func() { new(Count).At(n(1)) },
		"Sum: this Count is empty":                    func() { (*Count)(nil).Sum(n(1), same) },
		"Sum: n must be at most 1e14":                 func() { CoprimeCount(same).Sum(n(1e15), same) },
		"Sum: W must be a func(Int) Int or a Formula": func() { CoprimeCount(same).Sum(n(1), 3) },
		"egcd: the result 9223372036854775808":        func() { EgcdInt(math.MinInt, 0) },
		"isqrt: n must not be negative":               func() { IsqrtInt(-1) },
		"pow: n must not be negative":                 func() { Pow(n(2), n(-1)) },
		"powmod: m must be positive, got 0":           func() { PowmodInt(2, 2, 0) },
		"powmod: 2 has no inverse modulo 4":           func() { PowmodInt(2, -1, 4) },
		"isPrime: n may have at most 75,000 digits":   func() { IsPrime(huge) },
		"factor: n must be positive, got 0":           func() { FactorInt(0) },
		"factor: n may have at most 75,000 digits":    func() { Factor(huge) },
		"abs: the result 9223372036854775808":         func() { AbsInt(math.MinInt) },
		"nextPrime: the result 9223372036854775837":   func() { NextPrimeInt(math.MaxInt) },
		"digits: base must be at least 2, got 1":      func() { DigitsIn(n(5), 1) },
		"crt: moduli[1] must be positive, got 0":      func() { CrtInts([]int{1, 1}, []int{2, 0}) },
		"contfrac: b must not be 0":                   func() { ContfracInt(1, 0) },
		"contfrac: the result 9223372036854775808":    func() { ContfracInt(math.MinInt, -1) },
	} {
		if got := failureOf(call); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCoprimeCountTakesFormulasAndNamedFuncs(t *testing.T) {
	type counter func(Int) Int
	eighth := func(n Int) Int { return exact.Quo(exact.Mul(n, n), exact.FromInt(8)) }
	formula := Guess(Seq(0, 40, func(n int) int { return n * n / 8 }))
	n := exact.FromInt(1e8)
	want := CoprimeCount(eighth, 2).Sum(n, eighth)
	for _, q := range []any{eighth, counter(eighth), formula} {
		c := CoprimeCount(q, 2)
		if got := c.At(n); got != exact.Rsh(H(n), exact.FromInt(1)) {
			t.Errorf("%T: At = %v", q, got)
		}
		if got := c.Sum(n, q); got != want {
			t.Errorf("%T: Sum = %v, want %v", q, got, want)
		}
	}
}

var edgeInts = []int{0, 1, -1, 2, 3, -6, 7, 12, 1 << 31, 1<<53 + 1, 3037000499 * 3037000499, 3037000499*3037000499 - 1,
	math.MaxInt, math.MaxInt - 1, math.MinInt, math.MinInt + 1}

// The int form of a name must give what its Int form does, unless that does not fit.
func TestIntFormsAgree(t *testing.T) {
	values, random := slices.Clone(edgeInts), rand.New(rand.NewPCG(1, 1))
	for range 14 {
		values = append(values, int(random.Uint64())>>random.IntN(60))
	}
	n := exact.FromInt
	agree := func(name string, a, b int, small func() []int, large func() []Int) {
		var got []int
		var want []Int
		gotFailure, wantFailure := failureOf(func() { got = small() }), failureOf(func() { want = large() })
		if slices.ContainsFunc(want, func(x Int) bool { _, fits := exact.Int64(x); return !fits }) && gotFailure != "" {
			return
		}
		if gotFailure != wantFailure || !slices.EqualFunc(got, want, func(x int, y Int) bool { return n(x) == y }) {
			t.Errorf("%s(%d, %d): got %v %s, want %v %s", name, a, b, got, gotFailure, want, wantFailure)
		}
	}
	for _, a := range values {
		agree("factor", a, 0, func() []int { return FactorInt(a) }, func() []Int { return Factor(n(a)) })
		agree("divisors", a, 0, func() []int { return DivisorsInt(a) }, func() []Int { return Divisors(n(a)) })
		agree("totient", a, 0, func() []int { return []int{TotientInt(a)} }, func() []Int { return []Int{Totient(n(a))} })
		for _, b := range values {
			agree("invmod", a, b, func() []int { return []int{InvmodInt(a, b)} }, func() []Int { return []Int{Invmod(n(a), n(b))} })
			if a >= 0 && b >= 2 {
				if want, _ := ntheory.Digits(t.Context(), n(a).Big(), b); !slices.Equal(DigitsIn(n(a), b), want) {
					t.Errorf("digits(%d, %d) is not %v", a, b, want)
				}
			}
			if xs := []int{a, b, a}; SumInts(xs) != Sum(converted(xs, n)) || Lcm(n(a), n(b)) != Lcm(n(a), n(b), n(1)) {
				t.Errorf("the sum or lcm of %d and %d", a, b)
			}
			agree("egcd", a, b,
				func() []int { g, x, y := EgcdInt(a, b); return []int{g, x, y} },
				func() []Int { g, x, y := Egcd(n(a), n(b)); return []Int{g, x, y} })
			agree("contfrac", a, b, func() []int { return ContfracInt(a, b) }, func() []Int { return Contfrac(n(a), n(b)) })
			for _, m := range values {
				agree("mulmod", a, b, func() []int { return []int{MulmodInt(a, b, m)} }, func() []Int { return []Int{Mulmod(n(a), n(b), n(m))} })
				if residues, moduli := []int{a, b}, []int{12, m}; m > 0 && CrtInts(residues, moduli) != Crt(converted(residues, n), converted(moduli, n)) {
					t.Errorf("crt(%v, %v)", residues, moduli)
				}
				agree("powmod", a, b, func() []int { return []int{PowmodInt(a, b, m)} }, func() []Int { return []Int{Powmod(n(a), n(b), n(m))} })
			}
		}
	}
}

func TestIsqrtAroundSquares(t *testing.T) {
	one, random := exact.FromInt(1), rand.New(rand.NewPCG(2, 2))
	for bits := 1; bits < 3000; bits += 1 + bits/40 {
		top := exact.Lsh(one, exact.FromInt(bits))
		for _, root := range []Int{top, exact.Sub(top, one), exact.Add(one, exact.Rem(Pow(exact.FromUint64(random.Uint64()), exact.FromInt(50)), top))} {
			square := exact.Mul(root, root)
			last := exact.Add(square, exact.Add(root, root))
			if Isqrt(square) != root || Isqrt(last) != root || Isqrt(exact.Sub(square, one)) != exact.Sub(root, one) {
				t.Fatalf("isqrt is wrong near the square of %v", root)
			}
		}
	}
}

func TestPowmodWithLongExponent(t *testing.T) {
	x, n, m := exact.FromInt(-3), Pow(exact.FromInt(7), exact.FromInt(1500)), Pow(exact.FromInt(11), exact.FromInt(1300))
	want := new(big.Int).Exp(exact.Add(m, x).Big(), n.Big(), m.Big())
	if got := Powmod(x, n, m); got != exact.FromBig(want) {
		t.Errorf("got %s", exact.Brief(got))
	}
}

func TestMex(t *testing.T) {
	for want, values := range [][]int{nil, {0, 0, -1, math.MaxInt}, {1, 0}, {2, 0, 4, 1}} {
		if got := Mex(values...); got != want {
			t.Errorf("mex(%v) = %d, want %d", values, got, want)
		}
	}
}

func TestStoppedFactorTellsWhatItFound(t *testing.T) {
	got := factorsSoFar(big.NewInt(12*35), []*big.Int{big.NewInt(2), big.NewInt(2), big.NewInt(3)})
	if want := "factor: found so far: 2^2 · 3\nstill to factor: 35"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
