package factor

import (
	"context"
	"math/big"

	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// provedBelow is the least composite that passes the Miller–Rabin test to the
// first thirteen prime bases (Sorenson and Webster, 2017).
var provedBelow, _ = new(big.Int).SetString("3317044064679887385961981", 10)

// IsPrime reports whether n is prime. False is always proved, and true is proved
// below 3.3e24. Above that it is the Baillie–PSW test: a strong test to base 2,
// and a Lucas test. That is big.Int's ProbablyPrime(0), which nothing can stop.
func IsPrime(ctx context.Context, n *big.Int) (bool, error) {
	if n.Sign() < 0 || n.IsUint64() {
		return n.Sign() > 0 && IsPrimeWord(n.Uint64()), nil
	}
	const primorial = 2 * 3 * 5 * 7 * 11 * 13 * 17 * 19 * 23 * 29 * 31 * 37 * 41 * 43 * 47
	if wide.GCD(wide.Rem(n, primorial), primorial) != 1 {
		return false, nil
	}
	m := work.NewMeter(ctx, "isPrime", 3*float64(n.BitLen())*ProductCost(n))
	defer m.Close()
	prime := isStrongProbablePrime(m, n, 2)
	if n.Cmp(provedBelow) >= 0 {
		prime = prime && isLucasProbablePrime(m, n)
	} else {
		for _, base := range append(smallPrimes[1:], 41) {
			prime = prime && isStrongProbablePrime(m, n, base)
		}
	}
	if err := m.Err(); err != nil {
		return false, err
	}
	return prime, nil
}

// ProductCost estimates the cycles of one product modulo n in math/big.
func ProductCost(n *big.Int) float64 {
	words := float64(len(n.Bits()) + 6)
	return 4 * words * words
}

// PowMod is x^e modulo n, for 0 ≤ x < n and e ≥ 0. It means nothing once the meter has stopped.
func PowMod(m *work.Meter, x, e, n *big.Int) *big.Int {
	const uninterrupted = 1e8 // cycles
	cost := ProductCost(n)
	if all := cost * float64(e.BitLen()); all < uninterrupted {
		m.Add(all)
		return new(big.Int).Exp(x, e, n)
	}
	power := new(big.Int).Mod(one, n)
	var product, quotient big.Int
	for i := e.BitLen() - 1; i >= 0 && m.Add(cost); i-- {
		quotient.QuoRem(product.Mul(power, power), n, power)
		if e.Bit(i) == 1 {
			quotient.QuoRem(product.Mul(power, x), n, power)
		}
	}
	return power
}

func isStrongProbablePrime(m *work.Meter, n *big.Int, base uint64) bool {
	minusOne := new(big.Int).Sub(n, one)
	twos := minusOne.TrailingZeroBits()
	x := PowMod(m, new(big.Int).SetUint64(base), new(big.Int).Rsh(minusOne, twos), n)
	if x.Cmp(one) == 0 {
		return true
	}
	for ; twos > 1 && x.Cmp(minusOne) != 0 && m.Add(ProductCost(n)); twos-- {
		x.Mul(x, x).Mod(x, n)
	}
	return x.Cmp(minusOne) == 0
}

// isLucasProbablePrime is Grantham's extra strong test, with Baillie's choice of P.
func isLucasProbablePrime(m *work.Meter, n *big.Int) bool {
	if root := new(big.Int).Sqrt(n); root.Mul(root, root).Cmp(n) == 0 {
		return false // no P would do
	}
	p := int64(3)
	for ; ; p++ {
		symbol := big.Jacobi(big.NewInt(p*p-4), n)
		if symbol == 0 { // p + 2 divides n
			return n.Cmp(big.NewInt(p+2)) == 0
		}
		if symbol == -1 {
			break
		}
	}
	odd, two := new(big.Int).Add(n, one), big.NewInt(2)
	twos := odd.TrailingZeroBits()
	v, next := Lucas(m, big.NewInt(p), odd.Rsh(odd, twos), n)
	if v.Cmp(two) == 0 || new(big.Int).Add(v, two).Cmp(n) == 0 {
		// U is 0 exactly when P·V(k) = 2·V(k+1).
		u := new(big.Int).Mul(v, big.NewInt(p))
		if u.Sub(u, next.Lsh(next, 1)).Mod(u, n).Sign() == 0 {
			return true
		}
	}
	for ; twos > 1 && m.Add(ProductCost(n)); twos-- {
		if v.Sign() == 0 {
			return true
		}
		v.Mul(v, v).Sub(v, two).Mod(v, n)
	}
	return false
}

// Lucas returns V(k) and V(k+1) modulo n, where V(0) = 2, V(1) = p and
// V(i+1) = p·V(i) − V(i−1). They mean nothing once the meter has stopped.
func Lucas(m *work.Meter, p, k, n *big.Int) (v, next *big.Int) {
	two := big.NewInt(2)
	pair := [2]*big.Int{big.NewInt(2), new(big.Int).Set(p)}
	var t big.Int
	for i := k.BitLen() - 1; i >= 0 && m.Add(2*ProductCost(n)); i-- {
		doubled, other := pair[k.Bit(i)], pair[1-k.Bit(i)]
		other.Mod(t.Mul(doubled, other).Sub(&t, p), n)
		doubled.Mod(t.Mul(doubled, doubled).Sub(&t, two), n)
	}
	return pair[0], pair[1]
}
