package multsum

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

const (
	// Primes up to exceptionBound may have any values. The rule is fitted to the
	// others up to fitBound. If n is no larger, there is no need for one.
	exceptionBound = 10_000
	fitBound       = 1 << 16
	// spotChecks is the number of primes above √n at which the rule is checked.
	spotChecks = 1000
	// callCost is a guess at the cycles for one value of f.
	callCost = 400
)

// A Func sets z to f(p^e).
type Func func(z *big.Int, p uint64, e int)

// samples has all that is known of f.
type samples struct {
	n       uint64
	f       Func
	modulus *big.Int // nil for an exact sum
	rule    *rule    // nil for a small n

	primes                 []uint32 // up to √n or fitBound, and at most n
	firstFitted, endFitted int
	values                 []*column // by exponent, from 1: f at each power of those primes up to n
	z                      big.Int
}

// newSamples takes f at the primes up to fitBound, and at their powers.
func newSamples(ctx context.Context, n uint64, f Func, modulus *big.Int) (*samples, error) {
	s := &samples{n: n, f: f, modulus: modulus, values: []*column{nil, {}, {}}}
	for p := range sieve.Primes(min(n, fitBound)) {
		if p <= exceptionBound {
			s.firstFitted++
		}
		if s.add(p, s.call(p, 1)); ctx.Err() != nil {
			break
		}
	}
	s.endFitted = len(s.primes)
	return s, ctx.Err()
}

// add appends a prime with f's value there, and takes f at its higher powers.
func (s *samples) add(p uint64, value *big.Int) {
	s.primes = append(s.primes, uint32(p))
	s.values[1].append(value)
	for e, rest := 2, s.n/p; rest >= p; e, rest = e+1, rest/p {
		if e == len(s.values) {
			s.values = append(s.values, new(column))
		}
		s.values[e].append(s.call(p, e))
	}
}

// series puts f at 1 and the powers of a prime into room, as far as either goes.
func (s *samples) series(m wide.Modulus, room []uint64, index int) []uint64 {
	room[0] = min(1, m.M-1)
	e := 1
	for ; e < min(len(room), len(s.values)) && index < s.values[e].len(); e++ {
		room[e] = s.values[e].residue(index, m)
	}
	return room[:e]
}

// call is f(p^e), as near to 0 as the modulus allows. It is valid until the next call.
func (s *samples) call(p uint64, e int) *big.Int {
	s.f(&s.z, p, e)
	if s.modulus != nil && s.z.CmpAbs(s.modulus) >= 0 {
		s.z.Rem(&s.z, s.modulus)
	}
	return &s.z
}

// liftValues replaces the values that the rule gives only modulo the modulus by its
// own, so that f follows it over the integers too.
func (s *samples) liftValues() {
	if s.modulus == nil {
		return
	}
	lifted := new(column)
	for i, prime := range s.primes {
		if p, value := uint64(prime), s.values[1].at(i); s.rule.classes.has(p) && s.rule.holds(p, value) {
			lifted.append(s.rule.at(p))
		} else {
			lifted.append(value)
		}
	}
	s.values[1] = lifted
}

// reserve makes room for the rest of f's values, unless those so far show that they are too large.
func (s *samples) reserve() error {
	if _, err := s.basis(); err != nil {
		return err
	}
	root := math.Sqrt(float64(s.n))
	more := max(0, int(root/(math.Log(root)-1.1))-len(s.primes)) // at least the primes to come
	longer := math.Log(root) / math.Log(fitBound)
	if s.hasWordModulus() {
		longer = 1
	}
	atPrimes, atSquares := s.values[1].wordsFor(more, longer), s.values[2].wordsFor(more, longer)
	if 8*float64(atPrimes+atSquares) > maxBytes {
		return errTooLarge
	}
	s.primes = slices.Grow(s.primes, more)
	s.values[1].grow(more, atPrimes)
	s.values[2].grow(more, atSquares)
	return nil
}

func (s *samples) completeCost() float64 {
	root := math.Sqrt(float64(s.n))
	return 2 * callCost * root / math.Log(root)
}

