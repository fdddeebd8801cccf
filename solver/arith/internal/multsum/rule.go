package multsum

import (
	"cmp"
	"fmt"
	"math"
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

// centered returns the rule with its coefficients reduced modulo m, as near to 0 as they go.
func (r *rule) centered(m *big.Int) *rule {
	centered := &rule{classes: r.classes, denominator: r.denominator, modulus: r.modulus}
	for _, polynomial := range r.polynomials {
		reduced := newPolynomial(len(polynomial))
		for degree, c := range reduced {
			if c.Mod(polynomial[degree], m); r.t.Lsh(c, 1).Cmp(m) > 0 {
				c.Sub(c, m)
			}
		}
		centered.polynomials = append(centered.polynomials, reduced)
	}
	return centered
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

// at is the value at the prime p. It is valid until the next call.
func (r *rule) at(p uint64) *big.Int {
	return r.t.Quo(r.evaluate(r.polynomials[r.classes.of(p)], p), r.denominator)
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

// holdsUpTo returns holds for the primes up to x. It spares math/big if a word has room for their values.
func (r *rule) holdsUpTo(x uint64) func(p uint64, value *big.Int) bool {
	const room = 62 // bits, so that a difference fits too
	if r.denominator.BitLen() > 1 || r.growth(x) >= room || r.modulus != nil && !r.modulus.IsInt64() {
		return r.holds
	}
	return func(p uint64, value *big.Int) bool {
		if value.BitLen() > room {
			return r.holds(p, value)
		}
		var sum int64
		for _, c := range slices.Backward(r.polynomials[r.classes.of(p)]) {
			sum = sum*int64(p) + c.Int64()
		}
		sum -= value.Int64()
		return sum == 0 || r.modulus != nil && sum%r.modulus.Int64() == 0
	}
}

func (r *rule) degree() int { return len(r.polynomials[0]) - 1 }

// growth is log₂ of a bound on the rule's values up to x. Beyond x, they grow no faster than x^degree.
func (r *rule) growth(x uint64) float64 {
	most := math.Inf(-1)
	for _, polynomial := range r.polynomials {
		sizes := newPolynomial(len(polynomial))
		for degree, c := range polynomial {
			sizes[degree].Abs(c)
		}
		most = max(most, wide.Log2(r.evaluate(sizes, x)))
	}
	return most - wide.Log2(r.denominator)
}

// over is x over the denominator, modulo an m that is coprime to that.
func (r *rule) over(x *big.Int, m wide.Modulus) uint64 {
	inverse, _ := wide.InvMod(wide.Rem(r.denominator, m.M), m.M)
	return m.Mul(wide.Residue(x, m.M), inverse)
}

// residues is the polynomials modulo m, with the denominator divided out. They go by residue, not by class.
func (r *rule) residues(m wide.Modulus) [][]uint64 {
	all := make([][]uint64, r.classes.modulus)
	for class, residue := range r.classes.residues {
		for _, c := range r.polynomials[class] {
			all[residue] = append(all[residue], r.over(c, m))
		}
	}
	return all
}

// describe writes what the rule says of primes like p.
func (r *rule) describe(p uint64) string {
	var terms []string
	for degree, c := range slices.Backward(r.polynomials[r.classes.of(p)]) {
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
