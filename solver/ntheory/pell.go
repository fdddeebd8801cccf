package ntheory

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// Pell returns the least positive x and y with x² − d·y² = 1, for a positive d
// that is not a square. x/y is the convergent that ends the first even number of
// periods of the continued fraction of √d (Lagrange). A period may have about √d
// terms, and x about as many digits.
func Pell(ctx context.Context, d *big.Int) (x, y *big.Int, err error) {
	if err := positive("d", d); err != nil {
		return nil, nil, err
	}
	root := new(big.Int).Sqrt(d)
	if power(root, 2).Cmp(d) == 0 {
		return nil, nil, fmt.Errorf("d must not be a square, got %s", brief(d))
	}
	// A first pass only measures, so that too large a solution is refused quickly.
	count, size, ratio := 0, 0.0, math.Inf(1) // the ratio of one numerator to the last
	for terms := newRootFraction(d, root); count == 0 || count%2 == 1 || !terms.atPeriod(); count++ {
		if a := terms.next(); a.IsInt64() {
			ratio = float64(a.Int64()) + 1/ratio
			size += math.Log2(ratio)
		} else {
			size, ratio = size+wide.Log2(a), math.Inf(1)
		}
		if size > MaxBits {
			return nil, nil, fmt.Errorf("d has too long a period: %w", errTooLarge)
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
	}
	m, err := newRootFraction(d, root).product(ctx, count)
	if err != nil {
		return nil, nil, err
	}
	return m[0][0], m[1][0], nil
}

// A rootFraction gives the terms of √d. What is left of it is (√d + p)/q.
type rootFraction struct {
	root, p, q, lastQ *big.Int
	a, rest, t        big.Int
}

func newRootFraction(d, root *big.Int) *rootFraction {
	return &rootFraction{root: root, p: new(big.Int), q: big.NewInt(1), lastQ: new(big.Int).Set(d)}
}

func (f *rootFraction) atPeriod() bool { return f.q.Cmp(one) == 0 }

// next returns the next term, which is valid until the one after.
func (f *rootFraction) next() *big.Int {
	f.a.QuoRem(f.t.Add(f.root, f.p), f.q, &f.rest)
	nextP := f.rest.Sub(f.root, &f.rest)
	f.lastQ.Add(f.lastQ, f.t.Mul(&f.a, f.p.Sub(f.p, nextP)))
	f.p.Set(nextP)
	f.q, f.lastQ = f.lastQ, f.q
	return &f.a
}

// product multiplies the matrices [a 1; 1 0] of the next count terms, in a balanced tree.
func (f *rootFraction) product(ctx context.Context, count int) (m [2][2]*big.Int, err error) {
	if count <= 32 {
		m = [2][2]*big.Int{{big.NewInt(1), new(big.Int)}, {new(big.Int), big.NewInt(1)}}
		for range count {
			a := f.next()
			for i, row := range m {
				m[i] = [2]*big.Int{row[1].Add(row[1], f.t.Mul(a, row[0])), row[0]}
			}
		}
		return m, nil
	}
	left, err := f.product(ctx, count/2)
	if err != nil {
		return m, err
	}
	right, err := f.product(ctx, count-count/2)
	for i := 0; i < 4 && err == nil; i++ {
		row, column := i/2, i%2
		z := new(big.Int).Mul(left[row][0], right[0][column])
		m[row][column], err = z.Add(z, f.t.Mul(left[row][1], right[1][column])), ctx.Err()
	}
	return m, err
}
