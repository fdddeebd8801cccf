package prelude

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/exact"
)

func TestPrimesAndSumsRefuseBadInput(t *testing.T) {
	n := exact.FromInt
	mixed := func(p Int, _ int) Mod { return exact.NewMod(p, exact.Add(p, n(1))) }
	for want, call := range map[string]func(){
		"primePi: n must be at most 1e18":             func() { PrimePi(Pow(n(10), n(30))) },
		"nthPrime: k must be positive":                func() { NthPrime(n(0)) },
		"nthPrime: k must be at most 2e16":            func() { NthPrime(n(1e17)) },
		"primeSum: n must not be negative":            func() { PrimeSum(n(-1)) },
		"primeSums: k must be at most 100, got 101":   func() { NewPrimeSums(n(10), n(101)) },
		"At: v must be a quotient 10/i, got -1":       func() { NewPrimeSums(n(10), n(0)).At(n(-1)) },
		"At: this PrimeSums is empty":                 func() { new(PrimeSums).At(n(1)) },
		"sigmaSum: n must be at most 1e18 for k = 1":  func() { SigmaSum(n(2e18), n(1)) },
		"sigmaSum: k must not be negative":            func() { SigmaSum(n(1), n(-1)) },
		"multSum: f is a nil function":                func() { MultSum(n(1), nil) },
		"numbers do not suit, n must be at most 1e15": func() { MultSum(n(1e16), func(Int, int) Int { return n(3) }) },
		"multSum: the values of f have different":     func() { MultSumMod(n(10), mixed) },
		"multTable: the moduli differ":                func() { MultTableMod(n(1e6), mixed) },
		"multTable: a value does not fit in int":      func() { MultTableInt(n(6), func(p, _ int) int { return math.MinInt >> p }) },
	} {
		if got := failureOf(call); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMultSumIsTheSumOfMultTable(t *testing.T) {
	n, modulus := exact.FromInt(70000), exact.FromInt(1000)
	want := SumInts(MultTableInt(n, func(p, e int) int { return 3*e - p }))
	f := func(p Int, e int) Int { return exact.Sub(exact.FromInt(3*e), p) }
	if got, table := MultSum(n, f), Sum(MultTable(n, f)); got != want || table != want {
		t.Errorf("got %v and %v, want %v", got, table, want)
	}
	// Only the last value that multSum asks for has a modulus.
	late := func(p Int, e int) Mod {
		if e == 2 && p == exact.FromInt(263) {
			return exact.NewMod(f(p, e), modulus)
		}
		return plain[Mod](f(p, e))
	}
	if got, table := MultSumMod(n, late), SumMods(MultTableMod(n, late)); got != exact.NewMod(want, modulus) || table != got {
		t.Errorf("got %v and %v, want %v modulo %v", got, table, want, modulus)
	}
	inverse := func(p Int, _ int) Rat { return exact.NewRat(exact.FromInt(1), p) }
	if got := fmt.Sprint(MultTableRat(exact.FromInt(6), inverse)); got != "[0 1 1/2 1/3 1/2 1/5 1/6]" {
		t.Error(got)
	}
}
