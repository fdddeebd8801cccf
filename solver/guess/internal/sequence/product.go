package sequence

import (
	"context"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// An eulerProduct gives the coefficient of x^(n − start) in Π (1 − xᵏ)^(−e(k))
// over k ≥ 1. That counts the partitions in which a part k comes in e(k) colours.
type eulerProduct struct {
	exponents Formula
	start     int
}

const (
	// Finding n exponents, or n terms, takes n²/2 multiplications.
	maxProductTerms = 2000
	maxProductIndex = 20_000
)

// product proposes a product whose exponents are a quasi-polynomial. It inverts the
// Euler transform: with c(n) = Σ d·e(d) over d | n, n·a(n) = Σ c(k)·a(n−k)
// (Bernstein and Sloane, "Some canonical sequences of integers", 1995).
func (s sample) product(ctx context.Context) []Formula {
	terms := s.terms[s.zeros:]
	if len(terms) < 2*minSpare || len(terms) > maxProductTerms || s.zeros > maxExceptions || !isOne(terms[0]) {
		return nil
	}
	c, weighted := make([]*big.Int, len(terms)), make([]*big.Int, len(terms))
	for n := 1; n < len(terms); n++ {
		c[n] = new(big.Int).Mul(integer(n), terms[n])
		// The exponents of other sequences grow exponentially, unlike a quasi-polynomial.
		if c[n].Sub(c[n], convolution(c, terms, n, n-1)); c[n].BitLen() > 64 || ctx.Err() != nil {
			return nil
		}
		weighted[n] = new(big.Int).Set(c[n])
	}
	for d := 1; d < len(terms); d++ {
		for n := 2 * d; n < len(terms); n += d {
			weighted[n].Sub(weighted[n], weighted[d])
		}
		weighted[d].Quo(weighted[d], integer(d))
	}
	for _, e := range newSample(weighted[1:], 1).classic(ctx) {
		if _, ok := e.rule.(*quasiPolynomial); ok && e.Found {
			return []Formula{s.candidate(&eulerProduct{e, s.first + s.zeros}, s.zeros, e.Spare, 0)}
		}
	}
	return nil
}

// convolution is Σ c[k]·terms[n−k] over 1 ≤ k ≤ last.
func convolution(c, terms []*big.Int, n, last int) *big.Int {
	sum, product := new(big.Int), new(big.Int)
	for k := 1; k <= last; k++ {
		sum.Add(sum, product.Mul(c[k], terms[n-k]))
	}
	return sum
}

func (r *eulerProduct) at(ctx context.Context, n *big.Int) (*big.Int, error) {
	if n.Cmp(integer(r.start+maxProductIndex)) > 0 {
		return nil, fmt.Errorf("n must be at most %d: %s takes n² steps", r.start+maxProductIndex, r.kind())
	}
	last := int(n.Int64()) - r.start
	c, terms := zeros(last+1), []*big.Int{integer(1)}
	for d := 1; d <= last; d++ {
		e, err := r.exponents.At(ctx, integer(d))
		if err != nil || ctx.Err() != nil {
			return nil, ctx.Err()
		}
		e.Mul(e, integer(d))
		for k := d; k <= last; k += d {
			c[k].Add(c[k], e)
		}
		next := convolution(c, terms, d, d)
		terms = append(terms, next.Quo(next, integer(d)))
	}
	return terms[last], nil
}

func (r *eulerProduct) bits() float64 { return r.exponents.Bits() + 2*transformBits }

func (r *eulerProduct) kind() string { return "an infinite product" }

func (r *eulerProduct) write(n notation.Notation, name string) string {
	product := n.Either("Π (1 − xⁿ)^(−e(n)) over n ≥ 1", `\prod_{n \ge 1} (1 - x^n)^{-e(n)}`)
	if r.start != 0 {
		product = n.Power("x", r.start) + n.Math("·") + product
	}
	return n.Either("Σ ", `\sum `) + name + "(n)x" + n.Raised("n") + " = " + product + n.Words(", where ") + Define(r.exponents.Write(n, "e"), "e")
}
