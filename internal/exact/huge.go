package exact

import (
	"math/big"
	"strings"
)

// math/big cannot be interrupted, so this file cuts its slow operations into
// pieces of a few milliseconds, and looks for Ctrl-C between them.

// pieceBits bounds the operands of one piece. Tests lower it.
var pieceBits = 1 << 18

func isOnePiece(x, y *big.Int) bool {
	return max(x.BitLen(), y.BitLen()) <= pieceBits || min(x.BitLen(), y.BitLen()) <= pieceBits>>7
}

// split returns hi and lo with x = hi·2^k + lo, both with the sign of x.
func split(x *big.Int, k uint) (hi, lo *big.Int) {
	hi = new(big.Int).Abs(x)
	hi.Rsh(hi, k)
	if x.Sign() < 0 {
		hi.Neg(hi)
	}
	lo = new(big.Int).Lsh(hi, k)
	return hi, lo.Sub(x, lo)
}

// join returns hi·2^k + lo in the storage of hi.
func join(hi *big.Int, k uint, lo *big.Int) *big.Int { return hi.Add(hi.Lsh(hi, k), lo) }

// MulBig is z.Mul(x, y) for numbers of any size, which Ctrl-C can end.
func MulBig(z, x, y *big.Int) *big.Int {
	if isOnePiece(x, y) {
		return z.Mul(x, y)
	}
	return z.Set(multiply(x, y))
}

// multiply is Karatsuba's method.
func multiply(x, y *big.Int) *big.Int {
	if isOnePiece(x, y) {
		return new(big.Int).Mul(x, y)
	}
	Poll()
	k := uint(max(x.BitLen(), y.BitLen()) / 2)
	x1, x0 := split(x, k)
	y1, y0 := x1, x0
	if x != y { // math/big squares faster when it sees one operand twice
		y1, y0 = split(y, k)
	}
	hi, lo := multiply(x1, y1), multiply(x0, y0)
	x0.Add(x0, x1)
	if x != y {
		y0.Add(y0, y1)
	}
	mid := multiply(x0, y0)
	mid.Sub(mid, hi).Sub(mid, lo)
	return join(join(hi, k, mid), k, lo)
}

// divide is truncated division, by Burnikel and Ziegler's recursion.
func divide(x, y *big.Int) (q, r *big.Int) {
	quotientBits := x.BitLen() - y.BitLen()
	if quotientBits < 0 || isOnePiece(x, y) {
		return new(big.Int).QuoRem(x, y, new(big.Int))
	}
	Poll()
	if quotientBits > y.BitLen()/2 {
		k := uint(quotientBits / 2)
		hi, lo := split(x, k)
		q1, r1 := divide(hi, y)
		q, r = divide(join(r1, k, lo), y)
		return join(q1, k, q), r
	}
	// The leading bits give the quotient, or one more in magnitude.
	k := uint(y.BitLen() - quotientBits - 8)
	x1, _ := split(x, k)
	y1, _ := split(y, k)
	q, _ = divide(x1, y1)
	r = multiply(q, y)
	if r.Sub(x, r); r.Sign() == -x.Sign() {
		step := big.NewInt(int64(q.Sign()))
		q.Sub(q, step)
		r.Add(r, step.Mul(step, y))
	}
	return q, r
}

// tens holds 10^(pieceDigits·2^i) at index i.
type tens []*big.Int

func pieceDigits() int { return pieceBits / 16 }

// splitFor returns the largest k held with k < digits, and 10^k.
func (t *tens) splitFor(digits int) (k int, power *big.Int) {
	k = pieceDigits()
	if len(*t) == 0 {
		*t = tens{new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(k)), nil)}
	}
	i := 0
	for ; 2*k < digits; i, k = i+1, 2*k {
		if last := (*t)[i]; i+1 == len(*t) {
			*t = append(*t, multiply(last, last))
		}
	}
	return k, (*t)[i]
}

// appendDecimal appends 0 ≤ x < 10^digits, with leading zeros.
func (t *tens) appendDecimal(b []byte, x *big.Int, digits int) []byte {
	if digits <= pieceDigits() {
		text := x.Text(10)
		return append(append(b, strings.Repeat("0", digits-len(text))...), text...)
	}
	k, power := t.splitFor(digits)
	hi, lo := divide(x, power)
	return t.appendDecimal(t.appendDecimal(b, hi, digits-k), lo, k)
}

// magnitudeText writes |x| in base 2, 8, 10 or 16.
func magnitudeText(x Int, base int) string {
	z := x.view()
	if z.Abs(z); base != 10 || z.BitLen() <= pieceBits {
		return z.Text(base)
	}
	text := new(tens).appendDecimal(nil, z, int(float64(z.BitLen())*0.30103)+1)
	return strings.TrimLeft(string(text), "0")
}

// parseDigits reads digits that are valid in base 2, 8, 10 or 16.
func (t *tens) parseDigits(digits string, base int) *big.Int {
	if len(digits) <= pieceDigits() {
		z, _ := new(big.Int).SetString(digits, base)
		return z
	}
	Poll()
	if base != 10 {
		k := len(digits) / 2
		hi, lo := t.parseDigits(digits[:len(digits)-k], base), t.parseDigits(digits[len(digits)-k:], base)
		return join(hi, uint(k*(bitLen64(int64(base))-1)), lo)
	}
	k, power := t.splitFor(len(digits))
	z := multiply(t.parseDigits(digits[:len(digits)-k], base), power)
	return z.Add(z, t.parseDigits(digits[len(digits)-k:], base))
}
