package sequence

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/field"
	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// A recurrence is a(n) = Σ coefficients[i]·a(n−1−i), from the first terms at
// index start on.
type recurrence struct {
	coefficients []*big.Int
	start        int
	first        []*big.Int
}

// Linear returns the sequence that starts with terms, at index 0, and goes on by
// the recurrence with the given coefficients. There must be a term for each of those.
func Linear(coefficients, terms []*big.Int, modulus *big.Int) Formula {
	start := len(terms) - len(coefficients)
	return Formula{Found: true, given: true, rule: &recurrence{coefficients, start, terms[start:]}, initial: terms[:start], modulus: modulus}
}

func (r *recurrence) next(terms []*big.Int) *big.Int {
	sum, product := new(big.Int), new(big.Int)
	for i, c := range r.coefficients {
		if c.Sign() != 0 {
			sum.Add(sum, product.Mul(c, terms[len(terms)-1-i]))
		}
	}
	return sum
}

// extend returns at least count terms from index start, unless ctx ends.
func (r *recurrence) extend(ctx context.Context, count int) []*big.Int {
	terms := slices.Clip(r.first)
	for len(terms) < count && ctx.Err() == nil {
		terms = append(terms, r.next(terms))
	}
	return terms
}

// explains reports whether r gives the terms, which are from index start.
func (r *recurrence) explains(ctx context.Context, terms []*big.Int) bool {
	for n := len(r.first); n < len(terms); n++ {
		if ctx.Err() != nil || r.next(terms[:n]).Cmp(terms[n]) != 0 {
			return false
		}
	}
	return true
}

func (r *recurrence) at(ctx context.Context, n *big.Int) (*big.Int, error) {
	return r.atMod(ctx, n, nil)
}

// atMod finds x^(n − start) modulo the characteristic polynomial, by squaring. Its
// coefficients weigh the first terms. That takes O(order²·log n) multiplications
// (Fiduccia, 1985). m may be nil.
func (r *recurrence) atMod(ctx context.Context, n, m *big.Int) (*big.Int, error) {
	steps := new(big.Int).Sub(n, integer(r.start))
	if m != nil {
		if f, ok := field.Of(m); ok {
			return r.inWords(ctx, steps, f)
		}
	}
	power, size := polynomial{big.NewInt(1)}, 1
	for bit := steps.BitLen() - 1; bit >= 0; bit-- {
		var err error
		if power, err = r.square(ctx, power, int(steps.Bit(bit)), m); err != nil {
			return nil, err
		}
		before := size
		size = slices.MaxFunc(power, (*big.Int).CmpAbs).BitLen()
		// Once each squaring doubles the size, the final size is known.
		doubling := size > 1<<12 && 10*size > 19*before
		if m == nil && (size > maxBits || doubling && (bit > 24 || int64(size)<<bit > maxBits+maxBits/50)) {
			return nil, errTooLarge
		}
	}
	sum := new(big.Int)
	for i, c := range power {
		sum.Add(sum, c.Mul(c, r.first[i]))
	}
	return reduce(sum, m), nil
}

// square returns p²·x^shift, reduced.
func (r *recurrence) square(ctx context.Context, p polynomial, shift int, m *big.Int) (polynomial, error) {
	q, product := zeros(2*len(p)-1+shift), new(big.Int)
	for i, a := range p {
		for j, b := range p[:i+1] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if product.Mul(a, b); j < i {
				product.Lsh(product, 1)
			}
			q[i+j+shift].Add(q[i+j+shift], product)
		}
	}
	for top := len(q) - 1; top >= 0; top-- {
		if reduce(q[top], m); top >= len(r.coefficients) {
			for i, c := range r.coefficients {
				q[top-1-i].Add(q[top-1-i], product.Mul(c, q[top]))
			}
			q = q[:top]
		}
	}
	return q, nil
}

// inWords is atMod for a modulus that fits a word, where it is some 20 times as fast.
func (r *recurrence) inWords(ctx context.Context, steps *big.Int, f field.Field) (*big.Int, error) {
	rising, order := f.Reduce(r.coefficients), len(r.coefficients)
	slices.Reverse(rising)
	power := []uint64{f.Int(1)}
	for bit := steps.BitLen() - 1; bit >= 0; bit-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		shift := int(steps.Bit(bit))
		square := make([]uint64, 2*len(power)-1+shift)
		for i, c := range power {
			f.AddScaled(square[i+shift:], power, c)
		}
		for top := len(square) - 1; top >= order; top-- {
			f.AddScaled(square[top-order:], rising, square[top])
		}
		power = square[:min(len(square), order)]
	}
	slices.Reverse(power)
	return new(big.Int).SetUint64(f.Predict(power, f.Reduce(r.first[:len(power)]))), nil
}

func (r *recurrence) bits() float64 {
	return bitsOf(r.coefficients...) + bitsOf(r.first...) + float64(2*len(r.first))
}

func (r *recurrence) kind() string {
	return fmt.Sprintf("a linear recurrence of order %d", len(r.coefficients))
}

func (r *recurrence) write(n notation.Notation, name string) string {
	const mostTerms = 40
	if len(r.coefficients) <= mostTerms {
		if text, ok := r.writePowers(n); ok {
			return text
		}
	}
	var terms []notation.Term
	for i, c := range r.coefficients {
		if !isZero(c) {
			terms = append(terms, notation.Term{Coefficient: c, Factor: termAt(n, name, -i-1)})
		}
	}
	if len(terms) > mostTerms {
		terms = slices.Replace(terms, 8, len(terms)-2, notation.Times(1, n.Math("…")))
	}
	return name + "(n) = " + n.Sum(terms...) + writeFirst(n, name, r.start, r.first)
}
