package exact

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/internal/run/task"
)

func bothSmall(x, y Int) bool { return len(x.big)|len(y.big) == 0 }

func abs64(v int64) uint64 { return uint64(max(v, -v)) }

func bitLen64(v int64) int { return bits.Len64(abs64(v)) }

func viaBig(op func(z, x, y *big.Int) *big.Int, x, y Int) Int {
	z := x.Big()
	return FromBig(op(z, z, y.Big()))
}

// Add is x + y.
func Add(x, y Int) Int {
	if sum := x.small + y.small; bothSmall(x, y) && (sum^x.small)&(sum^y.small) >= 0 {
		return FromInt64(sum)
	}
	return viaBig((*big.Int).Add, x, y)
}

// Sub is x - y.
func Sub(x, y Int) Int {
	if diff := x.small - y.small; bothSmall(x, y) && (x.small^y.small)&(x.small^diff) >= 0 {
		return FromInt64(diff)
	}
	return viaBig((*big.Int).Sub, x, y)
}

// Mul is x * y.
func Mul(x, y Int) Int {
	if bothSmall(x, y) {
		if hi, lo := bits.Mul64(abs64(x.small), abs64(y.small)); hi == 0 && lo <= math.MaxInt64 {
			return Int{small: x.small * y.small}
		}
	}
	checkSize(int64(BitLen(x) + BitLen(y) - 1))
	a := x.Big()
	if x == y {
		return FromBig(multiply(a, a))
	}
	return FromBig(multiply(a, y.Big()))
}

// Quo is x / y, truncated towards zero.
func Quo(x, y Int) Int {
	if bothSmall(x, y) || y.small == 0 { // dividing by zero raises Go's own panic
		return Int{small: x.small / y.small}
	}
	q, _ := divide(x.Big(), y.Big())
	return pack(q)
}

// Rem is x % y, with the sign of x.
func Rem(x, y Int) Int {
	if bothSmall(x, y) || y.small == 0 {
		return Int{small: x.small % y.small}
	}
	_, r := divide(x.Big(), y.Big())
	return pack(r)
}

// And is x & y, in two's complement.
func And(x, y Int) Int {
	if bothSmall(x, y) {
		return FromInt64(x.small & y.small)
	}
	return viaBig((*big.Int).And, x, y)
}

// Or is x | y, in two's complement.
func Or(x, y Int) Int {
	if bothSmall(x, y) {
		return FromInt64(x.small | y.small)
	}
	return viaBig((*big.Int).Or, x, y)
}

// Xor is x ^ y, in two's complement.
func Xor(x, y Int) Int {
	if bothSmall(x, y) {
		return FromInt64(x.small ^ y.small)
	}
	return viaBig((*big.Int).Xor, x, y)
}

// AndNot is x &^ y, in two's complement.
func AndNot(x, y Int) Int {
	if bothSmall(x, y) {
		return FromInt64(x.small &^ y.small)
	}
	return viaBig((*big.Int).AndNot, x, y)
}

// Lsh is x << y.
func Lsh(x, y Int) Int {
	if y.small < 0 || x.small == 0 { // a negative count raises Go's own panic
		return Int{small: x.small << y.small}
	}
	checkSize(y.small)
	size := int64(BitLen(x)) + y.small
	if size < 64 {
		return Int{small: x.small << y.small}
	}
	checkSize(size)
	z := x.Big()
	return pack(z.Lsh(z, uint(y.small)))
}

// Rsh is x >> y, which rounds down.
func Rsh(x, y Int) Int {
	if x.big == "" || y.small < 0 || y.small > MaxBits {
		return Int{small: x.small >> y.small}
	}
	z := x.Big()
	return pack(z.Rsh(z, uint(y.small)))
}

// Neg is -x.
func Neg(x Int) Int { return Sub(Int{}, x) }

// Not is ^x.
func Not(x Int) Int { return Sub(Int{small: -1}, x) }

// Abs is the magnitude of x.
func Abs(x Int) Int {
	if x.small < 0 {
		return Neg(x)
	}
	return x
}

// Pow is x to the power n, which must not be negative; Pow(0, 0) is 1.
func Pow(x, n Int) Int {
	one := Int{small: 1}
	switch {
	case n.small < 0:
		task.Failf("the exponent must not be negative, got %s", Brief(n))
	case n.small == 0:
		return one
	case BitLen(x) <= 1 && And(n, one) == one:
		return x
	case BitLen(x) <= 1:
		return Abs(x)
	}
	dropped := max(0, BitLen(x)-64)
	log2 := float64(dropped) + math.Log2(ToFloat64(Rsh(Abs(x), FromInt64(int64(dropped)))))
	if log2*float64(n.small) > MaxBits+1 {
		task.Check(errTooLarge)
	}
	power := x
	for bit := BitLen(n) - 2; bit >= 0; bit-- {
		power = Mul(power, power)
		if n.small>>bit&1 == 1 {
			power = Mul(power, x)
		}
	}
	return power
}
