package exact

import (
	"math/big"
	"math/bits"
)

// GCD is the greatest common divisor of x and y, which is never negative.
func GCD(x, y Int) Int {
	if x.big == "" {
		x, y = y, x
	}
	switch {
	case y.small == 0:
		return Abs(x)
	case y.big == "":
		return FromUint64(binaryGCD(remainder(x, abs64(y.small)), abs64(y.small)))
	}
	a, b := Abs(x).Big(), Abs(y).Big()
	if a.Cmp(b) < 0 {
		a, b = b, a
	}
	for b.Sign() != 0 && a.BitLen() > max(pieceBits/4, 64) {
		Poll()
		a, b = lehmerStep(a, b)
	}
	return adopt(a.GCD(nil, nil, a, b))
}

// binaryGCD is Stein's algorithm, for b > 0.
func binaryGCD(a, b uint64) uint64 {
	twos := bits.TrailingZeros64(a | b)
	for b >>= bits.TrailingZeros64(b); a != 0; {
		a >>= bits.TrailingZeros64(a)
		a, b = max(a, b)-min(a, b), min(a, b)
	}
	return b << twos
}

// lehmerStep does as many steps of Euclid's algorithm on a ≥ b > 0 as their
// leading bits decide, and at least one. It may reuse their storage.
func lehmerStep(a, b *big.Int) (*big.Int, *big.Int) {
	shift := uint(a.BitLen() - 62)
	u, v := new(big.Int).Rsh(a, shift).Int64(), new(big.Int).Rsh(b, shift).Int64()
	p, q, r, s := int64(1), int64(0), int64(0), int64(1)
	for v+r != 0 && v+s != 0 {
		k := (u + p) / (v + r)
		if k != (u+q)/(v+s) {
			break
		}
		p, q, r, s, u, v = r, s, p-k*r, q-k*s, v, u-k*v
	}
	if q == 0 {
		_, rest := divide(a, b)
		return b, rest
	}
	ra, qb := new(big.Int).Mul(a, big.NewInt(r)), new(big.Int).Mul(b, big.NewInt(q))
	return a.Add(a.Mul(a, big.NewInt(p)), qb), b.Add(b.Mul(b, big.NewInt(s)), ra)
}
