package ntheory

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
	"github.com/bezout-lab/bezout/solver/progress"
)

// IsPrime reports whether n is prime. False is always proved, and true is proved
// for n below 3.3e24. Above that, true means that n passes the Baillie–PSW test,
// which no composite is known to. It costs a few modular powers.
func IsPrime(ctx context.Context, n *big.Int) (bool, error) {
	if err := short("n", n); err != nil {
		return false, err
	}
	return factor.IsPrime(ctx, n)
}

// NextPrime returns the least prime above n, in the sense of IsPrime. It sieves
// the numbers that follow n, and tests those that are left.
func NextPrime(ctx context.Context, n *big.Int) (*big.Int, error) {
	if err := short("n", n); err != nil {
		return nil, err
	}
	if n.Sign() <= 0 {
		return big.NewInt(2), nil
	}
	if n.BitLen() < 64 {
		p := n.Uint64() + 1
		for !factor.IsPrimeWord(p) {
			p++
		}
		return fromWord(p), nil
	}
	size := uint64(n.BitLen())
	cost := float64(size) * factor.ProductCost(n)
	m := work.NewMeter(ctx, "nextPrime", cost*float64(size)/10)
	defer m.Close()
	quiet := progress.With(ctx, nil)
	for first := new(big.Int).Add(n, one); ; first.Add(first, fromWord(2*size)) {
		composite := make([]bool, 2*size)
		for p := range sieve.Primes(min(size*size/8, 1<<24)) {
			if err := m.Err(); err != nil {
				return nil, err
			}
			for i := (p - wide.Rem(first, p)) % p; i < 2*size; i += p {
				composite[i] = true
			}
		}
		for i, known := range composite {
			if known {
				continue
			}
			candidate := new(big.Int).Add(first, big.NewInt(int64(i)))
			if prime, err := factor.IsPrime(quiet, candidate); err != nil {
				return nil, err
			} else if prime {
				return candidate, nil
			}
			m.Add(cost)
		}
	}
}

// Factor returns the prime factors of n > 0 in order, each as often as it divides
// n. They are prime in the sense of IsPrime. If the context ends first, it returns
// the primes found so far together with the error.
//
// It uses trial division, Pollard's rho, elliptic curves, and up to 100 digits a
// quadratic sieve, on up to GOMAXPROCS threads. The worst case of 60 digits takes
// seconds, and ten more digits take about ten times as long. Past 100 digits it
// ends only if the curves reach every prime but the largest.
func Factor(ctx context.Context, n *big.Int) ([]*big.Int, error) {
	if err := positive("n", n); err != nil {
		return nil, err
	}
	return factor.All(ctx, n)
}

type primePower struct {
	p *big.Int
	e int
}

// value is p^e.
func (q primePower) value() *big.Int { return power(q.p, q.e) }

// totient is φ(p^e).
func (q primePower) totient() *big.Int {
	z := power(q.p, q.e-1)
	return z.Mul(z, new(big.Int).Sub(q.p, one))
}

func power(x *big.Int, e int) *big.Int { return new(big.Int).Exp(x, big.NewInt(int64(e)), nil) }

func primePowers(ctx context.Context, n *big.Int) ([]primePower, error) {
	primes, err := Factor(ctx, n)
	var powers []primePower
	for i, p := range primes {
		if i == 0 || p.Cmp(primes[i-1]) != 0 {
			powers = append(powers, primePower{p, 0})
		}
		powers[len(powers)-1].e++
	}
	return powers, err
}

// multiplicative is the product of f over the prime powers of n.
func multiplicative(ctx context.Context, n *big.Int, f func(primePower) *big.Int) (*big.Int, error) {
	powers, err := primePowers(ctx, n)
	if err != nil {
		return nil, err
	}
	values := make([]*big.Int, len(powers))
	for i, q := range powers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		values[i] = f(q)
	}
	return product(ctx, values)
}

