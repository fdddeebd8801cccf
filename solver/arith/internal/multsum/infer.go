package multsum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

const (
	maxPeriod       = 120
	maxDegree       = 64
	maxClassDegree  = 8 // where the period is not 1
	maxCoefficients = 256
)

// A shape is a form of rule to try.
type shape struct {
	classes *classes
	terms   int
}

// shapes lists them with the fewest coefficients first.
var shapes = sync.OnceValue(func() []shape {
	var all []shape
	for period := uint64(1); period <= maxPeriod; period++ {
		if period%4 == 2 { // its classes are those of half of it
			continue
		}
		c := newClasses(period)
		for _, degree := range []int{0, 1, 2, 3, 4, 5, 6, 7, maxClassDegree, 16, 32, maxDegree} {
			if period == 1 || degree <= maxClassDegree && c.count()*(degree+1) <= maxCoefficients {
				all = append(all, shape{c, degree + 1})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b shape) int { return a.classes.count()*a.terms - b.classes.count()*b.terms })
	return all
})

// infer finds the simplest rule for the fitted primes. If there is none, the error
// names the prime that ended the most promising one.
func (s *samples) infer(ctx context.Context) (*rule, error) {
	// Exact values are fitted modulo a prime first, where numbers stay small.
	modulus := cmp.Or(s.modulus, big.NewInt(1<<61-1))
	// A coefficient such as ½ has no residue modulo an even number. So the
	// second try multiplies f and its modulus by the likely denominators.
	scale := big.NewInt(1)
	for _, power := range []int64{1 << 10, 243, 25, 7, 11, 13} {
		if wide.GCD(wide.Rem(modulus, uint64(power)), uint64(power)) > 1 {
			scale.Mul(scale, big.NewInt(power))
		}
	}
	best := misfit{agreed: math.MinInt}
	for _, denominator := range slices.CompactFunc([]*big.Int{big.NewInt(1), scale}, func(a, b *big.Int) bool { return a.Cmp(b) == 0 }) {
		// After so long a run, a finer rule could only be the same one.
		for i := 0; i < len(shapes()) && best.agreed < 4*maxCoefficients; i++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			shape := shapes()[i]
			r := &rule{classes: shape.classes, denominator: denominator, modulus: new(big.Int).Mul(modulus, denominator)}
			failure := s.fit(r, shape.terms)
			if failure == nil && s.modulus == nil {
				r = s.interpolate(shape)
				failure = s.firstMisfit(r, anyClass)
			}
			if failure == nil {
				r = s.smallest(r, scale)
				r.dropLeadingZeros()
				return r, nil
			}
			if failure.agreed -= 3 * shape.terms; failure.agreed > best.agreed {
				best = *failure
			}
		}
	}
	return nil, fmt.Errorf("f(p, 1) must be a polynomial in p, on each residue class of a modulus up to %d, for every prime above %d; the best fit fails at p = %d",
		maxPeriod, exceptionBound, s.primes[best.index])
}

// smallest looks for small coefficients, which need fewer lanes. Several polynomials may agree at
// all primes modulo a number with small factors, such as 1e9, but they differ by multiples of the rest of it.
func (s *samples) smallest(r *rule, smallFactors *big.Int) *rule {
	if r.modulus == nil {
		return r
	}
	common := new(big.Int).GCD(nil, nil, r.modulus, smallFactors)
	if small := r.centered(common.Quo(r.modulus, common)); s.firstMisfit(small, anyClass) == nil {
		return small
	}
	return r.centered(r.modulus)
}

// A misfit is a fitted prime that breaks a rule, after so many that agreed with it.
type misfit struct{ index, agreed int }

const anyClass = -1

// firstMisfit tries the fitted primes of a class. It starts in the middle, since
// an exception that comes first would be taken for the rule.
func (s *samples) firstMisfit(r *rule, class int) *misfit {
	count, agreed := s.endFitted-s.firstFitted, 0
	for step := range count {
		i := s.firstFitted + (step+count/2)%count
		if p := uint64(s.primes[i]); class == anyClass || r.classes.of(p) == class {
			if !r.holds(p, s.values[1].at(i)) {
				return &misfit{i, agreed}
			}
			agreed++
		}
	}
	return nil
}

