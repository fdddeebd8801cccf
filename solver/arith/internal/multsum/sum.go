package multsum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

const (
	// MaxGeneralN is the largest n where powerful numbers do not apply. Floats divide exactly up to there.
	MaxGeneralN = 1e15

	maxBytes   = 8e9
	maxSumBits = 20_000
	// maxCrowding is where exceptions make powerful numbers the slower method.
	maxCrowding = 12
)

// A method takes the sum modulo one word after another.
type method interface {
	cost(moduli int) float64
	prepare(m *work.Meter) error
	sum(m wide.Modulus) (uint64, error)
}

// Sum returns Σ f(i) over 1 ≤ i ≤ n ≤ 10^16: exactly, or modulo a positive modulus
// if that is not nil. It calls f on this goroutine alone, before any other starts.
func Sum(ctx context.Context, n uint64, f Func, modulus *big.Int) (*big.Int, error) {
	s := newSamples(n, f, modulus)
	method, err := s.choose(ctx)
	if err != nil {
		return nil, err
	}
	return s.sumBy(ctx, method)
}

// choose infers the rule, and picks the method for it.
func (s *samples) choose(ctx context.Context) (_ method, err error) {
	if s.n > fitBound {
		if s.rule, err = s.infer(ctx); err != nil {
			return nil, err
		}
		factors, easy := s.findEasy()
		if easy {
			s.rule = easyRule(factors, s.rule.classes, s.modulus)
		}
		if s.liftValues(); easy {
			if p := newPowerful(s, factors); p.crowding() <= maxCrowding {
				return p, nil
			}
		}
	}
	if err := work.AtMost("n", s.n, MaxGeneralN); err != nil {
		return nil, fmt.Errorf("for this f, which powerful numbers do not suit, %w", err)
	}
	g := newGeneral(s, largeCount(s.n))
	for _, term := range g.terms {
		if bytes := 24 * math.Sqrt(float64(s.n)) * float64(term.classes.count()); bytes > maxBytes {
			return nil, fmt.Errorf("n is too large for an f that depends on p modulo %d: its tables would take %.0f GB", term.classes.modulus, bytes/1e9)
		}
	}
	return g, nil
}

// isDirect reports whether the sum can be taken with the caller's own modulus.
func (s *samples) isDirect() bool {
	if s.modulus == nil || s.modulus.BitLen() > modulusBits {
		return false
	}
	// The denominators of power sums lengthen their tables.
	const longest = 1e6
	return s.rule == nil || s.rule.denominator.BitLen() == 1 &&
		lcm(denominators(s.modulus.Uint64(), len(s.rule.polynomials[0])-1), sieve.Primorial) <= longest
}

func (s *samples) sumBy(ctx context.Context, method method) (*big.Int, error) {
	likely := 1
	if !s.isDirect() { // from f's values at primes alone
		likely = int(min(s.sumBits(), maxSumBits)/modulusBits) + 1
	}
	meter := work.NewMeter(ctx, "multSum", s.completeCost()+method.cost(likely))
	defer meter.Close()
	if err := s.complete(meter); err != nil {
		return nil, err
	}
	var moduli []uint64
	var basis *crt.Basis
	if s.isDirect() {
		moduli = []uint64{s.modulus.Uint64()}
	} else if size := s.sumBits(); size > maxSumBits {
		return nil, errors.New("the values of f are too large: take them modulo a number below 2^63")
	} else {
		basis = crt.New(modulusBits, size)
		moduli = basis.Primes
	}
	if err := method.prepare(meter); err != nil {
		return nil, err
	}
	residues := make([]uint64, len(moduli))
	for i, modulus := range moduli {
		var err error
		if residues[i], err = method.sum(wide.NewModulus(modulus)); err != nil {
			return nil, err
		}
	}
	if basis == nil {
		return new(big.Int).SetUint64(residues[0]), nil
	}
	sum := basis.Join(func(i int) uint64 { return residues[i] })
	if s.modulus != nil {
		sum.Mod(sum, s.modulus)
	}
	return sum, nil
}
