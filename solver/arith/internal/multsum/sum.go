package multsum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"sync"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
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

var errTooLarge = errors.New("the values of f are too large: take them modulo a number below 2^63")

// A method is a multiplicative g that a walk can use, where f = h * g.
type method interface {
	// exceptions lists the indices of the rough primes at which g is not f.
	exceptions() []int
	// support has bit e set unless h(p^e) is known to be 0, for a prime up to fitBound.
	support(index int) uint64
	// eulerFactor is g's at a prime. Any thread may call it.
	eulerFactor(m wide.Modulus, index int) eulerFactor
	// sums returns G at falling quotients of n, exactly or by f's modulus. It must not read f's values, which are still being taken.
	sums(meter *work.Meter, xs []uint64) (crt.List, error)
	cost() float64
}

// Sum returns Σ f(i) over 1 ≤ i ≤ n ≤ 10^16: exactly, or modulo a positive modulus
// if that is not nil. It calls f on this goroutine alone.
func Sum(ctx context.Context, n uint64, f Func, modulus *big.Int) (*big.Int, error) {
	s, err := newSamples(ctx, n, f, modulus)
	if err != nil {
		return nil, err
	}
	if n <= fitBound {
		basis, err := s.basis()
		if err != nil {
			return nil, err
		}
		return s.join(work.NewMeter(ctx, "multSum", 0), basis, s.sumTable)
	}
	method, err := s.choose(ctx)
	if err != nil {
		return nil, err
	}
	return s.sumBy(ctx, method)
}

// sumTable adds f term by term.
func (s *samples) sumTable(m wide.Modulus) uint64 {
	values := tabulate(m, s.n, s.primes, func(series []uint64, index int) { s.series(m, series, index) })
	accumulate(values, values, m.M)
	return values[s.n]
}

// choose infers the rule, and picks the method for it.
func (s *samples) choose(ctx context.Context) (_ method, err error) {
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
	if err := work.AtMost("n", s.n, MaxGeneralN); err != nil {
		return nil, fmt.Errorf("for this f, which powerful numbers do not suit, %w", err)
	}
	return newGeneral(s, largeCount(s.n))
}

// fitsLane reports whether sums of this degree can be taken with f's own modulus,
// in which they must divide by the rule's denominator, by 2, and by all up to the degree plus 1.
func (s *samples) fitsLane(degree int) bool {
	if s.modulus == nil || s.modulus.BitLen() > lanes.Bits {
		return false
	}
	divisors := new(big.Int).MulRange(1, int64(max(2, degree+1)))
	return wide.GCD(wide.Rem(divisors.Mul(divisors, s.rule.denominator), s.modulus.Uint64()), s.modulus.Uint64()) == 1
}

// sumBy lets other threads sum g while this one takes the rest of f's values.
func (s *samples) sumBy(ctx context.Context, method method) (*big.Int, error) {
	if err := s.reserve(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	meter := work.NewMeter(ctx, "multSum", s.completeCost()+method.cost()+2*walkCost*math.Sqrt(float64(s.n)))
	var (
		others   sync.WaitGroup
		atPoints crt.List
		sumsErr  error
	)
	defer meter.Close()
	defer others.Wait() // f may panic, or end this goroutine
	defer cancel()
	w := newWalk(s, method)
	others.Go(func() { atPoints, sumsErr = method.sums(meter, w.points()) })
	if err := s.complete(meter); err != nil {
		return nil, err
	}
	basis, err := s.basis()
	if err != nil {
		return nil, err
	}
	if others.Wait(); sumsErr != nil {
		return nil, sumsErr
	}
	return s.join(meter, basis, func(m wide.Modulus) uint64 { return w.sum(meter, m, atPoints) })
}

// hasWordModulus reports whether the sum can be taken with the caller's own modulus.
func (s *samples) hasWordModulus() bool { return s.modulus != nil && s.modulus.BitLen() <= modulusBits }

// basis is that modulus, or enough primes for the exact sum.
func (s *samples) basis() (*crt.Basis, error) {
	if s.hasWordModulus() {
		return crt.Of(s.modulus.Uint64()), nil
	}
	size := s.sumBits()
	if size > maxSumBits {
		return nil, errTooLarge
	}
	return crt.New(modulusBits, size), nil
}

// join puts the sum together from its residues.
func (s *samples) join(meter *work.Meter, basis *crt.Basis, residue func(wide.Modulus) uint64) (*big.Int, error) {
	residues := make([]uint64, len(basis.Moduli))
	if err := meter.Each(meter.Threads(), len(residues), func(_, i int) { residues[i] = residue(wide.NewModulus(basis.Moduli[i])) }); err != nil {
		return nil, err
	}
	sum := basis.Join(func(i int) uint64 { return residues[i] })
	if s.modulus != nil {
		sum.Mod(sum, s.modulus)
	}
	return sum, nil
}
