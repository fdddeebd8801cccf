package guess

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// polynomial writes p/denominator: in linear factors if it is a power or a
// fraction that has them, as (n + 1)² or n(n + 1)/2, and otherwise by falling powers.
func (n notation) polynomial(p polynomial, denominator *big.Int) string {
	p = p.clone()
	denominator = lowestTerms(denominator, p)
	if scale, factors := p.split(); factors != nil {
		product, isPower := "", factors[0].equal(factors[len(factors)-1])
		for len(factors) > 0 {
			count := 1
			for count < len(factors) && factors[count].equal(factors[0]) {
				count++
			}
			base := n.expanded(factors[0], big.NewInt(1))
			if base != "n" {
				base = "(" + base + ")"
			}
			product, factors = product+n.power(base, count), factors[count:]
		}
		if isPower || !isOne(denominator) {
			return n.sum([]term{{scale, product}}, denominator)
		}
	}
	return n.expanded(p, denominator)
}

func (n notation) expanded(p polynomial, denominator *big.Int) string {
	var terms []term
	for i, c := range slices.Backward(p) {
		terms = append(terms, term{c, n.power("n", i)})
	}
	return n.sum(terms, denominator)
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

func (q *quasiPolynomial) write(n notation) string {
	period := len(q.numerators)
	if period == 1 {
		return n.polynomial(q.numerators[0], q.denominator)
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
			rows = append(rows, [2]string{n.dots, n.words("and so on")})
			break
		}
		var classes []*big.Int
		for other := class; other < period; other++ {
			if q.numerators[other].equal(p) {
				classes, done[other] = append(classes, big.NewInt(int64(other))), true
			}
		}
		condition := fmt.Sprintf("%sn%s%d = %s", n.words("if "), n.modulo, period, n.list(classes))
		rows = append(rows, [2]string{n.polynomial(p, q.denominator), condition})
	}
	return n.cases(rows)
}

func (q *quasiPolynomial) writePeriodic(n notation) string {
	values, isRemainder := slices.Concat(q.numerators...), true
	for i, value := range values {
		isRemainder = isRemainder && value.Cmp(big.NewInt(int64(i))) == 0
	}
	if isRemainder {
		return fmt.Sprintf("n%s%d", n.modulo, len(values))
	}
	return fmt.Sprintf("[%s][n%s%d]", n.list(values), n.modulo, len(values))
}

// writeRounded writes q as the floor or ceiling of one polynomial, if it is that.
func (q *quasiPolynomial) writeRounded(n notation) (text string, ok bool) {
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
	round := func(brackets [2]string, constant *big.Int) (string, bool) {
		return brackets[0] + n.polynomial(with(constant), q.denominator) + brackets[1], true
	}
	isFloor := func(constant *big.Int) bool {
		return constant.Cmp(high) >= 0 && new(big.Int).Sub(constant, high).Cmp(slack) < 0
	}
	zero := new(big.Int)
	switch {
	case isFloor(zero):
		return round(n.floor, zero)
	case isFloor(new(big.Int).Sub(q.denominator, big.NewInt(1))):
		return round(n.ceiling, zero)
	}
	for i := range int64(32) {
		if constant := new(big.Int).Add(high, big.NewInt(i)); isFloor(constant) {
			if _, factors := with(constant).split(); factors != nil {
				return round(n.floor, constant)
			}
		}
	}
	return round(n.floor, high)
}

func (r *recurrence) write(n notation) string {
	if text, ok := r.writePowers(n); ok {
		return text
	}
	var terms []term
	for i, c := range r.coefficients {
		terms = append(terms, term{c, fmt.Sprintf("a(n%s%d)", n.minus, i+1)})
	}
	first := fmt.Sprintf("a(%d), %s, a(%d) = %s", r.start, n.dots, r.start+len(r.first)-1, n.list(r.first))
	if len(r.first) <= 3 {
		var each []string
		for i, value := range r.first {
			each = append(each, fmt.Sprintf("a(%d) = %s", r.start+i, n.number(value)))
		}
		first = strings.Join(each, ", ")
	}
	return "a(n) = " + n.sum(terms, big.NewInt(1)) + n.words(", with ") + first
}

// writePowers writes r as a sum of powers, such as 2ⁿ − 1, if its characteristic
// roots are distinct small integers.
func (r *recurrence) writePowers(n notation) (text string, ok bool) {
	characteristic := polynomial{big.NewInt(1)}
	for _, c := range r.coefficients {
		characteristic = append(polynomial{new(big.Int).Neg(c)}, characteristic...)
	}
	exponent := "n"
	if r.start > 0 {
		exponent = fmt.Sprint("n-", r.start)
	}
	var terms []term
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
		factor := n.number(root) + n.raised(exponent)
		if root.Sign() < 0 {
			factor = "(" + n.number(root) + ")" + n.raised(exponent)
		} else if isOne(root) {
			factor = ""
		}
		terms = append(terms, term{weight, factor})
	}
	if len(terms) < len(r.coefficients) {
		return "", false
	}
	return n.sum(terms, lowestTerms(denominator, weights)), true
}
