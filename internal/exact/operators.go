package exact

import (
	"math"
	"math/big"
	"math/bits"
)

func bothSmall(x, y Int) bool { return len(x.big)|len(y.big) == 0 }

func abs64(v int64) uint64 { return uint64(max(v, -v)) }

func bitLen64(v int64) int { return bits.Len64(abs64(v)) }

func viaBig(op func(z, x, y *big.Int) *big.Int, x, y Int) Int {
	return adopt(op(new(big.Int), x.view(), y.view()))
}

var one = Int{small: 1}

// Add is x + y.
func Add(x, y Int) Int {
	if sum := x.small + y.small; bothSmall(x, y) && (sum^x.small)&(sum^y.small) >= 0 {
		return Int{small: sum}
	} else if sum, ok := addDoubles(x, y); ok {
		return sum
	}
	return adopt(room(max(wordCount(x), wordCount(y))+1).Add(x.view(), y.view()))
}

// Sub is x - y.
func Sub(x, y Int) Int {
	if diff := x.small - y.small; bothSmall(x, y) && (x.small^y.small)&(x.small^diff) >= 0 {
		return Int{small: diff}
	}
	return Add(x, Neg(y))
}

// Mul is x * y.
func Mul(x, y Int) Int {
	if bothSmall(x, y) {
		hi, lo := bits.Mul64(abs64(x.small), abs64(y.small))
		return fromDouble(hi, lo, x.small^y.small < 0)
	}
	return mulLarge(x, y)
}

func mulLarge(x, y Int) Int {
	switch one { // common in the arithmetic of Rats
	case x:
		return y
	case y:
		return x
	}
	if x.big == "" {
		x, y = y, x
	}
	if y.big == "" && wordCount(x) <= fewWords {
		return mulByWord(x, y.small)
	}
	checkSize(int64(BitLen(x) + BitLen(y) - 1))
	a, b := x.view(), y.view()
	if x == y { // squaring is faster
		b = a
	}
	if isOnePiece(a, b) {
		return adopt(room(wordCount(x)+wordCount(y)).Mul(a, b))
	}
	return adopt(multiply(a, b))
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
	return adopt(room(int(size/64)+2).Lsh(x.view(), uint(y.small)))
}

// Rsh is x >> y, which rounds down.
func Rsh(x, y Int) Int {
	if x.big == "" || y.small < 0 || y.small > MaxBits {
		return Int{small: x.small >> y.small}
	}
	return adopt(new(big.Int).Rsh(x.view(), uint(y.small)))
}

// Neg is -x.
func Neg(x Int) Int {
	if x.big == "" {
		return fromDouble(0, abs64(x.small), x.small > 0)
	}
	return fromWords(x.words(), x.small > 0)
}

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
	switch {
	case n.small < 0:
		failf("the exponent must not be negative, got %s", Brief(n))
	case n.small == 0:
		return one
	case BitLen(x) <= 1 && And(n, one) == one:
		return x
	case BitLen(x) <= 1:
		return Abs(x)
	}
	if float64(BitLen(x))*float64(n.small) > MaxBits { // the logarithm costs more than a small power
		dropped := max(0, BitLen(x)-64)
		log2 := float64(dropped) + math.Log2(ToFloat64(Rsh(Abs(x), FromInt64(int64(dropped)))))
		if log2*float64(n.small) > MaxBits+1 {
			Fail(errTooLarge)
		}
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
