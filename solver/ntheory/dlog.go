package ntheory

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// DiscreteLog returns the least x ≥ 0 with g^x ≡ h modulo m > 0, or −1 if there is
// none. m may be composite, and g need not be coprime to it.
//
// It factors m, and p − 1 for each prime p of m, and then uses the method of Pohlig
// and Hellman. That takes about √q steps and no memory, where q is the largest prime
// in the order of g modulo a prime of m. q may be at most 1e20.
func DiscreteLog(ctx context.Context, g, h, m *big.Int) (*big.Int, error) {
	if err := positive("m", m); err != nil {
		return nil, err
	}
	g, h = new(big.Int).Mod(g, m), new(big.Int).Mod(h, m)
	// After so many steps, the powers of g repeat.
	start := int64(m.BitLen())
	for x, z := int64(0), new(big.Int).Mod(one, m); x < start && ctx.Err() == nil; x++ {
		if z.Cmp(h) == 0 {
			return big.NewInt(x), nil
		}
		mulMod(z, g, m)
	}
	powers, err := primePowers(ctx, m)
	if err != nil {
		return nil, err
	}
	x := newCongruence()
	for _, q := range powers {
		u := &units{ctx: ctx, meter: work.NewMeter(ctx, "", 0), p: q.p, m: q.value()}
		solvable := new(big.Int).Mod(h, u.m).Sign() == 0
		if new(big.Int).Mod(g, q.p).Sign() != 0 {
			if solvable, err = u.solve(x, new(big.Int).Mod(g, u.m), new(big.Int).Mod(h, u.m), q); err != nil {
				return nil, err
			}
		}
		if !solvable {
			return big.NewInt(-1), ctx.Err()
		}
	}
	least := x.residue.Sub(x.residue, big.NewInt(start))
	return least.Mod(least, x.modulus).Add(least, big.NewInt(start)), ctx.Err()
}

// units is the group modulo a power m of the prime p. It is cyclic unless p is 2.
type units struct {
	ctx   context.Context
	meter *work.Meter
	p, m  *big.Int
}

func (u *units) pow(x, e *big.Int) *big.Int { return factor.PowMod(u.meter, x, e, u.m) }

// solve narrows x to the exponents with g^x = h, and reports whether any are left.
func (u *units) solve(x congruence, g, h *big.Int, q primePower) (bool, error) {
	parts, err := primePowers(u.ctx, new(big.Int).Sub(q.p, one))
	if err != nil {
		return false, err
	}
	order := q.totient()
	parts = append(parts, primePower{q.p, q.e - 1})
	for i := range parts {
		for part := &parts[i]; part.e > 0 && u.meter.Err() == nil; part.e-- {
			smaller := new(big.Int).Quo(order, part.p)
			if u.pow(g, smaller).Cmp(one) != 0 {
				break
			}
			order = smaller
		}
	}
	if u.pow(h, order).Cmp(one) != 0 {
		return false, u.meter.Err()
	}
	for _, part := range parts[:len(parts)-1] {
		if size, _ := part.p.Float64(); part.e > 0 && size > maxLogPrime {
			return false, fmt.Errorf("m is too hard: the order of g has the prime factor %s, and the limit is %.0e", brief(part.p), maxLogPrime)
		}
	}
	for _, part := range parts {
		if part.e == 0 {
			continue
		}
		cofactor := new(big.Int).Quo(order, part.value())
		log := u.logOfPrimePower(u.pow(g, cofactor), u.pow(h, cofactor), part)
		if log == nil || !x.join(log, part.value()) {
			return false, u.meter.Err()
		}
	}
	return true, u.meter.Err()
}

// logOfPrimePower finds the low half of the digits and then the high half, for a g
// of the given order. It returns nil if h is no power of g, or the context has ended.
func (u *units) logOfPrimePower(g, h *big.Int, order primePower) *big.Int {
	if u.meter.Err() != nil {
		return nil
	}
	if order.e == 1 {
		return u.logOfPrime(g, h, order.p)
	}
	lower, upper := primePower{order.p, order.e / 2}, primePower{order.p, order.e - order.e/2}
	low := u.logOfPrimePower(u.pow(g, upper.value()), u.pow(h, upper.value()), lower)
	if low == nil {
		return nil
	}
	rest := mulMod(u.pow(g, new(big.Int).Sub(order.value(), low)), h, u.m)
	high := u.logOfPrimePower(u.pow(g, lower.value()), rest, upper)
	if high == nil {
		return nil
	}
	return high.Mul(high, lower.value()).Add(high, low)
}

