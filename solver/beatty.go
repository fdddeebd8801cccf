package solver

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
)

// maxBeattyBits admits every n of 5,000 digits.
const maxBeattyBits = 16610

// Beatty returns Σt, Σkt and Σt² over 1 ≤ k ≤ n, where t = ⌊kφ⌋ and φ is the
// golden ratio. It takes O(log n) steps; n may have up to 5,000 digits.
//
// Let N = ⌊nφ⌋ and m = N − n. The values ⌊kφ⌋ for k ≤ n and ⌊kφ⌋ + k for k ≤ m
// are together 1 to N, each once. That gives Σt and Σt² from the sums at m, and
// counting the lattice points under the line by rows gives Σkt.
func Beatty(ctx context.Context, n *big.Int) (t, kt, tt *big.Int, err error) {
	switch {
	case n == nil:
		return nil, nil, nil, errors.New("n must be a number, got nil")
	case n.Sign() < 0:
		return nil, nil, nil, fmt.Errorf("n must not be negative, got %s", abridged(n))
	case n.BitLen() > maxBeattyBits:
		return nil, nil, nil, fmt.Errorf("n may have at most 5,000 digits, got %s", abridged(n))
	}
	var descent []*big.Int
	for k := n; k.Sign() > 0; k = floorOverPhi(k) {
		if err := ctx.Err(); err != nil {
			return nil, nil, nil, err
		}
		descent = append(descent, k)
	}
	t, kt, tt = new(big.Int), new(big.Int), new(big.Int)
	m := new(big.Int)
	for _, n := range slices.Backward(descent) {
		if err := ctx.Err(); err != nil {
			return nil, nil, nil, err
		}
		top := add(n, m)
		t, kt, tt = sub(sumTo(top), sumTo(m), t),
			sub(add(sumSquaresTo(n), mul(m, sumTo(n))), half(add(tt, t))),
			sub(sumSquaresTo(top), sumSquaresTo(m), tt, kt, kt)
		m = n
	}
	return t, kt, tt, nil
}

// EuclidLosing returns the number of pairs 0 < x < y ≤ n that lose Euclid's
// game, and their sum of x + y (Project Euler 325). Its cost and limit are
// those of [Beatty].
//
// With u = ⌊y/φ⌋ = ⌊yφ⌋ − y, the losing x are u + 1 to y − 1.
func EuclidLosing(ctx context.Context, n *big.Int) (count, sum *big.Int, err error) {
	t, yt, tt, err := Beatty(ctx, n)
	if err != nil {
		return nil, nil, err
	}
	y, yy := sumTo(n), sumSquaresTo(n)
	u, yu, uu := sub(t, y), sub(yt, yy), sub(add(tt, yy), yt, yt)
	sumOfX := half(sub(yy, y, uu, u))
	sumOfY := sub(yy, y, yu)
	return sub(y, n, u), add(sumOfX, sumOfY), nil
}

// floorOverPhi is ⌊n/φ⌋ = ⌊(√(5n²) − n)/2⌋.
func floorOverPhi(n *big.Int) *big.Int {
	root := mul(mul(n, n), big.NewInt(5))
	return half(sub(root.Sqrt(root), n))
}

func sumTo(n *big.Int) *big.Int { return half(add(mul(n, n), n)) }

func sumSquaresTo(n *big.Int) *big.Int {
	s := mul(sumTo(n), add(add(n, n), big.NewInt(1)))
	return s.Quo(s, big.NewInt(3))
}

func add(x, y *big.Int) *big.Int { return new(big.Int).Add(x, y) }
func mul(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }
func half(x *big.Int) *big.Int   { return new(big.Int).Rsh(x, 1) }

func sub(x *big.Int, ys ...*big.Int) *big.Int {
	z := new(big.Int).Set(x)
	for _, y := range ys {
		z.Sub(z, y)
	}
	return z
}
