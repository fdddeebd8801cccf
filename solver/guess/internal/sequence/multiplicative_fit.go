package sequence

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess/internal/field"
)

const (
	maxPoles = 4
	// What the parts of a Bell series cost, in bits.
	poleBits, linearBits, quadraticBits, specialBits = 1.5, 2, 5, 3
	// mostPrimes bounds the primes to which a series is fitted; all are checked.
	mostPrimes = 64
)

// A primePowers holds f(1), f(p), f(p²) and so on, as far as they are known.
type primePowers struct {
	p      *big.Int
	values polynomial
}

// multiplicative proposes a function whose argument is n, or else starts at 1 with the first or second term.
func (s sample) multiplicative(ctx context.Context) []Formula {
	for i, start := range []int{1 - s.first, 0, 1} {
		if start < 0 || start > maxExceptions || len(s.terms)-start < 16 || isZero(s.terms[start]) || i > 0 && start == 1-s.first {
			continue
		}
		r := &multiplicative{scale: s.terms[start], shift: 1 - s.first - start}
		primes := primePowersOf(ctx, s.terms[start:])
		if primes == nil {
			continue
		}
		if unknowns, ok := r.fit(ctx, primes); ok && (Formula{rule: r}).agrees(ctx, s.terms[start:], s.first+start) {
			spare := len(s.terms) - start - unknowns
			if s.lacks(spare, enoughBits) == 0 {
				return []Formula{s.candidate(r, start, spare, 0)}
			}
		}
	}
	return nil
}

// primePowersOf returns the values of terms/terms[0] at the powers of the first
// primes, or nil if that is plainly not multiplicative. The terms are from index 1.
func primePowersOf(ctx context.Context, terms []*big.Int) (all []primePowers) {
	for n := 3; 2*n <= min(len(terms), mostPrimes); n += 2 {
		if new(big.Int).Mul(terms[0], terms[2*n-1]).Cmp(new(big.Int).Mul(terms[1], terms[n-1])) != 0 {
			return nil
		}
	}
	primes, _ := arith.Primes(ctx, uint64(len(terms)))
	for _, p := range primes[:min(len(primes), mostPrimes)] {
		powers := primePowers{p: integer(p)}
		for q := 1; q <= len(terms); q *= p {
			value, rest := new(big.Int).QuoRem(terms[q-1], terms[0], new(big.Int))
			if powers.values = append(powers.values, value); !isZero(rest) {
				return nil
			}
		}
		all = append(all, powers)
	}
	return all
}

// fit finds f(p) first, as a polynomial, and then the simplest series that starts
// with it. The higher powers of primes are few, and must pay for that choice.
func (r *multiplicative) fit(ctx context.Context, primes []primePowers) (unknowns int, ok bool) {
	atPrimes, unknowns := r.fitPrimes(primes)
	if unknowns == 0 {
		return 0, false
	}
	r.length = math.Inf(1)
	for _, poles := range poleSets(poleAlphabet(atPrimes), maxPoles) {
		if poleBits*float64(len(poles)) < r.length && ctx.Err() == nil {
			r.try(primes, atPrimes, poles)
		}
	}
	if math.IsInf(r.length, 1) {
		return 0, false
	}
	r.length += bitsOf(slices.Concat(atPrimes.plain, atPrimes.twisted)...) + bitsOf(r.scale)
	unknowns += len(r.general.poles) + len(r.general.numerator)
	for _, series := range r.special {
		unknowns += 1 + len(series.numerator)
	}
	return unknowns, true
}

// fitPrimes sets the character, and returns the polynomial that gives f(p) for all
// but the first few primes. It has no unknowns if there is none.
func (r *multiplicative) fitPrimes(primes []primePowers) (f primePolynomial, unknowns int) {
	const mostSpecial = 4
	for skip := range mostSpecial + 1 {
		rows := primes[min(skip, len(primes)):]
		for _, r.character = range []character{0, -4, -3, 5, 8, -8, 12, -7} {
			width := 1 + min(int(r.character*r.character), 1)
			// Signs are easier to match by chance than numbers.
			spare := (minSpare - 1) * width
			weights, denominator := field.Lift(func(p field.Field) []uint64 { return r.primeRelation(p, rows, width, spare) })
			if weights == nil || !isOne(denominator) {
				continue
			}
			for k, weight := range weights {
				f = f.plus(1, monomial(weight, k/width, k%width == 1))
			}
			return f, len(weights)
		}
	}
	return f, 0
}

// primeRelation returns the fewest weights under which the columns 1, χ(p), p,
// χ(p)·p and so on sum to f(p). A width of 1 leaves out those with χ.
func (r *multiplicative) primeRelation(f field.Field, rows []primePowers, width, spare int) []uint64 {
	column := func(at func(primePowers) *big.Int) []uint64 {
		values := make([]*big.Int, len(rows))
		for i, row := range rows {
			values[i] = at(row)
		}
		return f.Reduce(values)
	}
	span := field.Span{Field: f}
	if span.Add(column(func(row primePowers) *big.Int { return row.values[1] })) != nil {
		return []uint64{0}
	}
	for k := 0; k < len(rows)-spare && k/width <= maxDegree; k++ {
		power := monomial(integer(-1), k/width, k%width == 1)
		if weights := span.Add(column(func(row primePowers) *big.Int { return power.at(row.p, r.character.at(row.p)) })); weights != nil {
			scaled := make([]uint64, k+1)
			f.AddScaled(scaled, weights[1:], f.Inverse(weights[0]))
			return scaled
		}
	}
	return nil
}

