package arith

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
)

// A Sequence is an integer function of n ≥ 1. Its value at 0 is taken to be 0.
type Sequence interface {
	// Eval sets z to the value at n. It must not keep z.
	Eval(z *big.Int, n uint64)
}

// A Func is a Sequence given by a function.
type Func func(z *big.Int, n uint64)

// Eval calls f.
func (f Func) Eval(z *big.Int, n uint64) { f(z, n) }

// A QuasiPolynomial is a Sequence with one polynomial for each residue of n.
// Its value is ⌊Σ Numerators[n mod period][i]·n^i / Denominator⌋, where the
// period is len(Numerators). It must not change while it is in use.
type QuasiPolynomial struct {
	Numerators  [][]*big.Int
	Denominator *big.Int // positive
	// Initial holds the values from n = 0 on that replace the formula's.
	Initial []*big.Int
}

// Eval sets z to the value at n.
func (p QuasiPolynomial) Eval(z *big.Int, n uint64) {
	if n < uint64(len(p.Initial)) {
		z.Set(p.Initial[n])
		return
	}
	var x big.Int
	x.SetUint64(n)
	z.SetInt64(0)
	for _, c := range slices.Backward(p.Numerators[n%uint64(len(p.Numerators))]) {
		z.Add(z.Mul(z, &x), c)
	}
	z.DivMod(z, p.Denominator, &x)
}

// checkSequence returns s, with a pointer to a QuasiPolynomial followed, or why
// it cannot be evaluated.
func checkSequence(s Sequence) (Sequence, error) {
	switch s := s.(type) {
	case nil:
	case Func:
		if s != nil {
			return s, nil
		}
	case *QuasiPolynomial:
		if s != nil {
			return checkSequence(*s)
		}
	case QuasiPolynomial:
		return s, s.check()
	default:
		return s, nil
	}
	return nil, errors.New("the sequence is nil")
}

func (p QuasiPolynomial) check() error {
	hasNil := func(numbers []*big.Int) bool { return slices.Contains(numbers, nil) }
	switch {
	case len(p.Numerators) == 0:
		return errors.New("a quasi-polynomial needs at least one numerator")
	case p.Denominator == nil || p.Denominator.Sign() <= 0:
		return errors.New("a quasi-polynomial needs a positive denominator")
	case hasNil(p.Initial) || slices.ContainsFunc(p.Numerators, hasNil):
		return errors.New("a quasi-polynomial holds a nil number")
	}
	return nil
}

// A stream is the fast path of Count.At.
type stream interface {
	At(ctx context.Context, label string, n uint64) (*big.Int, error)
}

// stream returns nil unless the differences of p are small, and at most cubic on the
// residues of a short period.
func (p QuasiPolynomial) stream(skip []uint64) stream {
	const maxCycle, maxInitial = 1 << 12, 1 << 10
	aboveQuartic := func(c []*big.Int) bool {
		return len(c) > 5 && slices.ContainsFunc(c[5:], func(c *big.Int) bool { return c.Sign() != 0 })
	}
	if slices.ContainsFunc(p.Numerators, aboveQuartic) || len(p.Initial) > maxInitial || !mobius.CanSkip(skip) ||
		p.Denominator.Cmp(big.NewInt(int64(maxCycle/len(p.Numerators)))) > 0 {
		return nil
	}
	// With its rounding, the formula is a quartic on each residue of this cycle.
	// So is any combination of its shifts, which is 0 for good if it is for 5 cycles.
	cycle := len(p.Numerators) * int(p.Denominator.Int64())
	formula := QuasiPolynomial{Numerators: p.Numerators, Denominator: p.Denominator}
	var zero big.Int
	formula.Eval(&zero, 0)
	q, ok := differences(formula, &zero, max(5*cycle+4*mobius.MaxPeriod, len(p.Initial)))
	early, earlyOK := differences(p, new(big.Int), max(1, len(p.Initial)))
	if !ok || !earlyOK {
		return nil
	}
	var steps mobius.Steps
	for k := range early {
		if early[k] -= q[k]; early[k] != 0 {
			steps.Early = early[:k+1]
		}
	}
	within := func(limit int64, numbers ...[]int64) bool {
		return !slices.ContainsFunc(slices.Concat(numbers...), func(v int64) bool { return max(v, -v) > limit })
	}
	if period := periodOf(q, 1); period > 0 {
		for r := 0; r < period && !within(0, q); r++ {
			steps.Value, steps.Slope = append(steps.Value, q[r]), append(steps.Slope, q[r+period]-q[r])
		}
		if within(mobius.MaxStep, steps.Value, steps.Slope, steps.Early) {
			return mobius.NewStream(steps, skip)
		}
	}
	if period := periodOf(q, 3); period > 0 && within(mobius.MaxQuarticStep, q[:4*period], steps.Early) {
		return mobius.NewQuartic(q[:4*period], steps.Early, skip)
	}
	return nil
}

// differences returns s(k) − s(k−1) for k from 1 to n, with the given s(0), if
// all are below 2^60.
func differences(s Sequence, zero *big.Int, n int) ([]int64, bool) {
	q := make([]int64, n)
	last, next := new(big.Int).Set(zero), new(big.Int)
	for k := range q {
		s.Eval(next, uint64(k+1))
		if last.Sub(next, last).BitLen() > 60 {
			return nil, false
		}
		q[k] = last.Int64()
		last, next = next, last
	}
	return q, true
}

// periodOf is the least period on whose residues q is a polynomial of the degree, or 0.
func periodOf(q []int64, degree int) int {
	for m := 1; m <= mobius.MaxPeriod; m++ {
		rest := slices.Clone(q)
		for range degree + 1 {
			for k := range len(rest) - m {
				rest[k] -= rest[k+m]
			}
			rest = rest[:len(rest)-m]
		}
		if !slices.ContainsFunc(rest, func(d int64) bool { return d != 0 }) {
			return m
		}
	}
	return 0
}
