package prelude

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/arith"
)

// operandBits holds any number of 75,000 digits.
const operandBits = exact.MaxOperandBits

func checkOperands(name string, operands ...Int) {
	for _, x := range operands {
		if exact.BitLen(x) > operandBits {
			task.Failf("%s: a number may have at most 75,000 digits, got %s", name, exact.Brief(x))
		}
	}
}

// Egcd gives g = gcd(a, b), and x and y with a·x + b·y = g.
//
// x and y are the small pair that Euclid's algorithm finds. The results are ints
// when each argument is an int or a constant that fits one, and otherwise Ints.
// a and b may have up to 75,000 digits. The cost is quadratic in their number.
//
//	> g, x, y := egcd(240, 46); fmt.Println(g, x, y)
//	2 -9 47
//
//help:group arithmetic
//prelude:overloads EgcdInt Egcd
func Egcd(a, b Int) (g, x, y Int) {
	checkOperands("egcd", a, b)
	var bigX, bigY big.Int
	g = exact.FromBig(new(big.Int).GCD(&bigX, &bigY, a.Big(), b.Big()))
	return g, exact.FromBig(&bigX), exact.FromBig(&bigY)
}

// EgcdInt is Egcd for ints.
func EgcdInt(a, b int) (g, x, y int) {
	if a == 0 || b == 0 || a == math.MinInt || b == math.MinInt {
		g, x, y := Egcd(exact.FromInt(a), exact.FromInt(b))
		return resultInt("egcd", g), resultInt("egcd", x), resultInt("egcd", y)
	}
	g, next := max(a, -a), max(b, -b)
	x, nextX, y, nextY := a/g, 0, 0, b/next
	for next != 0 {
		q := g / next
		g, next = next, g-q*next
		x, nextX = nextX, x-q*nextX
		y, nextY = nextY, y-q*nextY
	}
	return g, x, y
}

func resultInt(name string, x Int) int {
	small, fits := exact.Int64(x)
	if !fits || int64(int(small)) != small {
		task.Failf("%s: the result %s does not fit in int; pass an Int", name, exact.Brief(x))
	}
	return int(small)
}

// Isqrt is the integer part of the square root of n.
//
// n must not be negative. The result is an int when n is an int or a constant
// that fits one, and otherwise an Int. The cost is that of a few divisions.
//
//	> isqrt(99)
//	9
//	> isqrt(2e40)
//	141421356237309504880
//
//help:group arithmetic
//prelude:overloads IsqrtInt Isqrt
func Isqrt(n Int) Int {
	if exact.Sign(n) < 0 {
		task.Failf("isqrt: n must not be negative, got %s", exact.Brief(n))
	}
	if exact.BitLen(n) < bits.UintSize {
		return exact.FromInt(IsqrtInt(resultInt("isqrt", n)))
	}
	if exact.BitLen(n) <= 1<<10 {
		return exact.FromBig(new(big.Int).Sqrt(n.Big()))
	}
	// The root of the top half gives half the digits, and one of Newton's steps
	// the rest, or 1 too many. Ctrl-C can end Int's operators.
	one, shift := exact.FromInt(1), exact.FromInt(exact.BitLen(n)/4-2)
	root := exact.Lsh(Isqrt(exact.Rsh(exact.Rsh(n, shift), shift)), shift)
	root = exact.Rsh(exact.Add(root, exact.Quo(n, root)), one)
	if exact.Cmp(root, exact.Quo(n, root)) > 0 {
		return exact.Sub(root, one)
	}
	return root
}

// IsqrtInt is Isqrt for an int.
func IsqrtInt(n int) int {
	if n < 0 {
		task.Failf("isqrt: n must not be negative, got %d", n)
	}
	root := uint64(math.Sqrt(float64(n)))
	if root*root > uint64(n) { // n was rounded up to a square
		root--
	}
	return int(root)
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
	if exact.Sign(m) <= 0 {
		task.Failf("powmod: m must be positive, got %s", exact.Brief(m))
	}
	checkOperands("powmod", m)
	modulus, exponent, base := m.Big(), n.Big(), exact.Rem(x, m).Big()
	base.Mod(base, modulus)
	if exponent.Sign() < 0 {
		if base.ModInverse(base, modulus) == nil {
			task.Failf("powmod: %s has no inverse modulo %s", exact.Brief(x), exact.Brief(m))
		}
		exponent.Neg(exponent)
	}
	const briefWork = 1 << 24 // products of words, which take under 100 ms
	if words := len(modulus.Bits()) + 4; exponent.BitLen() <= briefWork/(words*words) {
		return exact.FromBig(base.Exp(base, exponent, modulus))
	}
	power := big.NewInt(1)
	var product, quotient big.Int
	for i := exponent.BitLen() - 1; i >= 0; i-- {
		task.ExitIfStopped()
		quotient.QuoRem(product.Mul(power, power), modulus, power)
		if exponent.Bit(i) == 1 {
			quotient.QuoRem(product.Mul(power, base), modulus, power)
		}
	}
	return exact.FromBig(power.Mod(power, modulus))
}