// poleAlphabet lists the poles that a series which starts with f(p) is likely to
// have: f(p) itself, its monomials, and the lowest powers of p.
func poleAlphabet(f primePolynomial) (poles []pole) {
	for power := range max(len(f.plain), len(f.twisted), 2) + 1 {
		has := func(p polynomial) bool { return power < len(p) && !isZero(p[power]) }
		if power <= 1 || has(f.plain) || has(f.twisted) {
			for _, sign := range []int{1, -1} {
				poles = append(poles, pole{monomial(integer(sign), power, false), 1})
				if len(f.twisted) > 0 {
					poles = append(poles, pole{monomial(integer(sign), power, true), 1})
				}
			}
		}
		if power <= 3 {
			poles = append(poles, pole{monomial(integer(1), power, false), 2})
		}
	}
	return append(poles, pole{f, 1})
}

// poleSets lists the multisets of up to most poles, smallest first, and stops at a size that has too many.
func poleSets(alphabet []pole, most int) [][]pole {
	const mostSets = 4000
	sets, last := [][]pole{nil}, []int{0}
	for i := 0; i < len(sets) && len(sets[i]) < most && len(sets) < mostSets; i++ {
		for k := last[i]; k < len(alphabet); k++ {
			sets, last = append(sets, append(slices.Clip(sets[i]), alphabet[k])), append(last, k)
		}
	}
	return sets
}

// try completes a series with the given poles, and keeps it if it is the shortest so far.
func (r *multiplicative) try(primes []primePowers, atPrimes primePolynomial, poles []pole) {
	linear := atPrimes
	for _, pole := range poles {
		if pole.step == 1 {
			linear = linear.plus(-1, pole.value)
		}
	}
	length := poleBits * float64(len(poles))
	if !linear.isZero() {
		length += linearBits
	}
	for _, quadratic := range r.quadratics(primes, poles) {
		general := bellSeries{[]primePolynomial{linear, quadratic}, poles}
		length := length
		if !quadratic.isZero() {
			length += quadraticBits
		}
		if special, extra, ok := r.test(primes, general, length); ok && length+extra < r.length {
			r.general, r.special, r.length = general, special, length+extra
		}
	}
}

// quadratics lists 0, and the small monomials that the numerator's term in x² is at the largest prime that shows it.
func (r *multiplicative) quadratics(primes []primePowers, poles []pole) []primePolynomial {
	const largest = 3
	row := primes[0]
	for _, next := range primes {
		if len(next.values) > 2 && (r.character == 0 || r.character.at(next.p) != 0) {
			row = next
		}
	}
	chi, found := r.character.at(row.p), []primePolynomial{{}}
	c := numeratorOf(row.values[:3], poles, row.p, chi)[2]
	for power, rest := 0, new(big.Int); !isZero(c) && isZero(rest); power++ {
		if c.CmpAbs(integer(largest)) <= 0 {
			found = append(found, monomial(c, power, false))
			if chi != 0 {
				found = append(found, monomial(new(big.Int).Mul(c, integer(chi)), power, true))
			}
		}
		c, _ = new(big.Int).QuoRem(c, row.p, rest)
	}
	return found
}

// test returns the series of the primes that general fails on, and their cost. The
// other primes must confirm it, up to a cube, with more bits than its length.
func (r *multiplicative) test(primes []primePowers, general bellSeries, length float64) (special map[int]bellSeries, extra float64, ok bool) {
	var failed []primePowers
	confirmed, highest := 0.0, 0
	for _, row := range primes {
		e := len(row.values) - 1
		values := general.values(row.p, r.character.at(row.p), e)
		if values.equal(row.values) {
			highest = max(highest, e)
			for _, value := range values[2:] {
				confirmed += 1 + log2(value)
			}
			continue
		}
		// A prime that starts as the others do is a counterexample, and no exception.
		// Only 2 may differ as late as its square.
		early := 3 - int(row.p.Bit(0))
		if failed = append(failed, row); e < 2 || len(failed) > 2 || values[:early].equal(row.values[:early]) {
			return nil, 0, false
		}
	}
	if highest < 3 || confirmed < length+1 {
		return nil, 0, false
	}
	special = map[int]bellSeries{}
	for _, row := range failed {
		series, bits := r.fitSpecial(row, general.poles)
		special[int(row.p.Int64())], extra = series, extra+specialBits+bits
	}
	return special, extra, true
}

// fitSpecial returns the shortest series for one prime that predicts two of its
// powers, or one if only its square is known. Its length is infinite if there is none.
func (r *multiplicative) fitSpecial(row primePowers, general []pole) (best bellSeries, length float64) {
	constant := func(value *big.Int) pole { return pole{monomial(value, 0, false), 1} }
	var own []pole
	for _, p := range general {
		if value := p.value.at(row.p, r.character.at(row.p)); !isZero(value) {
			own = append(own, pole{monomial(value, 0, false), p.step})
		}
	}
	e := len(row.values) - 1
	alphabet := []pole{constant(integer(1)), constant(integer(-1)), constant(row.p)}
	if before := row.values[e-1]; !isZero(before) && !isZero(row.values[e]) {
		alphabet = append(alphabet, constant(new(big.Int).Quo(row.values[e], before)))
	}
	length = math.Inf(1)
	for _, poles := range append(poleSets(alphabet, min(e-1, 2)), own, append(own, alphabet[0])) {
		numerator := numeratorOf(row.values, poles, row.p, 0)[1:]
		for len(numerator) > 0 && isZero(numerator[len(numerator)-1]) {
			numerator = numerator[:len(numerator)-1]
		}
		bits := poleBits*float64(len(poles)) + bitsOf(numerator...) + float64(len(numerator))
		if e-len(numerator) >= min(2, e-1) && bits < length {
			best, length = bellSeries{poles: poles}, bits
			for _, c := range numerator {
				best.numerator = append(best.numerator, monomial(c, 0, false))
			}
		}
	}
	return best, length
}
