package multsum

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A rule gives f at a prime: a polynomial for its class, over a denominator.
type rule struct {
	classes     *classes
	polynomials [][]*big.Int // all of one length, lowest term first
	denominator *big.Int
	modulus     *big.Int // of the polynomials, so f's times the denominator; nil if they are exact

	x, sum, t big.Int // scratch
}

func newPolynomial(terms int) []*big.Int {
	p := make([]*big.Int, terms)
	for i := range p {
		p[i] = new(big.Int)
	}
	return p
}

func (r *rule) dropLeadingZeros() {
	for last := len(r.polynomials[0]) - 1; last > 0; last-- {
		if slices.ContainsFunc(r.polynomials, func(p []*big.Int) bool { return p[last].Sign() != 0 }) {
			return
		}
		for class, p := range r.polynomials {
			r.polynomials[class] = p[:last]
		}
	}
}

// evaluate is the polynomial at p. The result is valid until the next call.
func (r *rule) evaluate(polynomial []*big.Int, p uint64) *big.Int {
	r.x.SetUint64(p)
	r.sum.Set(polynomial[len(polynomial)-1])
	for i := len(polynomial) - 2; i >= 0; i-- {
		r.sum.Add(r.t.Mul(&r.sum, &r.x), polynomial[i])
	}
	return &r.sum
}

// holds reports whether the rule gives the value at the prime p.
func (r *rule) holds(p uint64, value *big.Int) bool {
	got := r.evaluate(r.polynomials[r.classes.of(p)], p)
	if got.Sub(got, r.t.Mul(value, r.denominator)).Sign() == 0 || r.modulus == nil {
		return got.Sign() == 0
	}
	r.t.QuoRem(got, r.modulus, &r.x)
	return r.x.Sign() == 0
}

// residues is the polynomials modulo m, with the denominator divided out.
func (r *rule) residues(m wide.Modulus) [][]uint64 {
	all := make([][]uint64, len(r.polynomials))
	for class, polynomial := range r.polynomials {
		for _, c := range polynomial {
			all[class] = append(all[class], ratResidue(m, new(big.Rat).SetFrac(c, r.denominator)))
		}
	}
	return all
}

// describe writes what the rule says of primes like p.
func (r *rule) describe(p uint64) string {
	var terms []string
	for degree, c := range slices.Backward(r.polynomials[r.classes.of(p)]) {
		if r.modulus != nil && new(big.Int).Lsh(c, 1).Cmp(r.modulus) > 0 {
			c = new(big.Int).Sub(c, r.modulus)
		}
		term := new(big.Rat).SetFrac(c, r.denominator).RatString() + []string{"", "·p", fmt.Sprintf("·p^%d", degree)}[min(degree, 2)]
		if c.Sign() != 0 {
			terms = append(terms, term)
		}
	}
	text := strings.NewReplacer("+ -1·", "- ", "+ -", "- ", " 1·", " ", " -1·", " -").Replace(" " + cmp.Or(strings.Join(terms, " + "), "0"))
	if r.classes.modulus > 1 {
		text += fmt.Sprintf(" for p ≡ %d mod %d", p%r.classes.modulus, r.classes.modulus)
	}
	return text[1:]
}
