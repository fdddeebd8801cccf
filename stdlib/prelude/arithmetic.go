package prelude

import (
	"go/token"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/ntheory"
)

// Abs is the absolute value of x, which may be an integer, a Rat or a float.
//
// An int, int64, Int, Rat or float64 keeps its type, and any other integer gives an
// Int. It is an error if the type cannot hold the result, as for the least int.
//
//	> abs(-7)
//	7
//
//help:group arithmetic
//prelude:overloads AbsInt AbsInt64 Abs AbsFloat AbsRat
func Abs(x Int) Int { return exact.Abs(x) }

// AbsInt is Abs for an int.
func AbsInt(x int) int {
	if x == math.MinInt {
		return resultInt("abs", Abs(exact.FromInt(x)))
	}
	return max(x, -x)
}

// AbsInt64 is Abs for an int64.
func AbsInt64(x int64) int64 { return int64(AbsInt(int(x))) }

// AbsFloat is Abs for a float64.
func AbsFloat(x float64) float64 { return math.Abs(x) }

// AbsRat is Abs for a Rat.
func AbsRat(x Rat) Rat { return exact.AbsRat(x) }

// Sum adds up a slice of numbers.
//
// The sum of integers is an Int, so it cannot overflow. That of Rats, Mods,
// GameValues or floats has their type. An empty slice gives 0. The cost is one
// addition for each.
//
//	> sum(digits(pow(2, 1000)))
//	1366
//
//help:group arithmetic
//prelude:overloads SumInts Sum SumRats SumMods SumFloats SumGameValues
func Sum(xs []Int) Int { return fold(xs, exact.Add) }

// SumInts is Sum for ints.
func SumInts(xs []int) Int {
	// A block's high and low halves cannot overflow on their own.
	var sum Int
	for block := range slices.Chunk(xs, 1<<20) {
		task.ExitIfStopped()
		var high, low int64
		for _, x := range block {
			high, low = high+int64(x)>>32, low+int64(uint32(x))
		}
		sum = exact.Add(sum, exact.Add(exact.Mul(exact.FromInt64(high), exact.FromInt64(1<<32)), exact.FromInt64(low)))
	}
	return sum
}

// SumRats is Sum for Rats.
func SumRats(xs []Rat) Rat { return fold(xs, operator[Rat](token.ADD)) }

// SumMods is Sum for Mods.
func SumMods(xs []Mod) Mod { return fold(xs, operator[Mod](token.ADD)) }

// SumFloats is Sum for float64s.
func SumFloats(xs []float64) float64 { return fold(xs, func(x, y float64) float64 { return x + y }) }

func fold[T any](xs []T, add func(x, y T) T) (sum T) {
	for _, x := range xs {
		task.ExitIfStopped()
		sum = add(sum, x)
	}
	return sum
}

// Lcm is the least common multiple of its arguments, always as an Int.
//
// It is never negative, and is 0 if any of them is. For a slice, write
// lcm(values...). Each may have up to 75,000 digits, and costs a gcd.
//
//	> lcm(4, 6, 10)
//	60
//
//help:group arithmetic
func Lcm(values ...Int) Int {
	if len(values) == 2 && exact.BitLen(values[0]) < 64 && exact.BitLen(values[1]) < 64 && exact.Sign(values[0]) != 0 {
		return exact.Abs(exact.Mul(exact.Quo(values[0], exact.GCD(values[0], values[1])), values[1]))
	}
	return result("lcm")(ntheory.LCM(task.Context(), converted(values, Int.Big)...))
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

// Iroot is the integer part of the k-th root of n.
//
// n must not be negative, and k must be positive. The result is an int when each
// argument is an int or a constant that fits one, and otherwise an Int. The cost
// is that of a few divisions.
//
//	> iroot(1e18 - 1, 3)
//	999999
//
//help:group arithmetic
//prelude:overloads IrootInt Iroot
func Iroot(n, k Int) Int { return result("iroot")(ntheory.Root(task.Context(), n.Big(), k.Big())) }

// IrootInt is Iroot for ints.
func IrootInt(n, k int) int { return resultInt("iroot", Iroot(exact.FromInt(n), exact.FromInt(k))) }

// Digits lists the digits of n, highest first: in base 10, or as digits(n, base).
//
// n must not be negative, and the base must be at least 2. 0 has the one digit 0.
// The cost is that of a few divisions of the size of n.
//
//	> digits(1729)
//	[1 7 2 9]
//	> digits(255, 16)
//	[15 15]
//
//help:group arithmetic
//prelude:overloads Digits DigitsIn
func Digits(n Int) []int { return DigitsIn(n, 10) }

// DigitsIn is digits(n, base).
func DigitsIn(n Int, base int) []int {
	if small, fits := exact.Int64(n); fits && small >= 0 && base >= 2 {
		var digits [64]int
		i := len(digits) - 1
		for ; small >= int64(base); i, small = i-1, small/int64(base) {
			digits[i] = int(small % int64(base))
		}
		digits[i] = int(small)
		return slices.Clone(digits[i:])
	}
	digits, err := ntheory.Digits(task.Context(), n.Big(), base)
	checkNamed("digits", err)
	return digits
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
	return converted(quotients, exact.FromBig)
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