// fit gives r polynomials of so many terms that hold at the fitted primes, or
// returns the furthest that any got. It solves the linear equations as it meets a
// prime that they fail at, and keeps polynomials that generate all those that vanish at such primes.
func (s *samples) fit(r *rule, terms int) *misfit {
	for class := range r.classes.count() {
		r.polynomials = append(r.polynomials, newPolynomial(terms))
		free := make([][]*big.Int, terms)
		for degree := range free {
			free[degree] = newPolynomial(terms)
			free[degree][degree].SetInt64(1)
		}
		var furthest *misfit
		for failure := s.firstMisfit(r, class); failure != nil; failure = s.firstMisfit(r, class) {
			if furthest == nil || failure.agreed > furthest.agreed {
				furthest = failure
			}
			value := new(big.Int).Mul(s.values[1].at(failure.index), r.denominator)
			if !r.correct(r.polynomials[class], free, uint64(s.primes[failure.index]), value) {
				return furthest
			}
		}
	}
	return nil
}

// correct makes the polynomial take the value at p by adding free ones, if it can,
// and makes those vanish at p. Euclid's algorithm on their values gathers the gcd
// in the first, so this works for a composite modulus too.
func (r *rule) correct(polynomial []*big.Int, free [][]*big.Int, p uint64, value *big.Int) bool {
	at := func(q []*big.Int) *big.Int { return new(big.Int).Mod(r.evaluate(q, p), r.modulus) }
	mix := func(a *big.Int, x []*big.Int, b *big.Int, y []*big.Int) []*big.Int {
		z := newPolynomial(len(x))
		for i := range z {
			z[i].Mul(a, x[i]).Add(z[i], r.t.Mul(b, y[i])).Mod(z[i], r.modulus)
		}
		return z
	}
	// pivot has the value g, a divisor of the modulus. It starts as 0, which is the modulus too.
	pivot, g := newPolynomial(len(polynomial)), new(big.Int).Set(r.modulus)
	for i, q := range free {
		v := at(q)
		if v.Sign() == 0 {
			continue
		}
		var a, b big.Int
		divisor := new(big.Int).GCD(&a, &b, g, v)
		free[i] = mix(new(big.Int).Quo(g, divisor), q, v.Quo(v, divisor).Neg(v), pivot)
		if divisor.Cmp(g) != 0 {
			pivot, g = mix(&a, pivot, &b, q), divisor
		}
	}
	missing := at(polynomial)
	times, rest := missing.Sub(value, missing).QuoRem(missing, g, new(big.Int))
	if rest.Sign() != 0 {
		return false
	}
	copy(polynomial, mix(big.NewInt(1), polynomial, times, pivot))
	return true
}

// interpolate is the exact rule through the first fitted primes of each class, by Newton's method.
func (s *samples) interpolate(shape shape) *rule {
	r := &rule{classes: shape.classes, denominator: big.NewInt(1)}
	fractions := make([][]big.Rat, shape.classes.count())
	for class := range fractions {
		polynomial := make([]big.Rat, shape.terms)
		vanishing := []*big.Int{big.NewInt(1)} // Π (x − p) over the primes so far
		for i := s.firstFitted; i < s.endFitted && len(vanishing) <= shape.terms; i++ {
			p := uint64(s.primes[i])
			if shape.classes.of(p) != class {
				continue
			}
			x, value := new(big.Rat).SetUint64(p), new(big.Rat)
			for degree := len(vanishing) - 1; degree >= 0; degree-- {
				value.Mul(value, x).Add(value, &polynomial[degree])
			}
			value.Sub(new(big.Rat).SetInt(s.values[1].at(i)), value).Quo(value, new(big.Rat).SetInt(r.evaluate(vanishing, p)))
			next := newPolynomial(len(vanishing) + 1)
			for degree, c := range vanishing {
				polynomial[degree].Add(&polynomial[degree], new(big.Rat).Mul(value, new(big.Rat).SetInt(c)))
				next[degree].Sub(next[degree], new(big.Int).Mul(c, x.Num()))
				next[degree+1].Set(c)
			}
			vanishing = next
		}
		fractions[class] = polynomial
		for degree := range polynomial {
			r.denominator.Mul(r.denominator, new(big.Rat).Mul(&polynomial[degree], new(big.Rat).SetInt(r.denominator)).Denom())
		}
	}
	for _, polynomial := range fractions {
		whole := newPolynomial(shape.terms)
		for degree, c := range whole {
			c.Quo(r.denominator, polynomial[degree].Denom()).Mul(c, polynomial[degree].Num())
		}
		r.polynomials = append(r.polynomials, whole)
	}
	return r
}
