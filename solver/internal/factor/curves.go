package factor

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"
	"sync/atomic"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A curveLevel is a batch of elliptic curves that is likely to find a factor of
// so many digits. A curve finds p when its order modulo p has no prime above
// bound, but for one up to secondStage times that (Lenstra, 1987; Montgomery, 1987).
type curveLevel struct {
	digits, curves int
	bound          uint64
	worthFrom      float64 // the digits of n at which the sieve takes several times as long
}

const secondStage = 60

var curveLevels = []curveLevel{
	{10, 8, 250, 39},
	{12, 14, 700, 48},
	{15, 30, 2000, 55},
	{20, 100, 11_000, 69},
	{25, 320, 50_000, 82},
	{30, 800, 250_000, 95},
	{35, 2000, 1_000_000, maxSieveDigits + 1},
	{40, 6000, 3_000_000, maxSieveDigits + 1},
	{45, 12_000, 11_000_000, maxSieveDigits + 1},
}

// search returns a proper divisor of n, or nil. Each batch number has its own curves.
func (l curveLevel) search(ctx context.Context, n *big.Int, batch uint64) (*big.Int, error) {
	const products = 16 + 7 // of the two stages, for each unit of the bound
	searching, stop := context.WithCancel(ctx)
	defer stop()
	label := fmt.Sprintf("factor: curves for %d digits", l.digits)
	m := work.NewMeter(searching, label, float64(l.curves)*products*float64(l.bound)*newRing(n).productCost())
	defer m.Close()
	var found atomic.Pointer[big.Int]
	_ = m.Each(m.Threads(), l.curves, func(_, job int) { // it fails only when stopped
		if d := tryCurve(m, n, 6+batch<<20+uint64(job), l.bound); d != nil {
			found.Store(d)
			stop()
		}
	})
	if d := found.Load(); d != nil {
		return d, nil
	}
	return nil, ctx.Err()
}

// A curve is b·y² = x³ + a·x² + x, on which points are added by x alone.
type curve struct {
	*ring
	meter   *work.Meter
	a24     residue // (a + 2)/4
	s, t, u residue // scratch
	unpaid  float64 // cycles that the meter has not heard of
}

// A point has the coordinate x/z. It is the identity modulo the primes that divide z.
type point struct{ x, z residue }

// tryCurve runs Suyama's curve with the parameter sigma, whose order is a multiple of 12.
func tryCurve(m *work.Meter, n *big.Int, sigma, bound uint64) *big.Int {
	product := func(factors ...*big.Int) *big.Int {
		z := big.NewInt(1)
		for _, x := range factors {
			z.Mul(z, x)
		}
		return z
	}
	s := new(big.Int).SetUint64(sigma)
	u, v := new(big.Int).Sub(product(s, s), big.NewInt(5)), product(s, big.NewInt(4))
	denominator, gap := product(big.NewInt(16), u, u, u, v), new(big.Int).Sub(v, u)
	inverse := new(big.Int).ModInverse(denominator, n)
	if inverse == nil {
		return properGCD(denominator, n)
	}
	r := newRing(n)
	c := &curve{ring: r, meter: m, s: r.zero(), t: r.zero(), u: r.zero()}
	c.a24 = r.from(product(gap, gap, gap, new(big.Int).Add(product(big.NewInt(3), u), v), inverse))
	p := point{r.from(product(u, u, u)), r.from(product(v, v, v))}

	multiplier := uint64(1)
	for prime := range sieve.Primes(bound) {
		for power := prime; power <= bound; power *= prime {
			if over, _ := bits.Mul64(multiplier, prime); over != 0 {
				if p, multiplier = c.times(p, multiplier), 1; m.Err() != nil {
					return nil
				}
			}
			multiplier *= prime
		}
	}
	p = c.times(p, multiplier)
	if d := properGCD(p.z.big(), n); d != nil {
		return d
	}
	return properGCD(c.secondStage(p, bound).big(), n)
}

