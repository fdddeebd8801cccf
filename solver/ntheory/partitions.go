package ntheory

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/work"
)

// PartitionCount returns the number of ways to write n as a sum of positive
// integers, in any order, for n ≤ 10^10. It is 0 for a negative n.
//
// It sums Rademacher's series, in time nearly proportional to n. Calls for one n
// after another, up to 200,000, extend a table instead, in √n additions each.
func PartitionCount(ctx context.Context, n *big.Int) (*big.Int, error) {
	if n.Sign() < 0 {
		return new(big.Int), nil
	}
	if n.Cmp(big.NewInt(maxPartitions)) > 0 {
		return nil, fmt.Errorf("n must be at most 1e%.0f, got %s", math.Log10(maxPartitions), brief(n))
	}
	if count := partitions.at(n.Int64()); count != nil {
		return count, nil
	}
	return rademacher(ctx, n.Int64())
}

type partitionTable struct {
	mu     sync.Mutex
	values []*big.Int
}

var partitions = partitionTable{values: []*big.Int{one}}

// at returns p(n) if that is in the table or just past it, and otherwise nil.
// By Euler's pentagonal theorem, p(n) = Σ (−1)^(k+1)·p(n − k(3k ∓ 1)/2).
func (t *partitionTable) at(n int64) *big.Int {
	const longest, stride = 200_000, 256
	t.mu.Lock()
	defer t.mu.Unlock()
	if n > min(longest, int64(len(t.values))+stride) {
		return nil
	}
	for i := len(t.values); i <= int(n); i++ {
		var sums [2]big.Int // of the terms with even and odd k
		for k, gap := 1, 1; gap <= i; k, gap = k+1, gap+3*k+1 {
			sum := &sums[k%2]
			if sum.Add(sum, t.values[i-gap]); gap+k <= i {
				sum.Add(sum, t.values[i-gap-k])
			}
		}
		t.values = append(t.values, new(big.Int).Sub(&sums[1], &sums[0]))
	}
	return new(big.Int).Set(t.values[n])
}

// rademacher sums, for n > 1 and C = π·√(24n − 1)/6,
//
//	p(n) = 4/(24n − 1) · Σ S(k)·(cosh x − sinh x / x),  x = C/k,
//
// where S(k) is Selberg's Σ (−1)^l·cos(π(6l + 1)/6k) over the l < 2k with
// l(3l + 1)/2 ≡ −n modulo k. It stops when Rademacher's bound on the rest is below
// ¼, and keeps each term to 2^−40 (Johansson, 2012, sets this out).
func rademacher(ctx context.Context, n int64) (*big.Int, error) {
	x := float64(n)
	rest := func(terms float64) float64 {
		return 44*math.Pi*math.Pi/(225*math.Sqrt(3*terms)) + math.Pi*math.Sqrt2/75*math.Sqrt(terms/(x-1))*math.Sinh(math.Pi/terms*math.Sqrt(2*x/3))
	}
	terms := int64(1)
	for rest(float64(terms)) >= 0.25 {
		terms++
	}
	const guard = 96 // bits: for the size of x and of S, and 40 more
	precision := func(k int64) uint { return uint(math.Pi*math.Sqrt(24*x)/6/math.Ln2/float64(k)) + guard }
	m := work.NewMeter(ctx, "partitionCount", 4*seriesCost(precision(1))+6*float64(terms*terms))
	defer m.Close()
	pi := newPi(m, precision(1))
	c := newFloat(precision(1), 24*n-1)
	c.Sqrt(c).Mul(c, pi).Quo(c, newFloat(64, 6))
	total := newFloat(precision(1), 0)
	for k := int64(1); k <= terms && m.Add(12*float64(k)); k++ {
		bits := precision(k)
		selberg := newFloat(bits, 0)
		for l, residue, step := int64(0), n%k, 2%k; l < 2*k; l++ {
			if residue == 0 {
				angle := newFloat(bits, 6*l+1)
				term := cosine(m, angle.Mul(angle, pi).Quo(angle, newFloat(64, 6*k)), -1)
				selberg.Add(selberg, term.Mul(term, newFloat(64, 1-l%2*2)))
			}
			if residue += step; residue >= k {
				residue -= k
			}
			for step += 3; step >= k; {
				step -= k
			}
		}
		if selberg.Sign() == 0 {
			continue
		}
		argument := newFloat(bits, 0).Quo(c, newFloat(64, k))
		cosh, sinh := cosine(m, argument, 1), newFloat(bits, 0)
		if m.Err() == nil {
			sinh.Mul(cosh, cosh).Sub(sinh, newFloat(64, 1)).Sqrt(sinh)
			total.Add(total, cosh.Sub(cosh, sinh.Quo(sinh, argument)).Mul(cosh, selberg))
		}
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	count, _ := total.Mul(total, newFloat(64, 4)).Quo(total, newFloat(64, 24*n-1)).Add(total, big.NewFloat(0.5)).Int(nil)
	return count, nil
}

func newFloat(bits uint, x int64) *big.Float { return new(big.Float).SetPrec(bits).SetInt64(x) }

// newPi uses that x + cos x has three times as many right digits of π/2 as x.
func newPi(m *work.Meter, bits uint) *big.Float {
	if bits <= 48 {
		return big.NewFloat(math.Pi)
	}
	x := newPi(m, bits/3+8)
	x.SetMantExp(x, -1).SetPrec(bits)
	return x.SetMantExp(x.Add(x, cosine(m, x, -1)), 1)
}

// seriesCost estimates the cycles of cosine.
func seriesCost(bits uint) float64 { return 1.5 * math.Sqrt(float64(bits)) * floatProductCost(bits) }

func floatProductCost(bits uint) float64 { return 300 + 12*math.Pow(float64(bits)/64, 1.585) }

// cosine is cos x for the sign −1, and cosh x for 1, to the precision of x. It halves
// x many times, sums Taylor's series, and doubles back by c → 2c² − 1.
func cosine(m *work.Meter, x *big.Float, sign int64) *big.Float {
	halvings := max(0, x.MantExp(nil)) + int(math.Sqrt(float64(x.Prec()))/2)
	bits := x.Prec() + 2*uint(halvings) + 32 // each doubling loses two
	square := newFloat(bits, sign)
	square.Mul(square, x).Mul(square, x).SetMantExp(square, -2*halvings)
	sum, term, cost := newFloat(bits, 1), newFloat(bits, 1), floatProductCost(bits)
	for i := int64(2); term.MantExp(nil) > -int(bits) && m.Add(cost); i += 2 {
		// A small term needs few digits.
		left := uint(int(bits)+term.MantExp(nil)) + 8
		term.SetPrec(left).Mul(term, square.SetPrec(min(left, square.Prec()))).Quo(term, newFloat(64, i*(i-1)))
		sum.Add(sum, term)
	}
	for unit := newFloat(64, 1); halvings > 0 && m.Add(cost); halvings-- {
		sum.SetMantExp(sum.Mul(sum, sum), 1).Sub(sum, unit)
	}
	return sum.SetPrec(x.Prec())
}
