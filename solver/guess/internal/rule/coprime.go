package rule

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess/internal/sequence"
)

// The coprime pairs that meet a rule number Σ μ(d)·Q_d(⌊n/d⌋), over the d coprime
// to its modulus, where Q_d counts the primitive pairs whose multiples by d meet it.
// Once d passes the offsets of the lines, Q_d depends only on d's residue, and often not on that.

const (
	// maxPeriod is the longest period at which interpolating Q pays.
	maxPeriod = 1200
	// maxByClass is the largest n for a rule that multiplying by a unit changes.
	maxByClass = 1e11
)

// coprime counts the coprime x, y ≥ 1 with x + y ≤ n whose positions meet the rule.
func (c *counter) coprime(ctx context.Context, v view, n *big.Int) (*big.Int, error) {
	total, err := c.invert(ctx, v, n)
	if err != nil {
		return nil, err
	}
	mu, err := arith.MobiusTable(ctx, uint64(c.offset))
	v.primitive = true
	for d := 1; d <= c.offset && err == nil; d++ {
		for i, unit := range []int{d, c.farUnit(d)} {
			var count *big.Int
			if v.unit = unit; gcd(d, c.modulus) > 1 || mu[d] == 0 {
				continue
			} else if count, err = c.pairs(ctx, v, new(big.Int).Quo(n, integer(d))); err != nil {
				break
			}
			total.Add(total, count.Mul(count, integer(mu[d]*(1-2*i))))
		}
	}
	return total, err
}

// farUnit is a number with d's residue that is past all offsets.
func (c *counter) farUnit(d int) int { return d + c.modulus*c.offset }

// invert is coprime, as if every d were past the offsets.
func (c *counter) invert(ctx context.Context, v view, n *big.Int) (*big.Int, error) {
	if !c.ignoresUnits() {
		return c.byClass(ctx, v, n, false)
	}
	q, err := c.primitivePairs(ctx, v, 1)
	if err != nil {
		return nil, err
	}
	count, err := arith.CoprimeCount(q, arith.Factor(uint64(c.modulus))...)
	if err != nil {
		return nil, err
	} else if !n.IsUint64() || n.Uint64() > count.MaxN() {
		return nil, fmt.Errorf("n must be at most %s for a rule that speaks of the gcd", shortly(float64(count.MaxN())))
	}
	return count.At(ctx, n.Uint64())
}

func shortly(powerOf10 float64) string { return fmt.Sprintf("1e%.0f", math.Log10(powerOf10)) }

// everyScale counts the pairs for a rule that scaling does not change. Each is a
// primitive pair times a product of the modulus's primes, and there are few of those.
func (c *counter) everyScale(ctx context.Context, v view, n *big.Int) (*big.Int, error) {
	if !c.ignoresUnits() {
		return c.byClass(ctx, v, n, true)
	}
	v.primitive = true
	total := new(big.Int)
	var visit func(n *big.Int, primes []uint64) error
	visit = func(n *big.Int, primes []uint64) error {
		count, err := c.pairs(ctx, v, n)
		for i := 0; i < len(primes) && err == nil && n.BitLen() > 2; i++ {
			err = visit(new(big.Int).Quo(n, new(big.Int).SetUint64(primes[i])), primes[i:])
		}
		if err == nil {
			total.Add(total, count)
		}
		return err
	}
	return total, visit(n, slices.Compact(arith.Factor(uint64(c.modulus))))
}

func (c *counter) units() (units []int) {
	for u := 1; u <= c.modulus; u++ {
		if gcd(u, c.modulus) == 1 {
			units = append(units, u)
		}
	}
	return units
}

// ignoresUnits reports whether no congruence changes when the piles are multiplied by a number coprime to its modulus.
func (c *counter) ignoresUnits() bool {
	for _, a := range c.atoms() {
		a, ok := a.(congruence)
		for u := 2; ok && u < a.modulus; u++ {
			for class, in := range a.classes {
				moved := 0
				for _, digit := range digits(class, a.modulus, len(a.of)) {
					moved = moved*a.modulus + digit*u%a.modulus
				}
				if gcd(u, a.modulus) == 1 && a.classes[moved] != in {
					return false
				}
			}
		}
	}
	return true
}

