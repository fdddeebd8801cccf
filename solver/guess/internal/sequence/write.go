package sequence

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// write gives p/denominator: in linear factors if it is a power or a
// fraction that has them, as (n + 1)² or n(n + 1)/2, and otherwise by falling powers.
func (p polynomial) write(n notation.Notation, denominator *big.Int) string {
	p = p.clone()
	denominator = lowestTerms(denominator, p)
	if scale, factors := p.split(); factors != nil {
		if isPower := factors[0].equal(factors[len(factors)-1]); isPower || !isOne(denominator) {
			return n.Over([]notation.Term{{Coefficient: scale, Factor: writeProduct(n, factors)}}, denominator)
		}
	}
	return n.Over(p.terms(n, "n"), denominator)
}

func writeProduct(n notation.Notation, factors []polynomial) string {
	var written []string
	for _, factor := range factors {
		written = append(written, n.Factor(factor.terms(n, "n")...))
	}
	return n.Product(written)
}

// terms lists p by falling powers of a variable.
func (p polynomial) terms(n notation.Notation, variable string) []notation.Term {
	var terms []notation.Term
	for i, c := range slices.Backward(p) {
		terms = append(terms, notation.Term{Coefficient: c, Factor: n.Power(variable, i)})
	}
	return terms
}

// split returns p as a number times two or more small linear factors, or nil.
func (p polynomial) split() (scale *big.Int, factors []polynomial) {
	for len(p) > 1 && p[len(p)-1].Sign() == 0 {
		p = p[:len(p)-1]
	}
	if len(p) < 3 {
		return nil, nil
	}
	for slope := int64(1); slope <= 6; slope++ {
		for i := int64(0); i <= 60; i++ {
			factor := polynomial{big.NewInt((i + 1) / 2 * (1 - 2*(i%2))), big.NewInt(slope)} // 0, −1, 1, −2, …
			for quotient := p.over(factor); quotient != nil; quotient = p.over(factor) {
				p, factors = quotient, append(factors, factor)
			}
		}
	}
	if len(p) > 1 {
		return nil, nil
	}
	return p[0], factors
}

// over returns p divided by a linear factor, or nil if that leaves a remainder.
func (p polynomial) over(factor polynomial) polynomial {
	if len(p) < 2 {
		return nil
	}
	quotient, rest := make(polynomial, len(p)-1), new(big.Int).Set(p[len(p)-1])
	for i := len(quotient) - 1; i >= 0; i-- {
		quotient[i] = new(big.Int)
		if quotient[i].QuoRem(rest, factor[1], rest); rest.Sign() != 0 {
			return nil
		}
		rest.Sub(p[i], rest.Mul(quotient[i], factor[0]))
	}
	if rest.Sign() != 0 {
		return nil
	}
	return quotient
}

func (q *quasiPolynomial) write(n notation.Notation, _ string) string {
	period := len(q.numerators)
	if period == 1 {
		return q.numerators[0].write(n, q.denominator)
	}
	if q.degree() == 0 {
		return q.writePeriodic(n)
	}
	if text, ok := q.writeRounded(n); ok {
		return text
	}
	const mostCases = 24
	var rows [][2]string
	done := make([]bool, period)
	for class, p := range q.numerators {
		if done[class] {
			continue
		} else if len(rows) == mostCases {
			rows = append(rows, [2]string{n.Math("…"), n.Words("and so on")})
			break
		}
		var classes []*big.Int
		for other := class; other < period; other++ {
			if q.numerators[other].equal(p) {
				classes, done[other] = append(classes, big.NewInt(int64(other))), true
			}
		}
		condition := n.Math("%sn mod %d = %s", n.Words("if "), period, n.List(classes))
		rows = append(rows, [2]string{p.write(n, q.denominator), condition})
	}
	return n.Cases(rows)
}

func (q *quasiPolynomial) writePeriodic(n notation.Notation) string {
	values, isRemainder := slices.Concat(q.numerators...), true
	for i, value := range values {
		isRemainder = isRemainder && value.Cmp(big.NewInt(int64(i))) == 0
	}
	if isRemainder {
		return n.Math("n mod %d", len(values))
	}
	return n.Math("[%s][n mod %d]", n.List(values), len(values))
}