// PowmodInt is Powmod for ints.
func PowmodInt(x, n, m int) int {
	if n < 0 || m <= 0 {
		return resultInt("powmod", Powmod(exact.FromInt(x), exact.FromInt(n), exact.FromInt(m)))
	}
	if x %= m; x < 0 {
		x += m
	}
	times := func(a, b int) int {
		hi, lo := bits.Mul(uint(a), uint(b))
		_, rest := bits.Div(hi, lo, uint(m))
		return int(rest)
	}
	power := 1 % m
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			power = times(power, x)
		}
		x = times(x, x)
	}
	return power
}

// IsPrime reports whether n is prime.
//
// The answer is certain, and n must be below 2^64; for a larger n there is
// n.Big().ProbablyPrime(20). The cost is at most twelve modular powers.
//
//	> isPrime(1e18 + 3)
//	true
//
//help:group arithmetic
func IsPrime(n Int) bool {
	small, fits := exact.Uint64(n)
	if !fits && exact.Sign(n) > 0 {
		task.Failf("isPrime: n must be below 2^64, got %s; n.Big().ProbablyPrime(20) takes any size", exact.Brief(n))
	}
	return fits && arith.IsPrime(small)
}

// Factor lists the prime factors of n in order, each as often as it divides n.
//
// n must be from 1 to 2^64 − 1. The list is a []int when n is an int or a constant
// that fits one, and otherwise a []Int. The cost is about n^(1/4) steps at worst.
//
//	> factor(360)
//	[2 2 2 3 3 5]
//	> factor(pow(2, 64) - 1)
//	[3 5 17 257 641 65537 6700417]
//
//help:group arithmetic
//prelude:overloads FactorInt Factor
func Factor(n Int) []Int { return primeFactors(n, exact.FromUint64) }

// FactorInt is Factor for an int.
func FactorInt(n int) []int {
	return primeFactors(exact.FromInt(n), func(p uint64) int { return int(p) })
}

func primeFactors[T int | Int](n Int, convert func(uint64) T) []T {
	small, fits := exact.Uint64(n)
	switch {
	case exact.Sign(n) <= 0:
		task.Failf("factor: n must be positive, got %s", exact.Brief(n))
	case !fits:
		task.Failf("factor: n must be below 2^64, got %s", exact.Brief(n))
	}
	primes := arith.Factor(small)
	factors := make([]T, len(primes))
	for i, p := range primes {
		factors[i] = convert(p)
	}
	return factors
}

// Contfrac is the continued fraction of a/b: the quotients of Euclid's algorithm.
//
// b must not be 0. The first term is ⌊a/b⌋, the others are positive, and the last
// of several is at least 2. The list is a []int when each argument is an int or
// a constant that fits one, and otherwise a []Int. a and b may have up to 75,000
// digits. The cost is quadratic in their number.
//
//	> contfrac(34, 12)
//	[2 1 5]
//
//help:group arithmetic
//prelude:overloads ContfracInt Contfrac
func Contfrac(a, b Int) []Int {
	if exact.Sign(b) == 0 {
		task.Failf("contfrac: b must not be 0")
	}
	checkOperands("contfrac", a, b)
	quotients, err := arith.ContinuedFraction(task.Context(), a.Big(), b.Big())
	checkNamed("contfrac", err)
	terms := make([]Int, len(quotients))
	for i, q := range quotients {
		terms[i] = exact.FromBig(q)
	}
	return terms
}

// ContfracInt is Contfrac for ints.
func ContfracInt(a, b int) []int {
	var terms []int
	if a < 0 || b <= 0 {
		for _, q := range Contfrac(exact.FromInt(a), exact.FromInt(b)) {
			terms = append(terms, resultInt("contfrac", q))
		}
		return terms
	}
	for ; b != 0; a, b = b, a%b {
		terms = append(terms, a/b)
	}
	return terms
}

// Mex is the least number from 0 up that is not among the values.
//
// For a slice, write mex(values...). The cost is proportional to their number.
//
//	> mex(0, 1, 3, 1)
//	2
//
//help:group arithmetic
func Mex(values ...int) int {
	seen := make([]bool, len(values)+1)
	for _, v := range values {
		if 0 <= v && v < len(seen) {
			seen[v] = true
		}
	}
	least := 0
	for seen[least] {
		least++
	}
	return least
}