// primitivePairs returns Q_d for the large d with a given residue. With rational
// slopes that counts the points of a growing polygon, which is a quasi-polynomial of
// degree 2 whose period divides the denominators of the corners (Ehrhart, 1962).
// Otherwise its values are wrong once ctx ends.
func (c *counter) primitivePairs(ctx context.Context, v view, residue int) (arith.Sequence, error) {
	v.unit, v.primitive = c.farUnit(residue), true
	direct := arith.Func(func(z *big.Int, n uint64) {
		if count, err := c.pairs(ctx, v, new(big.Int).SetUint64(n)); err == nil {
			z.Set(count)
		}
	})
	if c.irrational {
		return direct, nil
	}
	period := 2
	for _, rising := range []bool{true, false} {
		for _, h := range c.region(v, integer(1), rising).cuts {
			gap := int(new(big.Int).Sub(h.a, h.b).Int64())
			gap = max(gap, -gap, 1)
			period *= gap / gcd(gap, period)
		}
	}
	if period *= c.modulus; period > maxPeriod {
		return direct, nil
	}
	values := make([]*big.Int, 3*period)
	for n := range values {
		values[n] = new(big.Int)
		direct(values[n], uint64(n))
	}
	return sequence.Interpolate(ctx, period, 2, values)
}

// byClass sums μ(d)·Q_d(⌊n/d⌋) by runs of d with one quotient, and within a run by
// residue. For every scale, it sums that at each ⌊n/g⌋.
func (c *counter) byClass(ctx context.Context, v view, n *big.Int, everyScale bool) (*big.Int, error) {
	if n.Cmp(integer(maxByClass)) > 0 {
		return nil, fmt.Errorf("n must be at most %s for a rule that speaks of the gcd and of residues such as a ≡ 1 (mod 3)", shortly(maxByClass))
	}
	size := int(n.Int64())
	sums, err := newMertensByClass(ctx, size, c.modulus, c.units())
	if err != nil {
		return nil, err
	}
	total, value := new(big.Int), new(big.Int)
	for _, u := range c.units() {
		q, err := c.primitivePairs(ctx, v, u)
		if err != nil {
			return nil, err
		}
		for d, before := 1, 0; d <= size && ctx.Err() == nil; d++ {
			d = size / (size / d)
			weight := sums.at(d, u)
			for g := 2; g <= d && everyScale; {
				last := d / (d / g)
				weight, g = weight+(last-g+1)*sums.at(d/g, u), last+1
			}
			if weight != before {
				q.Eval(value, uint64(size/d))
				total.Add(total, value.Mul(value, integer(weight-before)))
			}
			before = weight
		}
	}
	return total, ctx.Err()
}

// A mertensByClass holds M(v, u) = Σ μ(d) over the d ≤ v with d ≡ u, for every v = ⌊n/i⌋ and unit u.
type mertensByClass struct {
	n, modulus int
	small      []int   // at d, M(d, d)
	large      [][]int // at i and u, M(⌊n/i⌋, u)
}

// newMertensByClass sieves to about n^⅔. Above that it uses that the Σ M(⌊v/k⌋, u/k)
// over all units k is 1 for u = 1, and otherwise 0. That takes O(units²·n^⅔) time.
func newMertensByClass(ctx context.Context, n, modulus int, units []int) (*mertensByClass, error) {
	limit := int(max(math.Pow(float64(n), 2.0/3)/2, math.Sqrt(float64(n)))) + 1
	small, err := arith.MobiusTable(ctx, uint64(limit))
	if err != nil {
		return nil, err
	}
	for d := modulus + 1; d <= limit; d++ {
		small[d] += small[d-modulus]
	}
	m := &mertensByClass{n, modulus, small, make([][]int, n/limit+1)}
	for i := len(m.large) - 1; i > 0 && ctx.Err() == nil; i-- {
		v, sums := n/i, make([]int, modulus)
		sums[1] = 1
		for k := 2; k <= v; {
			last := v / (v / k)
			for first := k; first <= min(last, k+modulus-1); first++ {
				if times := (last-first)/modulus + 1; slices.Contains(units, first%modulus) {
					for _, u := range units {
						sums[u*first%modulus] -= times * m.at(v/k, u)
					}
				}
			}
			k = last + 1
		}
		m.large[i] = sums
	}
	return m, ctx.Err()
}

func (m *mertensByClass) at(v, u int) int {
	switch {
	case v >= len(m.small):
		return m.large[m.n/v][u]
	case v < u:
		return 0
	}
	return m.small[v-(v-u)%m.modulus]
}
