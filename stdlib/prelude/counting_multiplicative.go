package prelude

import (
	"context"
	"errors"
	"go/token"
	"math/big"
	"math/bits"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/arith"
)

// MultSum is the sum from 1 to n of the multiplicative function with the value f(p, e) at p^e.
//
// f returns an Int, or a Mod for a sum modulo its modulus. For primes above 10,000,
// f(p, 1) must be a polynomial in p of degree up to 64; or one of degree up to 8 on
// each residue class of a modulus up to 120, with at most 256 coefficients in all. f
// is free at the smaller primes and at higher powers. It is only asked for p^e ≤ n.
//
// The polynomial is inferred. It is checked at every prime up to √n or 65,536,
// whichever is more, and at 1,000 others spread up to n; the rest are assumed. Any
// failure is an error that names the prime. Up to n = 65,536 every value is used,
// so any f will do.
//
// Powerful numbers are used if f(p, 1) is 0, or the sum of one or two of −1 and
// χ(p)·p^k for a real character χ, as it is for d, σ, φ and μ. Then the time grows
// as √n, or n^(2/3) with a −1, and n may be up to 1e16. Otherwise it grows as
// n^(2/3) and with the number of coefficients, the memory grows as √n, and n may be
// up to 1e15. f is called on one thread, and the rest is shared among all.
//
//	> multSum(1e10, func(p Int, e int) Int { return Int(2*e + 1) })
//	1874789312770
//	> multSum(1e9, func(p Int, e int) Int { return p % 1000 })
//	error: multSum: f(p, 1) must be a polynomial in p, on each residue class of a modulus up to 120, for every prime above 10000; the best fit fails at p = 37003
//
//help:group factors
//prelude:overloads MultSum MultSumMod
func MultSum(n Int, f func(p Int, e int) Int) Int {
	size := sizeArgument("multSum", n, arith.MaxMultSumN)
	checkFunc("multSum", f == nil)
	return result("multSum")(arith.MultSum(task.Context(), size, func(z *big.Int, p uint64, e int) { setBig(z, f(exact.FromUint64(p), e)) }, nil))
}

// MultSumMod is MultSum for Mods.
func MultSumMod(n Int, f func(p Int, e int) Mod) Mod {
	size := sizeArgument("multSum", n, arith.MaxMultSumN)
	checkFunc("multSum", f == nil)
	// A Mod may have no modulus yet. So the sum is exact until a value has one, and then starts again.
	exactly, restart := context.WithCancel(task.Context())
	defer restart()
	var modulus Int
	at := func(z *big.Int, p uint64, e int) {
		value := f(exact.FromUint64(p), e)
		if m := value.Modulus(); exact.Sign(modulus) == 0 && m != modulus {
			modulus = m
			restart()
		} else if exact.Sign(m) != 0 && m != modulus {
			task.Failf("multSum: the values of f have different moduli: %s and %s", exact.Brief(modulus), exact.Brief(m))
		}
		setBig(z, exact.Residue(value))
	}
	sum, err := arith.MultSum(exactly, size, at, nil)
	if exact.Sign(modulus) == 0 {
		return plain[Mod](result("multSum")(sum, err))
	}
	return exact.NewMod(result("multSum")(arith.MultSum(task.Context(), size, at, modulus.Big())), modulus)
}

func checkFunc(name string, isNil bool) {
	if isNil {
		task.Failf("%s: f is a nil function", name)
	}
}

// SigmaSum is the sum of sigma(i, k) over i from 1 to n, so k = 0 counts divisors.
//
// For k = 0, n may be from 0 to 1e24, and the time grows as n^(1/3). For k from 1 to
// 100, n may be up to 1e18, and the time grows as √n, and with the square of k.
// The work is shared among all threads.
//
//	> sigmaSum(1e15, 0)
//	34693207724724246
//	> sigmaSum(1e9, 1)
//	822467034112360628
//
//help:group factors
func SigmaSum(n, k Int) Int {
	if exact.Sign(n) < 0 {
		task.Failf("sigmaSum: n must not be negative, got %s", exact.Brief(n))
	}
	return result("sigmaSum")(arith.SigmaSum(task.Context(), n.Big(), int(boundedArgument("sigmaSum", "k", k, arith.MaxPower))))
}

// MultTable lists, at each index from 0 to n, the multiplicative function with the value f(p, e) at p^e.
//
// f may return an int, an Int, a Mod or a Rat, and the list has that type; an int
// that would overflow is an error. Index 0 holds 0. n may be from 0 to 1e10, as far
// as memory allows. f is called once for each prime power, and the products are
// shared among all threads.
//
//	> multTable(10, func(p Int, e int) Int { return Int(e + 1) })
//	[0 1 2 2 3 2 4 2 4 3 4]
//
//help:group factors
//prelude:overloads MultTable MultTableInt MultTableMod MultTableRat
func MultTable(n Int, f func(p Int, e int) Int) []Int { return exactTable(n, f, exact.FromInt(1)) }

// MultTableMod is MultTable for Mods.
func MultTableMod(n Int, f func(p Int, e int) Mod) []Mod {
	return exactTable(n, f, plain[Mod](exact.FromInt(1)))
}

// MultTableRat is MultTable for Rats.
func MultTableRat(n Int, f func(p Int, e int) Rat) []Rat {
	return exactTable(n, f, plain[Rat](exact.FromInt(1)))
}

// MultTableInt is MultTable for ints.
func MultTableInt(n Int, f func(p, e int) int) []int {
	checkFunc("multTable", f == nil)
	return multTable(n, 1, func(p uint64, e int) int { return f(int(p), e) }, func(x, y int) (int, error) {
		if hi, _ := bits.Mul(uint(x), uint(y)); int(hi)-x>>63&y-y>>63&x != x*y>>63 {
			return 0, errors.New("a value does not fit in int; let f return an Int")
		}
		return x * y, nil
	})
}

func exactTable[T any](n Int, f func(p Int, e int) T, one T) []T {
	checkFunc("multTable", f == nil)
	times := operator[T](token.MUL)
	return multTable(n, one, func(p uint64, e int) T { return f(exact.FromUint64(p), e) }, func(x, y T) (_ T, err error) {
		// An operator fails by a panic, which on another thread would end the process.
		defer func() {
			if failure := recover(); failure != nil {
				err = failure.(error)
			}
		}()
		return times(x, y), nil
	})
}

func multTable[T any](n Int, one T, at func(p uint64, e int) T, times func(x, y T) (T, error)) []T {
	size := sizeArgument("multTable", n, arith.MaxTableN)
	task.Reserve(int64(size)+1, int64(unsafe.Sizeof(one)))
	table := make([]T, size+1)
	if size > 0 {
		table[1] = one
	}
	checkNamed("multTable", arith.MultTable(task.Context(), table, at, times))
	return table
}
