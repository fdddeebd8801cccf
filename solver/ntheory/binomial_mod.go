package ntheory

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// BinomialMod returns Binomial(n, k) modulo m > 0, from 0 to m − 1.
//
// It works modulo each prime power p^e of m. That takes about min(k, n − k) steps,
// or p steps for each digit of n in base p, whichever is fewer; so n may be huge
// where the primes are small. It refuses what would take more than about a minute.
// Repeated calls with one prime and n below 2^23 share a table of factorials.
func BinomialMod(ctx context.Context, n, k, m *big.Int) (*big.Int, error) {
	if err := cmp.Or(positive("m", m), short("n", n), short("k", k)); err != nil {
		return nil, err
	}
	n, k, sign := standardBinomial(n, k)
	if sign == 0 {
		return new(big.Int), nil
	}
	z, err := binomialMod(ctx, n, k, m)
	if err != nil {
		return nil, err
	}
	return mulMod(z, big.NewInt(sign), m), nil
}

func binomialMod(ctx context.Context, n, k, m *big.Int) (*big.Int, error) {
	if m.BitLen() > 128 && binomialBits(n, k) < MaxBits/4 { // m may be hard to factor
		return binomial(ctx, n, k.Uint64())
	}
	powers, err := primePowers(ctx, m)
	if err != nil {
		return nil, err
	}
	methods, total := make([]binomialMethod, len(powers)), 0.0
	for i, q := range powers {
		if methods[i] = chooseMethod(n, k, q); methods[i].cycles > maxCycles {
			return nil, fmt.Errorf("k and n − k are too large for the factor %s of m: it would take some %.0e steps", brief(q.value()), methods[i].cycles/wordStep)
		}
		total += methods[i].cycles
	}
	meter := work.NewMeter(ctx, "binomial", total)
	defer meter.Close()
	c := newCongruence()
	for i, method := range methods {
		residue := method.run(meter)
		if err := meter.Err(); err != nil {
			return nil, err
		}
		if len(methods) == 1 {
			return residue, nil
		}
		c.join(residue, powers[i].value())
	}
	return c.residue, nil
}

// A binomialMethod gives a binomial modulo a prime power. Its result means nothing once the meter has stopped.
type binomialMethod struct {
	cycles float64
	run    func(*work.Meter) *big.Int
}

const wordStep = 20 // cycles

func chooseMethod(n, k *big.Int, q primePower) binomialMethod {
	if q.e == 1 && q.p.IsUint64() {
		return byLucas(n, k, q.p.Uint64())
	}
	modulus := q.value()
	exponent := valuation(n, q.p)
	exponent.Sub(exponent, valuation(k, q.p)).Sub(exponent, valuation(new(big.Int).Sub(n, k), q.p))
	if exponent.Cmp(big.NewInt(int64(q.e))) >= 0 {
		return binomialMethod{0, func(*work.Meter) *big.Int { return new(big.Int) }}
	}
	finish := func(above, below *big.Int) *big.Int {
		return mulMod(mulMod(above, below.ModInverse(below, modulus), modulus), exponent.Exp(q.p, exponent, nil), modulus)
	}
	step := 2 * factor.ProductCost(modulus)
	count, _ := k.Float64()
	p, _ := q.p.Float64()
	e, size := float64(q.e), float64(modulus.BitLen())
	levels := float64(n.BitLen())/wide.Log2(q.p) + 1
	if steps := e*(p+2*e*size) + 3*levels*(p+e*size); steps < 4*count {
		return binomialMethod{steps * step, func(meter *work.Meter) *big.Int {
			f := newUnitFactorials(meter, step, q)
			return finish(f.at(n), mulMod(f.at(k), f.at(new(big.Int).Sub(n, k)), modulus))
		}}
	}
	step += 2 * factor.ProductCost(n)
	return binomialMethod{2 * count * step, func(meter *work.Meter) *big.Int {
		run := func(last *big.Int) *big.Int { // the product of k numbers, without their factors p
			z, x, unit := big.NewInt(1), new(big.Int).Set(last), new(big.Int)
			for i := k.Uint64(); i > 0 && meter.Add(step); i-- {
				factor.Remove(unit.Set(x), q.p)
				mulMod(z, unit, modulus)
				x.Sub(x, one)
			}
			return z
		}
		return finish(run(n), run(k))
	}}
}

// valuation is the exponent of p in n!, by Legendre's formula.
func valuation(n, p *big.Int) *big.Int {
	sum := new(big.Int)
	for x := new(big.Int).Quo(n, p); x.Sign() > 0; x.Quo(x, p) {
		sum.Add(sum, x)
	}
	return sum
}