// pay records products done, and reports whether to go on.
func (c *curve) pay(products float64) bool {
	if c.unpaid += products * c.productCost(); c.unpaid < 1e5 {
		return true
	}
	cycles := c.unpaid
	c.unpaid = 0
	return c.meter.Add(cycles)
}

func (c *curve) newPoint() point { return point{c.zero(), c.zero()} }

// double sets r to 2p.
func (c *curve) double(r, p point) point {
	c.mul(c.s, c.add(c.s, p.x, p.z), c.s)
	c.mul(c.t, c.sub(c.t, p.x, p.z), c.t)
	c.mul(r.x, c.s, c.t)
	c.sub(c.s, c.s, c.t)
	c.mul(r.z, c.s, c.add(c.t, c.t, c.mul(c.u, c.s, c.a24)))
	return r
}

// sum sets r to p + q, given their difference.
func (c *curve) sum(r, p, q, difference point) point {
	c.mul(c.s, c.sub(c.s, p.x, p.z), c.add(c.u, q.x, q.z))
	c.mul(c.t, c.add(c.t, p.x, p.z), c.sub(c.u, q.x, q.z))
	c.mul(c.u, c.add(c.u, c.s, c.t), c.u)
	c.mul(c.t, c.sub(c.t, c.s, c.t), c.t)
	c.mul(c.u, c.u, difference.z)
	c.mul(r.z, c.t, difference.x)
	copy(r.x, c.u)
	return r
}

// times is k·p for k ≥ 1, by Montgomery's ladder.
func (c *curve) times(p point, k uint64) point {
	pair := [2]point{{append(residue(nil), p.x...), append(residue(nil), p.z...)}, c.double(c.newPoint(), p)}
	for i := bits.Len64(k) - 2; i >= 0 && c.pay(11); i-- {
		bit := k >> i & 1
		c.sum(pair[1-bit], pair[0], pair[1], p)
		c.double(pair[bit], pair[bit])
	}
	return pair[0]
}

// secondStage returns a multiple of each prime modulo which p has a prime order
// g·stride ± j above bound. There g·stride·p and j·p have the same x.
func (c *curve) secondStage(p point, bound uint64) residue {
	stride := uint64(210)
	if bound >= 5000 {
		stride = 2310
	}
	type babyStep struct {
		point
		xz    residue
		giant uint64 // the last that it met
	}
	product := c.from(one)
	babies := make([]babyStep, stride/2)
	twice := c.double(c.newPoint(), p)
	for j, last, now := uint64(1), p, p; j < stride/2; j += 2 {
		if !c.pay(7) {
			return product
		}
		if wide.GCD(j, stride) == 1 {
			babies[j] = babyStep{point: now, xz: c.mul(c.zero(), now.x, now.z)}
		}
		last, now = now, c.sum(c.newPoint(), now, twice, last)
	}

	g := (bound + stride/2) / stride
	step := c.times(p, stride)
	giant, next := c.times(step, g), c.times(step, g+1)
	xz := c.mul(c.zero(), giant.x, giant.z)
	for prime := range sieve.Primes(secondStage * bound) {
		if prime <= bound {
			continue
		}
		for ; prime > g*stride+stride/2; g++ {
			giant, next = next, c.sum(giant, next, step, giant)
			c.mul(xz, giant.x, giant.z)
		}
		baby := &babies[max(prime, g*stride)-min(prime, g*stride)]
		if baby.giant == g {
			continue
		}
		baby.giant = g
		// X·z − x·Z = (X − x)(Z + z) − X·Z + x·z
		c.mul(c.s, c.sub(c.s, giant.x, baby.x), c.add(c.t, giant.z, baby.z))
		c.mul(product, product, c.add(c.s, c.sub(c.s, c.s, xz), baby.xz))
		if !c.pay(2) {
			break
		}
	}
	return product
}
