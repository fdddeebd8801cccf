package prelude

import (
	"math/big"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// Int is an exact integer of any size that works like a built-in one.
//
// It has all of Go's integer operators, with truncating division, and any Go
// integer mixes with it. It is a value: == and map keys compare by number.
// A conversion that does not fit, as int64(x), is an error. Int(z) converts
// a *big.Int, and x.Big() converts back.
//
// The limit is 2^24 bits, about five million digits. Numbers that fit in an
// int64 need no allocation, nor does a*b % m on such numbers.
//
//	> x := Int(1); x <<= 100; x + 1
//	1267650600228229401496703205377
//
//help:group arithmetic
type Int = exact.Int

// Rat is an exact fraction that works like a built-in number.
//
// It has + - * / and the comparisons, and mixes with any integer and with
// constants such as 0.25. It is a value, always in lowest terms: == and map keys
// compare by number. Rat(x) converts an integer, a float or a *big.Rat exactly,
// Int(r) truncates, and float64(r) rounds. As in Go, 1/2 alone is 0.
//
// Numerator and denominator are Ints. Each operation costs a gcd or two.
//
//	> Rat(1, 2) + Rat(1, 3)
//	5/6
//	> r := Rat(0); for k := 1; k <= 10; k++ { r += Rat(1, k) }; fmt.Println(r, float64(r))
//	7381/2520 2.9289682539682538
//
//help:group arithmetic
//prelude:overloads RatOf RatOfBig
type Rat = exact.Rat

// RatOf is Rat(num, den).
func RatOf(num, den Int) Rat { return exact.NewRat(num, den) }

// RatOfBig is Rat(z).
func RatOfBig(z *big.Rat) Rat { return exact.RatFromBig(z) }

// Mod is an integer modulo m that works like a built-in number.
//
// It has + - * / and ==, mixes with any integer, and prints as its residue, which
// Int(x) gives. Dividing multiplies by an inverse. Two different moduli, or a
// divisor with no inverse, are errors.
//
// The zero Mod, and an integer assigned to a Mod, take the modulus of the first
// Mod that they meet, and until then are exact integers. So a new []Mod is a
// table of zeros. As a map's key, an integer takes the modulus of the other keys.
//
// A modulus below 2^64 needs no allocation; one may have up to 75,000 digits.
//
//	> x := Mod(3, 1e9+7); x*x/7 + 1
//	285714290
//	> dp := make([]Mod, 101); dp[1] = Mod(1, 1e9+7)
//	> for n := 2; n <= 100; n++ { dp[n] = dp[n-1] + dp[n-2] }; dp[100]
//	687995182
//	> Mod(1, 10) / 4
//	error: 4 has no inverse modulo 10
//
//help:group arithmetic
//prelude:overloads ModOf ModOfRat
type Mod = exact.Mod

// ModOf is Mod(x, m).
func ModOf(x, m Int) Mod { return exact.NewMod(x, m) }

// ModOfRat is Mod(r, m).
func ModOfRat(r Rat, m Int) Mod {
	return exact.QuoMod(exact.NewMod(r.Num(), m), exact.NewMod(r.Den(), m))
}

// Pow is x to the power n: a Rat or a Mod if x is one, and otherwise an Int.
//
// n may be negative only for a Rat or a Mod, and pow(0, 0) is 1. An Int may have
// 2^24 bits, about five million digits, and costs a few multiplications of its
// size. A Mod costs up to two multiplications for each bit of n.
//
//	> pow(2, 100)
//	1267650600228229401496703205376
//	> fmt.Println(pow(Rat(2, 3), -2), pow(Mod(2, 1e9+7), 1e18))
//	9/4 719476260
//
//help:group arithmetic
//prelude:overloads Pow PowRat PowMod
func Pow(x, n Int) Int {
	if exact.Sign(n) < 0 {
		task.Failf("pow: n must not be negative, got %s; a Rat or a Mod has negative powers", exact.Brief(n))
	}
	return exact.Pow(x, n)
}

// PowRat is Pow for a Rat.
func PowRat(x Rat, n Int) Rat { return exact.PowRat(x, n) }

// PowMod is Pow for a Mod.
func PowMod(x Mod, n Int) Mod { return exact.PowMod(x, n) }