// byLucas multiplies the binomials of the digits of n and k in base p (Lucas, 1878).
func byLucas(n, k *big.Int, p uint64) binomialMethod {
	var digits [][2]uint64
	cycles, base := 0.0, fromWord(p)
	for n, k := new(big.Int).Set(n), new(big.Int).Set(k); k.Sign() > 0; n, k = n.Quo(n, base), k.Quo(k, base) {
		a, b := wide.Rem(n, p), wide.Rem(k, p)
		if b > a {
			return binomialMethod{0, func(*work.Meter) *big.Int { return new(big.Int) }}
		}
		b = min(b, a-b)
		digits, cycles = append(digits, [2]uint64{a, b}), cycles+wordStep*float64(b)
	}
	return binomialMethod{cycles, func(meter *work.Meter) *big.Int {
		m := wide.NewModulus(p)
		above, below := uint64(1), uint64(1)
		for _, digit := range digits {
			a, b := digit[0], digit[1]
			if table := factorials.upTo(m, a, b); table != nil {
				above, below = m.Mul(above, table[a]), m.Mul(below, m.Mul(table[b], table[a-b]))
				continue
			}
			const batch = 1 << 12
			for i := uint64(1); i <= b && (i%batch != 0 || meter.Add(batch*wordStep)); i++ {
				above, below = m.Mul(above, a-b+i), m.Mul(below, i)
			}
		}
		inverse, _ := wide.InvMod(below, p)
		return fromWord(m.Mul(above, inverse))
	}}
}

// A factorialTable serves the last prime that was asked for. It grows only once
// the calls that went without it have cost as much as it would.
type factorialTable struct {
	mu     sync.Mutex
	prime  uint64
	values []uint64 // only ever appended to
	spent  uint64
}

var factorials factorialTable

// upTo returns the factorials up to n at least, or nil if the caller should take its steps.
func (t *factorialTable) upTo(m wide.Modulus, n, steps uint64) []uint64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.prime != m.M {
		t.prime, t.values, t.spent = m.M, []uint64{1}, 0
	}
	if t.spent += steps; n >= 1<<23 || n >= t.spent+uint64(len(t.values)) {
		return nil
	}
	for i := uint64(len(t.values)); i <= n; i++ {
		t.values = append(t.values, m.Mul(t.values[i-1], i))
	}
	return t.values
}

// unitFactorials gives n! without its factors p, modulo p^e.
//
// The product of the units from px to p(x + 2^j) is a polynomial in x whose term of
// degree d is a multiple of p^d, so e terms are all of it. Each such polynomial is
// the last one times a shift of itself.
type unitFactorials struct {
	meter   *work.Meter
	step    float64
	p       *big.Int
	modulus *big.Int
	blocks  [][]*big.Int // by j, and then by degree
}

func newUnitFactorials(meter *work.Meter, step float64, q primePower) *unitFactorials {
	f := &unitFactorials{meter: meter, step: step, p: q.p, modulus: q.value()}
	zero := func() []*big.Int {
		terms := make([]*big.Int, q.e)
		for i := range terms {
			terms[i] = new(big.Int)
		}
		return terms
	}
	var t big.Int
	addProduct := func(z, x, y *big.Int) { z.Add(z, t.Mul(x, y)).Mod(z, f.modulus) }
	block := zero()
	block[0].SetInt64(1)
	for i := big.NewInt(1); i.Cmp(q.p) < 0 && meter.Add(step*float64(q.e)); i.Add(i, one) { // times px + i
		for d := q.e - 1; d >= 0; d-- {
			if mulMod(block[d], i, f.modulus); d > 0 {
				addProduct(block[d], block[d-1], q.p)
			}
		}
	}
	for shift := big.NewInt(1); len(f.blocks) < f.modulus.BitLen() && meter.Add(step*float64(q.e*q.e)); shift.Lsh(shift, 1) {
		f.blocks = append(f.blocks, block)
		shifted, next := zero(), zero()
		for d := range block {
			shifted[d].Set(block[d])
		}
		for low := range shifted {
			for d := q.e - 2; d >= low; d-- {
				addProduct(shifted[d], shifted[d+1], shift)
			}
		}
		for d := range next {
			for i := range d + 1 {
				addProduct(next[d], block[i], shifted[d-i])
			}
		}
		block = next
	}
	return f
}

// at is the product, over x = n, n/p, n/p², …, of the units up to x.
func (f *unitFactorials) at(n *big.Int) *big.Int {
	z, period := big.NewInt(1), new(big.Int).Lsh(f.modulus, 1) // all the units multiply to ±1
	for x := new(big.Int).Set(n); x.Sign() > 0 && f.meter.Err() == nil; x.Quo(x, f.p) {
		end := new(big.Int).Mod(x, period)
		whole, done := new(big.Int).Quo(end, f.p), new(big.Int)
		for j, block := range slices.Backward(f.blocks) {
			if whole.Bit(j) == 1 {
				value := new(big.Int)
				for _, term := range slices.Backward(block) {
					mulMod(value, done, f.modulus).Add(value, term)
				}
				mulMod(z, value, f.modulus)
				done.SetBit(done, j, 1)
			}
		}
		for start := done.Mul(done, f.p); end.Cmp(start) > 0 && f.meter.Add(f.step); end.Sub(end, one) {
			mulMod(z, end, f.modulus)
		}
	}
	return z
}
