package exact

import (
	"math/big"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// GCD is the greatest common divisor of x and y, which is never negative.
func GCD(x, y Int) Int {
	if bothSmall(x, y) {
		a, b := abs64(x.small), abs64(y.small)
		for b != 0 {
			a, b = b, a%b
		}
		return Int{small: int64(a)}
	}
	a, b := Abs(x).Big(), Abs(y).Big()
	if a.Cmp(b) < 0 {
		a, b = b, a
	}
	for b.Sign() != 0 && a.BitLen() > max(pieceBits/4, 64) {
		task.ExitIfStopped()
		a, b = lehmerStep(a, b)
	}
	return pack(a.GCD(nil, nil, a, b))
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
		_, remainder := divide(a, b)
		return b, remainder
	}
	ra, qb := new(big.Int).Mul(a, big.NewInt(r)), new(big.Int).Mul(b, big.NewInt(q))
	return a.Add(a.Mul(a, big.NewInt(p)), qb), b.Add(b.Mul(b, big.NewInt(s)), ra)
}
