package arith

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

const countLabel = "coprimeCount"

const evalCost = 400 // a guess at the cycles for one value of a Sequence

// A Count is the function F with Q(n) = Σ F(⌊n/g⌋), summed over the g that no
// skipped prime divides. If Q counts the tuples of size up to n, F counts those
// whose gcd has only skipped primes.
//
// Its methods evaluate sequences on the calling goroutine alone, while no other
// thread is at work, so a sequence may panic or end the goroutine.
type Count struct {
	q      Sequence
	skip   []uint64
	stream stream // if q and skip allow one
}

// CoprimeCount returns the Count for q that skips the given primes.
func CoprimeCount(q Sequence, skip ...uint64) (*Count, error) {
	q, err := checkSequence(q)
	if err != nil {
		return nil, err
	}
	for _, p := range skip {
		if !IsPrime(p) {
			return nil, fmt.Errorf("only primes can be skipped, got %d", p)
		}
	}
	c := &Count{q: q, skip: slices.Compact(slices.Sorted(slices.Values(skip)))}
	if p, ok := q.(QuasiPolynomial); ok {
		c.stream = p.stream(c.skip)
	}
	return c, nil
}

// MaxN is the largest n that At takes.
func (c *Count) MaxN() uint64 {
	if c.stream != nil {
		return MaxN
	}
	return maxGeneralN
}

// At returns F(n) = Σ μ(g)·Q(⌊n/g⌋), in O(n^⅔) time.
//
// It takes O(n^⅓) memory, or 12·√n bytes if a prime above 13 is skipped. In
// general it evaluates Q fewer than 2√n times, from n down, and n is at most 10^16.
// But if Q is a QuasiPolynomial of degree 4 or less, with small coefficients and a
// period up to 24, and no prime above 13 is skipped, then n is at most MaxN. It
// then costs what TotientSum does, or for degrees 3 and 4 two or three times as much.
func (c *Count) At(ctx context.Context, n uint64) (*big.Int, error) {
	if err := work.AtMost("n", n, c.MaxN()); err != nil {
		return nil, err
	}
	if c.stream != nil {
		return c.stream.At(ctx, countLabel, n)
	}
	// About 1.4·√n quotients have a factor other than 0.
	m := work.NewMeter(ctx, countLabel, mobius.FactorsCost(n, c.skip)+evalCost*1.4*float64(wide.Sqrt(n)))
	defer m.Close()
	return c.addUp(m, func(visit visitor) error { return mobius.Factors(m, n, c.skip, visit) })
}

// AtPower is At where multiplying a tuple by g multiplies its size by g^power: it
// returns Σ μ(g)·Q(⌊n/g^power⌋), for power ≥ 1.
//
// From power 2 up, n is at most MaxMobiusN. It takes O(n^(1/power)) time on one
// thread, and evaluates Q about 2·n^(1/(power+1)) times, from n down.
func (c *Count) AtPower(ctx context.Context, n uint64, power int) (*big.Int, error) {
	if power < 1 {
		return nil, fmt.Errorf("the power must be positive, got %d", power)
	} else if power == 1 {
		return c.At(ctx, n)
	}
	if err := work.AtMost("n", n, MaxMobiusN); err != nil {
		return nil, err
	}
	power = min(power, 64) // from there on only g = 1 counts
	m := work.NewMeter(ctx, countLabel, mobius.PowerFactorsCost(n, power)+evalCost*1.4*math.Pow(float64(n), 1/float64(power+1)))
	defer m.Close()
	return c.addUp(m, func(visit visitor) error { return mobius.PowerFactors(m, n, power, c.skip, visit) })
}

type visitor = func(y uint64, factor int64) bool

// addUp returns Σ factor·Q(y) over what factors visits.
func (c *Count) addUp(m *work.Meter, factors func(visitor) error) (*big.Int, error) {
	var (
		sum   longSum
		value big.Int
	)
	err := factors(func(y uint64, factor int64) bool {
		c.q.Eval(&value, y)
		sum.addProduct(&value, factor)
		return m.Add(evalCost)
	})
	if err != nil {
		return nil, err
	}
	return sum.big(), nil
}

// A longSum adds multiples of big numbers word by word, leaving the carries for
// the end. The multipliers' sizes must add up to less than 2^63.
type longSum []wide.Sum

func (s *longSum) addProduct(x *big.Int, y int64) {
	words := x.Bits()
	for len(*s) < len(words) {
		*s = append(*s, wide.Sum{})
	}
	y *= int64(x.Sign())
	for i, word := range words {
		(*s)[i] = (*s)[i].PlusScaled(uint64(word), y)
	}
}

func (s longSum) big() *big.Int {
	if len(s) == 0 {
		return new(big.Int)
	}
	if len(s) == 1 {
		return s[0].Big()
	}
	half := len(s) / 2
	high := s[half:].big()
	return high.Lsh(high, uint(half)*bits.UintSize).Add(high, s[:half].big())
}