// complete takes f at the other primes up to √n and their powers. It checks the rule
// at those primes, and at some up to n.
func (s *samples) complete(m *work.Meter) error {
	holds := s.rule.holdsUpTo(wide.Sqrt(s.n))
	for p := range sieve.Primes(wide.Sqrt(s.n)) {
		if p <= fitBound {
			continue
		}
		value := s.call(p, 1)
		if !holds(p, value) {
			return s.brokenAt(p)
		}
		if s.modulus != nil && !s.hasWordModulus() {
			value = s.rule.at(p)
		}
		if s.add(p, value); len(s.primes)%64 == 0 && !m.Add(128*callCost) {
			return m.Err()
		}
	}
	for _, p := range spots(s.n) {
		if !s.rule.holds(p, s.call(p, 1)) {
			return s.brokenAt(p)
		}
	}
	return m.Err()
}

// spots returns the primes at which the rule is checked beyond those that are all
// taken. Some lie around both ends and around round numbers, where a special case is
// likeliest. Of the rest, half are spread evenly, and half by their logarithms.
func spots(n uint64) (primes []uint64) {
	least := max(wide.Sqrt(n), fitBound)
	if n <= least {
		return nil
	}
	add := func(from, step uint64, count int) {
		for p := from; count > 0 && p > 1 && p <= n; p += step {
			if factor.IsPrimeWord(p) {
				primes, count = append(primes, p), count-1
			}
		}
	}
	const up, down = 1, math.MaxUint64
	add(n, down, 10)
	add(least+1, up, 10)
	add(998244353, up, 1)
	for _, base := range []uint64{2, 10} {
		for round := base; round <= n; round *= base {
			if round > least {
				add(round, down, 2)
				add(round, up, 2)
			}
		}
	}
	for random := rand.New(rand.NewPCG(1, n)); len(primes) < spotChecks; {
		add(least+random.Uint64N(n-least), down, 1)
		add(min(n, uint64(float64(least)*math.Pow(float64(n)/float64(least), random.Float64()))), down, 1)
	}
	return primes
}

// brokenAt is the error for a prime past the fitted ones that does not follow the rule.
func (s *samples) brokenAt(p uint64) error {
	return fmt.Errorf("f(p, 1) must be a polynomial in p, on each residue class of a small modulus; it is %s from %d to %d, but that fails at p = %d",
		s.rule.describe(p), exceptionBound, fitBound, p)
}

// sumBits bounds the size of the sum by Rankin's trick: for any s, Σ |f(i)| is at
// most n^s · Π (1 + Σ |f(p^e)|/p^es). It takes the least s ≥ 1 under which each
// term from p = 100 on is at most 1/p.
func (s *samples) sumBits() float64 {
	exponent := 1.0
	if s.rule != nil { // from fitBound on
		exponent = max(float64(s.rule.degree()), s.rule.growth(fitBound)/math.Log2(fitBound)) + 1
	}
	const primesBelow100 = 25
	for e := 1; e < len(s.values); e++ {
		for i := primesBelow100; i < s.values[e].len() && (e > 1 || i < s.endFitted); i++ {
			// The lengths in bits mostly spare the logarithms.
			if value, p := s.values[e].at(i), s.primes[i]; float64(value.BitLen()) > (exponent*float64(e)-1)*float64(bits.Len32(p)-1) {
				exponent = max(exponent, (wide.Log2(value)/math.Log2(float64(p))+1)/float64(e))
			}
		}
	}
	// Up to 1e16, Σ 1/p over the primes above exceptionBound is below 1.4, and below
	// 0.7 and 0.3 over those that have a square and a cube. So they give under e^2.4.
	size := exponent*math.Log2(float64(s.n)) + 2.4*math.Log2E
	for i, p := range s.primes[:s.firstFitted] {
		factor := 0.0 // its logarithm
		for e := 1; e < len(s.values) && i < s.values[e].len(); e++ {
			term := wide.Log2(s.values[e].at(i)) - exponent*float64(e)*math.Log2(float64(p))
			factor = max(factor, term) + math.Log2(1+math.Exp2(-math.Abs(factor-term)))
		}
		size += factor
	}
	return size
}
