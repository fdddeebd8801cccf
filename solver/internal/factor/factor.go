// Package factor tests integers of any size for primality, and factors them.
//
// Each method takes the factors that the one before is too slow for: trial
// division, Pollard's rho, Lenstra's elliptic curves, and the self-initialising
// quadratic sieve. Crandall and Pomerance, Prime Numbers, describes them all.
package factor

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// leastTrial is the bound that trial division always reaches.
const leastTrial = 1 << 12

var one = big.NewInt(1)

// A power is a part of the number that is still to be factored.
type power struct {
	base     *big.Int
	exponent int
}

// All returns the prime factors of n > 0 in order, each as often as it divides
// n. If the context ends first, it returns those found so far, and the error.
func All(ctx context.Context, n *big.Int) (primes []*big.Int, err error) {
	record := func(p *big.Int, times int) {
		for range times {
			primes = append(primes, new(big.Int).Set(p))
		}
	}
	pending := []power{{divideSmall(ctx, n, record), 1}}
	for len(pending) > 0 && err == nil {
		// The least part goes first, so that a hard one hides no easy one.
		slices.SortFunc(pending, func(a, b power) int { return a.base.Cmp(b.base) })
		part := pending[0]
		pending = pending[1:]
		if part.base.IsUint64() {
			for _, p := range Word(part.base.Uint64()) {
				record(new(big.Int).SetUint64(p), part.exponent)
			}
			continue
		}
		var pieces []power
		if pieces, err = split(ctx, part.base); err == nil && pieces == nil {
			record(part.base, part.exponent)
		}
		for _, piece := range pieces {
			pending = append(pending, power{piece.base, piece.exponent * part.exponent})
		}
	}
	slices.SortFunc(primes, (*big.Int).Cmp)
	return primes, err
}

// divideSmall records the small primes of n, and returns the rest. It goes
// further in a larger number, where every other method costs more.
func divideSmall(ctx context.Context, n *big.Int, record func(p *big.Int, times int)) *big.Int {
	if n.IsUint64() {
		return n
	}
	n = new(big.Int).Set(n)
	bound := func() uint64 { return min(max(leastTrial, uint64(n.BitLen())*uint64(n.BitLen())/8), 1<<22) }
	for p := range sieve.Primes(bound()) {
		if p > bound() || n.IsUint64() || ctx.Err() != nil {
			break
		}
		if wide.Rem(n, p) == 0 {
			prime := new(big.Int).SetUint64(p)
			record(prime, Remove(n, prime))
		}
	}
	return n
}

// Remove divides n ≠ 0 by d > 1 as often as it goes, and returns how often that is.
func Remove(n, d *big.Int) int {
	quotient, rest := new(big.Int).QuoRem(n, d, new(big.Int))
	if rest.Sign() != 0 {
		return 0
	}
	times := 1 + 2*Remove(n.Set(quotient), new(big.Int).Mul(d, d))
	if quotient.QuoRem(n, d, rest); rest.Sign() == 0 {
		n.Set(quotient)
		times++
	}
	return times
}

// split writes n, which has no small factor, as a product of powers of smaller
// numbers. It returns nil for a prime.
func split(ctx context.Context, n *big.Int) ([]power, error) {
	for k := range sieve.Primes(uint64(float64(n.BitLen()) / math.Log2(leastTrial))) {
		root, err := Root(ctx, n, uint(k))
		if err != nil {
			return nil, err
		}
		if new(big.Int).Exp(root, new(big.Int).SetUint64(k), nil).Cmp(n) == 0 {
			return []power{{root, int(k)}}, nil
		}
	}
	if prime, err := IsPrime(ctx, n); prime || err != nil {
		return nil, err
	}
	d, err := divisor(ctx, n)
	if err != nil {
		return nil, err
	}
	rest := new(big.Int).Set(n)
	times := Remove(rest, d)
	return []power{{d, times}, {rest, 1}}, nil
}

// divisor finds a proper divisor of n, which is odd, composite and no power.
func divisor(ctx context.Context, n *big.Int) (*big.Int, error) {
	if d := rho(ctx, n); d != nil {
		return d, nil
	}
	digits := wide.Log2(n) * math.Log10(2)
	for i := 0; ; i++ {
		level := curveLevels[min(i, len(curveLevels)-1)]
		if digits <= maxSieveDigits && digits < level.worthFrom {
			return quadraticSieve(ctx, n)
		}
		if d, err := level.search(ctx, n, uint64(i)); d != nil || err != nil {
			return d, err
		}
	}
}

// properGCD is gcd(x, n), or nil if that is 1 or n.
func properGCD(x, n *big.Int) *big.Int {
	if d := new(big.Int).GCD(nil, nil, x, n); d.Cmp(one) != 0 && d.Cmp(n) != 0 {
		return d
	}
	return nil
}

// rho is Brent's form of Pollard's method, for just long enough to find most
// factors of 7 digits. It returns nil if it finds none.
func rho(ctx context.Context, n *big.Int) *big.Int {
	const batch, longest = 64, 1 << 11
	r := newRing(n)
	x, y, c, product, t := r.zero(), r.from(big.NewInt(2)), r.from(one), r.from(one), r.zero()
	for length := batch; length <= longest; length *= 2 {
		copy(x, y)
		for i := range length {
			if i%4 == 0 && ctx.Err() != nil {
				return nil
			}
			r.add(y, r.mul(y, y, y), c)
			r.mul(product, product, r.sub(t, x, y))
		}
		if d := properGCD(product.big(), n); d != nil {
			return d
		}
	}
	return nil
}

// Root is the integer part of the k-th root of n ≥ 0, for k ≥ 1. The root of the
// top half of n gives half the digits, and Newton's method the rest, from above.
func Root(ctx context.Context, n *big.Int, k uint) (*big.Int, error) {
	if k == 1 || n.Sign() == 0 {
		return new(big.Int).Set(n), nil
	}
	size := uint(n.BitLen()-1)/k + 1 // of the root, in bits
	if size == 1 {
		return big.NewInt(1), nil
	}
	var root *big.Int
	if size <= 32 {
		root = big.NewInt(int64(math.Exp2(wide.Log2(n)/float64(k))) + 1)
	} else {
		top, err := Root(ctx, new(big.Int).Rsh(n, size/2*k), k)
		if err != nil {
			return nil, err
		}
		root = top.Add(top, one).Lsh(top, size/2)
	}
	degree, below := big.NewInt(int64(k)), big.NewInt(int64(k-1))
	for next, t := new(big.Int), new(big.Int); ctx.Err() == nil; root, next = next, root {
		next.Quo(n, t.Exp(root, below, nil)).Add(next, t.Mul(root, below)).Quo(next, degree)
		if next.Cmp(root) >= 0 {
			return root, nil
		}
	}
	return nil, ctx.Err()
}
