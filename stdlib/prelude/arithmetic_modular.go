package prelude

import (
	"math/bits"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/ntheory"
)

// Mulmod is a·b modulo m, from 0 to m − 1.
//
// m must be positive, and may have up to 75,000 digits. The result is an int when
// each argument is an int or a constant that fits one, and otherwise an Int;
// nothing overflows on the way. The cost is a multiplication and a division.
//
//	> mulmod(1e18, 1e18, 1e18 + 9)
//	81
//
//help:group arithmetic
//prelude:overloads MulmodInt Mulmod
func Mulmod(a, b, m Int) Int {
	if exact.Sign(m) > 0 && exact.BitLen(m) <= exact.MaxOperandBits && exact.Sign(a) >= 0 && exact.Sign(b) >= 0 {
		return exact.MulMod(a, b, m)
	}
	return result("mulmod")(ntheory.MulMod(a.Big(), b.Big(), m.Big()))
}

// MulmodInt is Mulmod for ints.
func MulmodInt(a, b, m int) int {
	if m <= 0 {
		task.Failf("mulmod: m must be positive, got %d", m)
	}
	hi, lo := bits.Mul(uint(max(a, -a)), uint(max(b, -b)))
	if hi >= uint(m) {
		hi %= uint(m)
	}
	_, rest := bits.Div(hi, lo, uint(m))
	if a^b < 0 && rest != 0 {
		return m - int(rest)
	}
	return int(rest)
}

// Powmod is x to the power n modulo m, from 0 to m − 1.
//
// m must be positive. A negative n takes the inverse of x, which must be coprime
// to m. The result is an int when each argument is an int or a constant that fits
// one, and otherwise an Int; nothing overflows on the way. m may have up to
// 75,000 digits. The cost is up to two multiplications for each bit of n.
//
//	> powmod(2, 1e18, 1000000007)
//	719476260
//	> powmod(3, -1, 7)
//	5
//
//help:group arithmetic
//prelude:overloads PowmodInt Powmod
func Powmod(x, n, m Int) Int {
	return result("powmod")(ntheory.PowMod(task.Context(), x.Big(), n.Big(), m.Big()))
}

// PowmodInt is Powmod for ints.
func PowmodInt(x, n, m int) int {
	if n < 0 || m <= 0 {
		return resultInt("powmod", Powmod(exact.FromInt(x), exact.FromInt(n), exact.FromInt(m)))
	}
	power := 1 % m
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			power = MulmodInt(power, x, m)
		}
		x = MulmodInt(x, x, m)
	}
	return power
}

// Invmod is the x from 0 to m − 1 with a·x ≡ 1 modulo m.
//
// m must be positive and coprime to a, and may have up to 75,000 digits. The result
// is an int when each argument is an int or a constant that fits one, and otherwise
// an Int. The cost is that of a gcd.
//
//	> invmod(3, 7)
//	5
//	> invmod(6, 9)
//	error: invmod: a = 6 has no inverse modulo 9: both are multiples of 3
//
//help:group arithmetic
//prelude:overloads InvmodInt Invmod
func Invmod(a, m Int) Int { return result("invmod")(ntheory.InvMod(a.Big(), m.Big())) }

// InvmodInt is Invmod for ints.
func InvmodInt(a, m int) int {
	if m > 0 {
		if g, x, _ := EgcdInt(a%m, m); g == 1 {
			return MulmodInt(x, 1, m)
		}
	}
	return resultInt("invmod", Invmod(exact.FromInt(a), exact.FromInt(m)))
}

// Crt is the least x from 0 up with x ≡ residues[i] modulo moduli[i] for all i, or −1.
//
// This is the Chinese remainder theorem. The moduli must be positive, and need not
// be coprime. Each may have up to 75,000 digits, and costs a gcd. The result is an Int.
//
//	> crt([]int{2, 3, 2}, []int{3, 5, 7})
//	23
//	> crt([]int{1, 2}, []int{4, 6})
//	-1
//
//help:group arithmetic
//prelude:overloads CrtInts Crt
func Crt(residues, moduli []Int) Int {
	return result("crt")(ntheory.CRT(task.Context(), converted(residues, Int.Big), converted(moduli, Int.Big)))
}

// CrtInts is Crt for ints.
func CrtInts(residues, moduli []int) Int {
	x, product := 0, 1
	for i, m := range moduli {
		if over, size := bits.Mul(uint(product), uint(m)); len(residues) != len(moduli) || m <= 0 || over != 0 || size >= 1<<62 {
			break
		}
		g, inverse, _ := EgcdInt(product%m, m)
		if gap := residues[i]%m - x; gap%g == 0 {
			x, product = x+product*MulmodInt(gap/g, inverse, m/g), product*(m/g)
		} else {
			break
		}
		if i == len(moduli)-1 {
			return exact.FromInt(x)
		}
	}
	return Crt(converted(residues, exact.FromInt), converted(moduli, exact.FromInt))
}

// Sqrtmod is the least x from 0 up with x² ≡ a modulo the prime p, or −1.
//
// The other root is p − x. p may have up to 75,000 digits. The result is an int
// when each argument is an int or a constant that fits one, and otherwise an Int.
// The cost is a few modular powers.
//
//	> sqrtmod(-1, 998244353)
//	86583718
//	> sqrtmod(3, 7)
//	-1
//
//help:group arithmetic
//prelude:overloads SqrtmodInt Sqrtmod
func Sqrtmod(a, p Int) Int {
	return result("sqrtmod")(ntheory.SqrtMod(task.Context(), a.Big(), p.Big()))
}

// SqrtmodInt is Sqrtmod for ints.
func SqrtmodInt(a, p int) int {
	return resultInt("sqrtmod", Sqrtmod(exact.FromInt(a), exact.FromInt(p)))
}

// Dlog is the discrete logarithm: the least x from 0 up with g^x ≡ h modulo m, or −1.
//
// m must be positive. It may be composite, and need not be coprime to g. The result
// is an int when each argument is an int or a constant that fits one, and otherwise
// an Int. It factors m, and p − 1 for each of its primes, and then takes about √q
// steps, where q is the largest prime in the order of g. q may be up to 1e20.
//
//	> dlog(5, 123456789, 1000000007)
//	981640996
//	> dlog(2, 3, 7)
//	-1
//
//help:group arithmetic
//prelude:overloads DlogInt Dlog
func Dlog(g, h, m Int) Int {
	return result("dlog")(ntheory.DiscreteLog(task.Context(), g.Big(), h.Big(), m.Big()))
}

// DlogInt is Dlog for ints.
func DlogInt(g, h, m int) int {
	return resultInt("dlog", Dlog(exact.FromInt(g), exact.FromInt(h), exact.FromInt(m)))
}

// Pell gives the least positive x and y with x² − d·y² = 1.
//
// d must be positive and not a square. x may have 2^24 bits, which is enough for
// any d up to 1e12 or so. The cost is a step for each term in the period of the
// continued fraction of √d: about one for each digit of x.
//
//	> x, y := pell(61); fmt.Println(x, y)
//	1766319049 226153980
//
//help:group arithmetic
func Pell(d Int) (x, y Int) {
	bigX, bigY, err := ntheory.Pell(task.Context(), d.Big())
	checkNamed("pell", err)
	return exact.FromBig(bigX), exact.FromBig(bigY)
}
