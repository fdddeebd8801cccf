package exact

import (
	"math/big"
	"math/bits"
	"sync"
)

// Quo is x / y, truncated towards zero.
func Quo(x, y Int) Int {
	switch {
	case y.small == -1: // the least int64 would wrap
		return Neg(x)
	case bothSmall(x, y) || y.small == 0: // dividing by zero raises Go's own panic
		return Int{small: x.small / y.small}
	case y == one:
		return x
	}
	if isShort(x) {
		t := temporaries.Get().(*division)
		defer temporaries.Put(t)
		t.quotient.QuoRem(x.view(), y.view(), &t.rest)
		return FromBig(&t.quotient)
	}
	q, _ := divide(x.view(), y.view())
	return adopt(q)
}

// Rem is x % y, with the sign of x.
func Rem(x, y Int) Int {
	if bothSmall(x, y) || y.small == 0 {
		return Int{small: x.small % y.small}
	}
	if m, fits := oneWord(y); fits {
		return fromDouble(0, remainder(x, m), x.small < 0)
	}
	if isShort(x) {
		return shortMulAddMod(x, one, Int{}, y)
	}
	_, r := divide(x.view(), y.view())
	return adopt(r)
}

// remainder is |x| mod m.
func remainder(x Int, m uint64) (rest uint64) {
	if x.big == "" {
		return abs64(x.small) % m
	}
	words := x.words()
	for i := len(words) - 1; i >= 0; i-- {
		_, rest = bits.Div64(rest, uint64(words[i]), m)
	}
	return rest
}

// MulMod is x * y % m. It allocates nothing where all three fit in int64.
func MulMod(x, y, m Int) Int { return MulAddMod(x, y, Int{}, m) }

// MulAddMod is (x*y + c) % m. It allocates nothing where all four fit in int64.
func MulAddMod(x, y, c, m Int) Int {
	if !bothSmall(x, y) || !bothSmall(c, m) || m.small == 0 {
		return largeMulAddMod(x, y, c, m)
	}
	// The sum is worked out in 128 bits of two's complement.
	hi, lo := bits.Mul64(uint64(x.small), uint64(y.small))
	lo, carry := bits.Add64(lo, uint64(c.small), 0)
	hi += carry + uint64(c.small>>63-x.small>>63&y.small-y.small>>63&x.small)
	negative := int64(hi) < 0
	if negative {
		hi, lo = negateDouble(hi, lo)
	}
	modulus := abs64(m.small)
	if hi >= modulus {
		hi %= modulus
	}
	_, rest := bits.Div64(hi, lo, modulus)
	if negative {
		rest = -rest
	}
	return Int{small: int64(rest)}
}

func largeMulAddMod(x, y, c, m Int) Int {
	if isShort(x) && isShort(y) && isShort(c) && m.small != 0 {
		return shortMulAddMod(x, y, c, m)
	}
	return Rem(Add(Mul(x, y), c), m)
}

// A division is room for the parts of one that are not kept. Allocating them
// would take longer than dividing short numbers does.
type division struct{ dividend, quotient, rest big.Int }

var temporaries = sync.Pool{New: func() any { return new(division) }}

// isShort reports whether products and quotients of x are too quick to need pieces.
func isShort(x Int) bool { return len(x.big) <= pieceBits/64 }

func shortMulAddMod(x, y, c, m Int) Int {
	t := temporaries.Get().(*division)
	defer temporaries.Put(t)
	dividend := x.view()
	if y != one {
		dividend = t.dividend.Mul(dividend, y.view())
	}
	if c.small != 0 {
		dividend = t.dividend.Add(dividend, c.view())
	}
	t.quotient.QuoRem(dividend, m.view(), &t.rest)
	return FromBig(&t.rest)
}