// Totient returns Euler's φ(n), the number of k from 1 to n that are coprime to
// n > 0. It costs what Factor does.
func Totient(ctx context.Context, n *big.Int) (*big.Int, error) {
	return multiplicative(ctx, n, primePower.totient)
}

// Mobius returns μ(n) for n > 0: 0 if a square divides n, and otherwise −1 to the
// number of its primes. It costs what Factor does.
func Mobius(ctx context.Context, n *big.Int) (int, error) {
	powers, err := primePowers(ctx, n)
	if err != nil || slices.ContainsFunc(powers, func(q primePower) bool { return q.e > 1 }) {
		return 0, err
	}
	return 1 - len(powers)%2*2, nil
}

// Sigma returns the sum of the k-th powers of the divisors of n > 0, for k ≥ 0.
// It costs what Factor does.
func Sigma(ctx context.Context, n, k *big.Int) (*big.Int, error) {
	if err := cmp.Or(positive("n", n), atLeast("k", k, 0)); err != nil {
		return nil, err
	}
	if n.BitLen() > 1 && (!k.IsInt64() || float64(k.Int64())*wide.Log2(n) >= MaxBits) {
		return nil, fmt.Errorf("k is too large: %w", errTooLarge)
	}
	return multiplicative(ctx, n, func(q primePower) *big.Int {
		if k.Sign() == 0 {
			return big.NewInt(int64(q.e + 1))
		}
		// 1 + r + … + r^e is r^e + (r^e − 1)/(r − 1).
		ratio := new(big.Int).Exp(q.p, k, nil)
		last := power(ratio, q.e)
		rest := new(big.Int).Sub(last, one)
		return last.Add(last, rest.Quo(rest, ratio.Sub(ratio, one)))
	})
}

// Divisors returns the positive divisors of n > 0 in order. There may be ten
// million, with 10^10 bits in all. It costs what Factor does, and a product for each.
func Divisors(ctx context.Context, n *big.Int) ([]*big.Int, error) {
	powers, err := primePowers(ctx, n)
	if err != nil {
		return nil, err
	}
	count := big.NewInt(1)
	for _, q := range powers {
		count.Mul(count, big.NewInt(int64(q.e+1)))
	}
	if most := min(maxDivisors, 2e10/int64(n.BitLen())); count.Cmp(big.NewInt(most)) > 0 {
		return nil, fmt.Errorf("n has %s divisors, and at most %d can be listed", brief(count), most)
	}
	divisors := []*big.Int{big.NewInt(1)}
	for _, q := range powers {
		if divisors, err = timesPowers(ctx, divisors, q.p, q.e+1); err != nil {
			return nil, err
		}
	}
	return divisors, nil
}

// timesPowers returns, in order, the sorted values times each of the first count powers of p.
func timesPowers(ctx context.Context, values []*big.Int, p *big.Int, count int) ([]*big.Int, error) {
	if count == 1 {
		return values, nil
	}
	// The powers come in pairs, p^2i and p·p^2i, but for the last of an odd count.
	half, err := timesPowers(ctx, values, new(big.Int).Mul(p, p), count/2)
	if err != nil {
		return nil, err
	}
	all := mergeMultiples(ctx, half, half, p)
	if count%2 == 1 {
		all = mergeMultiples(ctx, all, values, power(p, count-1))
	}
	return all, ctx.Err()
}

// mergeMultiples merges a with b times the factor. It stops short if the context ends.
func mergeMultiples(ctx context.Context, a, b []*big.Int, factor *big.Int) []*big.Int {
	merged := make([]*big.Int, 0, len(a)+len(b))
	for _, x := range b {
		if ctx.Err() != nil {
			break
		}
		multiple := new(big.Int).Mul(x, factor)
		for len(a) > 0 && a[0].Cmp(multiple) < 0 {
			merged, a = append(merged, a[0]), a[1:]
		}
		merged = append(merged, multiple)
	}
	return append(merged, a...)
}