// writeRounded writes q as the floor or ceiling of one polynomial, if it is that.
func (q *quasiPolynomial) writeRounded(n notation.Notation) (text string, ok bool) {
	low, high := q.numerators[0][0], q.numerators[0][0]
	for _, p := range q.numerators {
		if !p[1:].equal(q.numerators[0][1:]) {
			return "", false
		}
		low, high = slices.MinFunc([]*big.Int{low, p[0]}, (*big.Int).Cmp), slices.MaxFunc([]*big.Int{high, p[0]}, (*big.Int).Cmp)
	}
	// Any constant from high to high + slack − 1 gives the same floor.
	slack := new(big.Int).Sub(low, high)
	if slack.Add(slack, q.denominator).Sign() <= 0 {
		return "", false
	}
	with := func(constant *big.Int) polynomial { return append(polynomial{constant}, q.numerators[0][1:]...) }
	round := func(brackets string, constant *big.Int) (string, bool) {
		return n.Math(brackets, with(constant).write(n, q.denominator)), true
	}
	isFloor := func(constant *big.Int) bool {
		return constant.Cmp(high) >= 0 && new(big.Int).Sub(constant, high).Cmp(slack) < 0
	}
	zero := new(big.Int)
	switch {
	case isFloor(zero):
		return round("⌊%s⌋", zero)
	case isFloor(new(big.Int).Sub(q.denominator, big.NewInt(1))):
		return round("⌈%s⌉", zero)
	}
	for i := range int64(32) {
		if constant := new(big.Int).Add(high, big.NewInt(i)); isFloor(constant) {
			if _, factors := with(constant).split(); factors != nil {
				return round("⌊%s⌋", constant)
			}
		}
	}
	return round("⌊%s⌋", high)
}

// writePowers writes r as a sum of powers, such as 2ⁿ − 1, if its characteristic
// roots are distinct small integers.
func (r *recurrence) writePowers(n notation.Notation) (text string, ok bool) {
	characteristic := polynomial{big.NewInt(1)}
	for _, c := range r.coefficients {
		characteristic = append(polynomial{new(big.Int).Neg(c)}, characteristic...)
	}
	if earlier := r.fromZero(); earlier != nil {
		r = earlier
	}
	exponent := "n"
	if r.start != 0 {
		exponent = fmt.Sprintf("n%+d", -r.start)
	}
	var terms []notation.Term
	var weights polynomial
	denominator := big.NewInt(1)
	for i := int64(200); i > 0; i-- {
		root := big.NewInt((i + 1) / 2 * (1 - 2*(i%2))) // 100, −100, 99, …
		others := characteristic.over(polynomial{new(big.Int).Neg(root), big.NewInt(1)})
		if others == nil {
			continue
		}
		// The other roots' polynomial cancels their powers, and leaves this one's.
		weight, divisor := new(big.Int), others.at(root)
		for j, c := range others {
			weight.Add(weight, new(big.Int).Mul(c, r.first[j]))
		}
		if divisor.Sign() == 0 {
			return "", false
		} else if divisor.Sign() < 0 {
			weight.Neg(weight)
			divisor.Neg(divisor)
		}
		for _, earlier := range weights {
			earlier.Mul(earlier, divisor)
		}
		weights = append(weights, weight.Mul(weight, denominator))
		denominator.Mul(denominator, divisor)
		factor := n.Number(root) + n.Raised(exponent)
		if root.Sign() < 0 {
			factor = "(" + n.Number(root) + ")" + n.Raised(exponent)
		} else if isOne(root) {
			factor = ""
		}
		terms = append(terms, notation.Term{Coefficient: weight, Factor: factor})
	}
	if len(terms) < len(r.coefficients) {
		return "", false
	}
	return n.Over(terms, lowestTerms(denominator, weights)), true
}

// fromZero runs r back to index 0, which gives 5·2ⁿ for 40·2ⁿ⁻³. It is nil if that meets a fraction.
func (r *recurrence) fromZero() *recurrence {
	order, first := len(r.first), r.first
	if r.start < 0 || r.start > 64 || isZero(r.coefficients[order-1]) {
		return nil
	}
	for range r.start {
		window := slices.Concat([]*big.Int{new(big.Int)}, first[:order-1])
		missing := new(big.Int).Sub(first[order-1], r.next(window))
		if _, rest := window[0].QuoRem(missing, r.coefficients[order-1], new(big.Int)); !isZero(rest) {
			return nil
		}
		first = window
	}
	return &recurrence{r.coefficients, 0, first}
}
