package arith

import (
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

// steps returns the differences of p, if they are small and linear on the
// residues of a short period.
func (p QuasiPolynomial) steps() (steps mobius.Steps, ok bool) {
	const maxCycle, maxInitial = 1 << 12, 1 << 10
	aboveQuadratic := func(c []*big.Int) bool {
		return len(c) > 3 && slices.ContainsFunc(c[3:], func(c *big.Int) bool { return c.Sign() != 0 })
	}
	if slices.ContainsFunc(p.Numerators, aboveQuadratic) || len(p.Initial) > maxInitial ||
		p.Denominator.Cmp(big.NewInt(int64(maxCycle/len(p.Numerators)))) > 0 {
		return steps, false
	}
	// With its rounding, the formula is a quadratic on each residue of this cycle.
	// So is any combination of its shifts, which is 0 for good if it is for 3 cycles.
	cycle := len(p.Numerators) * int(p.Denominator.Int64())
	formula := QuasiPolynomial{Numerators: p.Numerators, Denominator: p.Denominator}
	var zero big.Int
	formula.Eval(&zero, 0)
	q, ok := differences(formula, &zero, max(3*cycle+2*mobius.MaxPeriod, len(p.Initial)))
	early, earlyOK := differences(p, new(big.Int), max(1, len(p.Initial)))
	period := linearPeriod(q)
	if !ok || !earlyOK || period == 0 {
		return steps, false
	}
	for r := range period {
		steps.Value = append(steps.Value, q[r])
		steps.Slope = append(steps.Slope, q[r+period]-q[r])
	}
	for k := range early {
		if early[k] -= q[k]; early[k] != 0 {
			steps.Early = early[:k+1]
		}
	}
	if !slices.ContainsFunc(q, func(step int64) bool { return step != 0 }) {
		steps.Value, steps.Slope = nil, nil
	}
	tooLarge := func(v int64) bool { return max(v, -v) > mobius.MaxStep }
	return steps, !slices.ContainsFunc(slices.Concat(steps.Value, steps.Slope, steps.Early), tooLarge)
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

// linearPeriod is the least period on whose residues q is linear, or 0.
func linearPeriod(q []int64) int {
	for m := 1; m <= mobius.MaxPeriod && 2*m < len(q); m++ {
		k := 0
		for k+2*m < len(q) && q[k]+q[k+2*m] == 2*q[k+m] {
			k++
		}
		if k+2*m == len(q) {
			return m
		}
	}
	return 0
}
