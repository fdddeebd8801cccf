package multsum

import (
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A powerful serves an f that agrees at primes with an easy function. Its g is that
// function, on the numbers that are free of a few small primes.
type powerful struct {
	convolution
	samples *samples
	unusual []int   // the exceptions
	steps   float64 // of the hyperbola sums, over √n
}

func newPowerful(s *samples, factors []easyFactor) *powerful {
	p := &powerful{convolution: convolution{factors: factors, common: isCommon(factors)}, samples: s, steps: 1.5}
	for i := firstRough; i < s.firstFitted; i++ {
		if prime := uint64(s.primes[i]); !s.rule.classes.has(prime) || !s.rule.holds(prime, s.values[1].at(i)) {
			p.unusual = append(p.unusual, i)
		}
	}
	for i, prime := range sieve.WheelPrimes {
		with := p.multiples(i)
		p.wheel = append(p.wheel, prime)
		without := p.multiples(i) * (1 - 1/float64(prime))
		// Leaving a prime out of g thins each hyperbola sum, and mostly makes more of them.
		leaveOut := len(factors) == 2 && without < with
		switch {
		case p.common:
			leaveOut = prime == 2
		case p.hasMobius(): // which a mertens must hold
			leaveOut = prime == 2 || prime < 13 && (leaveOut || len(factors) == 1)
		}
		if !leaveOut {
			p.wheel, without = p.wheel[:len(p.wheel)-1], with
		}
		p.steps *= without
	}
	return p
}

// multiples is Σ 1/√q over the powers q of a prime at which h is not 0: the sum up to n/q takes √(n/q) steps.
func (p *powerful) multiples(index int) float64 {
	sum := 1.0
	for e, support := 1, p.support(index); e < maxSeries; e++ {
		sum += float64(support>>e&1) * math.Pow(float64(p.samples.primes[index]), -float64(e)/2)
	}
	return sum
}

// crowding is how many times as many d the exceptions make.
func (p *powerful) crowding() float64 {
	factor := 1.0
	for _, i := range p.unusual {
		factor *= 1 + 1/math.Sqrt(float64(p.samples.primes[i]))
	}
	return factor
}

func (p *powerful) hasMobius() bool { return slices.ContainsFunc(p.factors, easyFactor.isMobius) }

func (p *powerful) exceptions() []int { return p.unusual }

// factorsAt is the factors of g at a prime.
func (p *powerful) factorsAt(index int) []easyFactor {
	if index < firstRough && slices.Contains(p.wheel, sieve.WheelPrimes[index]) {
		return nil
	}
	return p.factors
}

// support divides f's series by g's exactly. That of μ is 1 − z, and the others are geometric.
func (p *powerful) support(index int) (support uint64) {
	s, prime := p.samples, uint64(p.samples.primes[index])
	h := []*big.Int{big.NewInt(1)}
	for e := 1; e < len(s.values) && index < s.values[e].len(); e++ {
		h = append(h, new(big.Int).Set(s.values[e].at(index)))
	}
	for _, f := range p.factorsAt(index) {
		ratio, term := new(big.Int).Exp(new(big.Int).SetUint64(prime), big.NewInt(int64(f.degree)), nil), new(big.Int)
		ratio.Mul(ratio, big.NewInt(int64(f.sign(prime))))
		for e := 1; e < len(h); e++ {
			if last := len(h) - e; f.isMobius() {
				h[e].Add(h[e], h[e-1])
			} else {
				h[last].Sub(h[last], term.Mul(ratio, h[last-1]))
			}
		}
	}
	for e, value := range h {
		if s.hasWordModulus() {
			value.Rem(value, s.modulus)
		}
		if value.Sign() != 0 {
			support |= 1 << e
		}
	}
	return support
}

func (p *powerful) eulerFactor(m wide.Modulus, index int) (factor eulerFactor) {
	factors := p.factorsAt(index)
	for i := range factors {
		if factors[i].isMobius() {
			factor.mobius++
		} else {
			factor.ratios[i] = factors[i].at(m, uint64(p.samples.primes[index]))
		}
	}
	return factor
}

// basis is for G, whose terms have at most d(i)·i^degree each.
func (p *powerful) basis() *crt.Basis {
	s, degree := p.samples, 0
	for _, f := range p.factors {
		degree = max(degree, f.degree)
	}
	if s.fitsLane(degree) {
		return crt.Of(s.modulus.Uint64())
	}
	return crt.New(lanes.Bits, sigmaSumBits(s.n, degree))
}

func (p *powerful) cost() (cycles float64) {
	if p.hasMobius() {
		cycles = mobius.TableCost(p.samples.n, nil)
	}
	if len(p.factors) == 2 {
		cycles += p.stepCost() * p.steps * p.crowding() * math.Sqrt(float64(p.samples.n)) * float64(passes(len(p.basis().Moduli)))
	}
	return cycles
}

func (p *powerful) sums(meter *work.Meter, xs []uint64) (_ crt.List, err error) {
	c := p.convolution
	if c.meter = meter; p.hasMobius() {
		if c.mertens, err = newMertens(meter, xs[0], p.wheel); err != nil {
			return crt.List{}, err
		}
	}
	return c.sums(p.basis(), xs)
}
