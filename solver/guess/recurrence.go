package guess

import (
	"context"
	"fmt"
	"math/big"
	"slices"
)

// A recurrence is a(n) = Σ coefficients[i]·a(n−1−i), from the first terms at
// index start on.
type recurrence struct {
	coefficients []*big.Int
	start        int
	first        []*big.Int
}

func newRecurrence(c []residue, start int, terms []*big.Int) *recurrence {
	r := &recurrence{start: start, first: terms[:len(c):len(c)]}
	for _, coefficient := range c {
		r.coefficients = append(r.coefficients, big.NewInt(coefficient.signed()))
	}
	return r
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

// extend returns at least count terms, from index start.
func (r *recurrence) extend(ctx context.Context, count int) ([]*big.Int, error) {
	terms := r.first
	for len(terms) < count && ctx.Err() == nil {
		terms = append(terms, r.next(terms))
	}
	return terms, ctx.Err()
}

func (r *recurrence) explains(ctx context.Context, terms []*big.Int, start int) (bool, error) {
	for n := start + len(r.first); n < len(terms); n++ {
		if err := ctx.Err(); err != nil || r.next(terms[:n]).Cmp(terms[n]) != 0 {
			return false, err
		}
	}
	return true, nil
}

// at finds x^(n − start) modulo the characteristic polynomial, by squaring. Its
// coefficients weigh the first terms.
func (r *recurrence) at(ctx context.Context, n *big.Int) (*big.Int, error) {
	steps := new(big.Int).Sub(n, big.NewInt(int64(r.start)))
	power, size := polynomial{big.NewInt(1)}, 1
	for bit := steps.BitLen() - 1; bit >= 0; bit-- {
		var err error
		if power, err = r.square(ctx, power, int(steps.Bit(bit))); err != nil {
			return nil, err
		}
		before := size
		size = slices.MaxFunc(power, (*big.Int).CmpAbs).BitLen()
		// Once each squaring doubles the size, the final size is known.
		if doubling := size > 1<<12 && 10*size > 19*before; size > maxBits || doubling && (bit > 24 || int64(size)<<bit > maxBits+maxBits/50) {
			return nil, errTooLarge
		}
	}
	sum := new(big.Int)
	for i, c := range power {
		sum.Add(sum, c.Mul(c, r.first[i]))
	}
	return sum, nil
}

// square returns p²·x^shift, reduced.
func (r *recurrence) square(ctx context.Context, p polynomial, shift int) (polynomial, error) {
	q := make(polynomial, 2*len(p)-1+shift)
	for i := range q {
		q[i] = new(big.Int)
	}
	product := new(big.Int)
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
	for top := len(q) - 1; top >= len(r.coefficients); top-- {
		for i, c := range r.coefficients {
			q[top-1-i].Add(q[top-1-i], product.Mul(c, q[top]))
		}
		q = q[:top]
	}
	return q, nil
}

func (r *recurrence) kind() string {
	return fmt.Sprintf("a linear recurrence of order %d", len(r.coefficients))
}
