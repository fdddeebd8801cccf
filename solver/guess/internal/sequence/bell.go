package sequence

import (
	"math/big"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// A character is the Kronecker symbol χ(p) = (d/p) of a discriminant d, or 0 for none.
type character int

func (d character) at(p *big.Int) int {
	if p.Bit(0) == 1 {
		return big.Jacobi(integer(int(d)), p)
	}
	return [8]int{1: 1, 5: -1}[d&7]
}

// A primePolynomial is plain(p) + χ(p)·twisted(p).
type primePolynomial struct{ plain, twisted polynomial }

// monomial returns c·p^power, times χ(p) if it is twisted.
func monomial(c *big.Int, power int, twisted bool) primePolynomial {
	p := append(zeros(power), c)
	if twisted {
		return primePolynomial{twisted: p}
	}
	return primePolynomial{plain: p}
}

func (f primePolynomial) at(p *big.Int, chi int) *big.Int {
	value := f.twisted.at(p)
	return value.Add(value.Mul(value, integer(chi)), f.plain.at(p))
}

// plus returns f + c·g.
func (f primePolynomial) plus(c int, g primePolynomial) primePolynomial {
	add := func(p, q polynomial) polynomial {
		sum := append(p.clone(), zeros(max(len(q)-len(p), 0))...)
		for i, term := range q {
			sum[i].Add(sum[i], new(big.Int).Mul(term, integer(c)))
		}
		return sum
	}
	return primePolynomial{add(f.plain, g.plain), add(f.twisted, g.twisted)}
}

// terms lists those of f's terms that are not 0, each times a factor.
func (f primePolynomial) terms(n notation.Notation, factor string) []notation.Term {
	terms := f.plain.terms(n, "p")
	for _, t := range f.twisted.terms(n, "p") {
		terms = append(terms, notation.Term{Coefficient: t.Coefficient, Factor: n.Math("χ(p)") + t.Factor})
	}
	terms = slices.DeleteFunc(terms, func(t notation.Term) bool { return isZero(t.Coefficient) })
	if len(terms) > 1 && factor != "" {
		return []notation.Term{notation.Times(1, n.Factor(terms...)+factor)}
	} else if len(terms) == 1 {
		terms[0].Factor += factor
	}
	return terms
}

func (f primePolynomial) isZero() bool {
	return !slices.ContainsFunc(slices.Concat(f.plain, f.twisted), func(c *big.Int) bool { return !isZero(c) })
}

// A pole is the factor 1/(1 − value·x^step).
type pole struct {
	value primePolynomial
	step  int
}

// A bellSeries is Σ a(pᵉ)·xᵉ = (1 + Σ numerator[i]·x^(i+1))·Π poles. The products
// and quotients of zeta functions have this form (Apostol, "Introduction to
// Analytic Number Theory", 2.16).
type bellSeries struct {
	numerator []primePolynomial
	poles     []pole
}

// values returns a(1), a(p), …, a(pᵉ).
func (b bellSeries) values(p *big.Int, chi, e int) polynomial {
	series := zeros(e + 1)
	series[0].SetInt64(1)
	for i, c := range b.numerator[:min(e, len(b.numerator))] {
		series[i+1] = c.at(p, chi)
	}
	product := new(big.Int)
	for _, pole := range b.poles {
		value := pole.value.at(p, chi)
		for i := pole.step; i <= e; i++ {
			series[i].Add(series[i], product.Mul(value, series[i-pole.step]))
		}
	}
	return series
}

// numeratorOf multiplies a series by the denominators of the poles.
func numeratorOf(series polynomial, poles []pole, p *big.Int, chi int) polynomial {
	series, product := series.clone(), new(big.Int)
	for _, pole := range poles {
		value := pole.value.at(p, chi)
		for i := len(series) - 1; i >= pole.step; i-- {
			series[i].Sub(series[i], product.Mul(value, series[i-pole.step]))
		}
	}
	return series
}

// write gives a(pᵉ) if that has a short form, and otherwise the series.
func (b bellSeries) write(n notation.Notation, name, p string) string {
	for len(b.numerator) > 0 && b.numerator[len(b.numerator)-1].isZero() {
		b.numerator = b.numerator[:len(b.numerator)-1]
	}
	left := name + "(" + p + n.Raised("e") + ")"
	if right, ok := b.closedForm(n); ok {
		return left + " = " + right
	}
	above := []notation.Term{notation.Times(1, "")}
	var listed string
	for i, c := range b.numerator {
		above = append(above, c.terms(n, n.Power("x", i+1))...)
		listed += name + "(" + n.Power(p, i+1) + ") = " + n.Sum(c.terms(n, "")...) + ", "
	}
	if len(b.poles) == 0 {
		return listed + left + " = 0" + n.Words(" for ") + n.Math("e ≥ %d", len(b.numerator)+1)
	}
	var factors []string
	for _, pole := range b.poles {
		negated := primePolynomial{}.plus(-1, pole.value).terms(n, n.Power("x", pole.step))
		factors = append(factors, n.Factor(append([]notation.Term{notation.Times(1, "")}, negated...)...))
	}
	below := n.Product(factors)
	if len(slices.Compact(factors)) > 1 {
		below = n.Either("("+below+")", below)
	}
	fraction := n.Either(n.Factor(above...)+"/"+below, `\frac{`+n.Sum(above...)+"}{"+below+"}")
	return n.Either("Σ ", `\sum_e `) + left + "x" + n.Raised("e") + " = " + fraction
}

func (b bellSeries) closedForm(n notation.Notation) (string, bool) {
	if len(b.poles) == 0 || slices.ContainsFunc(b.poles, func(p pole) bool { return p.step > 1 }) {
		return "", false
	}
	// power is "" for a power of 1.
	power := func(f primePolynomial, exponent string) string {
		base := n.Factor(f.terms(n, "")...)
		if base == "1" {
			return ""
		} else if base != "p" && base[0] != '(' && strings.Trim(base, "0123456789") != "" {
			base = "(" + base + ")"
		}
		return base + n.Raised(exponent)
	}
	u := b.poles[0].value
	switch {
	case len(b.poles) == 1 && len(b.numerator) == 0:
		return n.Sum(notation.Times(1, power(u, "e"))), true
	case len(b.poles) == 1 && len(b.numerator) == 1:
		return n.Sum(u.plus(1, b.numerator[0]).terms(n, power(u, "e-1"))...), true
	case len(b.poles) != 2 || len(b.numerator) > 0:
		return "", false
	}
	v := b.poles[1].value
	if u.plus(-1, v).isZero() && power(u, "e") == "" {
		return "e + 1", true
	} else if u.plus(-1, v).isZero() {
		return "(e + 1)" + power(u, "e"), true
	}
	above, gap := n.Sum(notation.Times(1, power(v, "e+1")), notation.Times(-1, power(u, "e+1"))), v.plus(-1, u).terms(n, "")
	if n.Sum(gap...) == "1" {
		return above, true
	}
	// With χ, the two may be equal.
	return n.Either("("+above+")/"+n.Factor(gap...), `\frac{`+above+"}{"+n.Sum(gap...)+"}"), len(u.twisted)+len(v.twisted) == 0
}
