package ntheory

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/factor"
)

// LCM returns the least common multiple, which is not negative: 0 if any value is
// 0, and 1 if there are none. It costs a gcd for each value.
func LCM(ctx context.Context, values ...*big.Int) (*big.Int, error) {
	if slices.ContainsFunc(values, func(x *big.Int) bool { return x.Sign() == 0 }) {
		return new(big.Int), nil
	}
	lcm, t := big.NewInt(1), new(big.Int)
	for _, x := range values {
		if err := cmp.Or(short("a value", x), ctx.Err()); err != nil {
			return nil, err
		}
		if lcm.Mul(lcm, t.Quo(x, t.GCD(nil, nil, lcm, x))).BitLen() > MaxBits {
			return nil, errTooLarge
		}
	}
	return lcm.Abs(lcm), nil
}

// Root returns the integer part of the k-th root of n ≥ 0, for k ≥ 1. It is
// Newton's method, and costs a few divisions of the size of n.
func Root(ctx context.Context, n, k *big.Int) (*big.Int, error) {
	if err := cmp.Or(atLeast("n", n, 0), atLeast("k", k, 1)); err != nil {
		return nil, err
	}
	degree := uint(n.BitLen() + 1) // any larger k gives the same
	if k.Cmp(fromWord(uint64(degree))) < 0 {
		degree = uint(k.Uint64())
	}
	return factor.Root(ctx, n, degree)
}

// Digits returns the digits of n ≥ 0 in a base of 2 or more, highest first. 0 has
// the one digit 0. It halves n by division, so it costs a few divisions of that size.
func Digits(ctx context.Context, n *big.Int, base int) ([]int, error) {
	if err := cmp.Or(atLeast("n", n, 0), atLeast("base", big.NewInt(int64(base)), 2)); err != nil {
		return nil, err
	}
	digits := make([]int, int(float64(n.BitLen())/math.Log2(float64(base)))+2)
	powers := []*big.Int{big.NewInt(int64(base))} // base^2^i
	var write func(x *big.Int, end, level int)    // x is below base^2^(level+1)
	write = func(x *big.Int, end, level int) {
		if x.IsUint64() {
			for v := x.Uint64(); v > 0; v /= uint64(base) {
				end--
				digits[end] = int(v % uint64(base))
			}
		} else if ctx.Err() == nil {
			high, low := new(big.Int).QuoRem(x, powers[level], new(big.Int))
			write(low, end, level-1)
			write(high, end-1<<level, level-1)
		}
	}
	for last := powers[0]; !n.IsUint64() && 2*(last.BitLen()-1) < n.BitLen() && ctx.Err() == nil; {
		last = new(big.Int).Mul(last, last)
		powers = append(powers, last)
	}
	write(n, len(digits), len(powers)-1)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for len(digits) > 1 && digits[0] == 0 {
		digits = digits[1:]
	}
	return digits, nil
}

// product multiplies in a balanced tree, so that large numbers meet large ones.
func product(ctx context.Context, values []*big.Int) (*big.Int, error) {
	if len(values) <= 8 {
		z := big.NewInt(1)
		for _, x := range values {
			z.Mul(z, x)
		}
		return z, nil
	}
	left, err := product(ctx, values[:len(values)/2])
	if err != nil {
		return nil, err
	}
	right, err := product(ctx, values[len(values)/2:])
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return left.Mul(left, right), nil
}