// logOfPrime is logOfPrimePower for a g of the prime order q.
func (u *units) logOfPrime(g, h, q *big.Int) *big.Int {
	const fewToTry = 500
	switch {
	case q.Cmp(big.NewInt(fewToTry)) < 0:
		for x, z := int64(0), big.NewInt(1); x < q.Int64(); x++ {
			if z.Cmp(h) == 0 {
				return big.NewInt(x)
			}
			mulMod(z, g, u.m)
		}
		return nil
	case q.Cmp(u.p) == 0: // (1 + c·m/p)^x is 1 + x·c·m/p
		unit := new(big.Int).Quo(u.m, u.p)
		c := new(big.Int).Quo(g, unit)
		return mulMod(new(big.Int).Quo(h, unit), c.ModInverse(c, q), q)
	}
	// Elements whose order is prime to p are told apart modulo p.
	return rhoLog(u.ctx, new(big.Int).Mod(g, u.p), new(big.Int).Mod(h, u.p), q, u.p)
}

// walkSteps is the number of multipliers in a walk; Teske (2001) found that 20 make it as good as random.
const walkSteps = 32

// rhoLog is Pollard's method, for a g of the prime order q modulo p, and a power h
// of g. A walk multiplies by one of a few g^a·h^b, which its position selects. Once
// around its cycle, the product is 1: Σa + x·Σb ≡ 0.
func rhoLog(ctx context.Context, g, h, q, p *big.Int) *big.Int {
	cost := 14.0
	if !p.IsUint64() {
		cost = factor.ProductCost(p)
	}
	meter := work.NewMeter(ctx, "dlog", 2.5*cost*math.Exp2(wide.Log2(q)/2))
	defer meter.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for meter.Err() == nil {
		var a, b, steps [walkSteps]*big.Int
		for i := range steps {
			a[i], b[i] = fromWord(random.Uint64()), fromWord(random.Uint64())
			steps[i] = mulMod(new(big.Int).Exp(g, a[i], p), new(big.Int).Exp(h, b[i], p), p)
		}
		sumA, sumB := new(big.Int), new(big.Int)
		for i, count := range cycle(meter, cost, &steps, p) {
			sumA.Sub(sumA, a[i].Mul(a[i], fromWord(count)))
			sumB.Add(sumB, b[i].Mul(b[i], fromWord(count)))
		}
		if meter.Err() == nil && sumB.ModInverse(sumB, q) != nil {
			return mulMod(sumA, sumB, q)
		}
	}
	return nil
}

// cycle counts how often each step is taken around the walk's cycle, which it finds by Brent's method.
func cycle(meter *work.Meter, cost float64, steps *[walkSteps]*big.Int, p *big.Int) (counts [walkSteps]uint64) {
	const batch = 256
	choose := func(x uint64) uint64 { return x * 0x9e3779b97f4a7c15 >> 59 }
	// advance takes a batch of steps, unless it meets the mark.
	var advance func(setMark bool) (met bool)
	if p.IsUint64() {
		m := wide.NewMontgomery(p.Uint64())
		var words [walkSteps]uint64
		for i, step := range steps {
			words[i] = m.From(step.Uint64())
		}
		position, mark := m.One, m.One
		advance = func(setMark bool) bool {
			x := position
			if setMark {
				mark = x
			}
			for range batch {
				i := choose(x)
				counts[i]++
				if x = m.Mul(x, words[i]); x == mark {
					return true
				}
			}
			position = x
			return false
		}
	} else {
		var mark, product, quotient big.Int
		x := big.NewInt(1)
		advance = func(setMark bool) bool {
			if setMark {
				mark.Set(x)
			}
			for range batch {
				i := choose(uint64(x.Bits()[0]))
				counts[i]++
				if quotient.QuoRem(product.Mul(x, steps[i]), p, x); x.Cmp(&mark) == 0 {
					return true
				}
			}
			return false
		}
	}
	for batches := 1; ; batches *= 2 {
		clear(counts[:])
		for i := range batches {
			if advance(i == 0) || !meter.Add(batch*cost) {
				return counts
			}
		}
	}
}
