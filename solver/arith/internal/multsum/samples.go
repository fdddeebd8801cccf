package multsum

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"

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
	values                 []*column // by exponent: f(p) up to fitBound, and every higher power up to n
	z                      big.Int
}

// A column is a list of integers, most of which fit a word.
type column struct {
	small []int64
	large map[int]*big.Int // where small is math.MinInt64
	z     big.Int
}

func (c *column) len() int { return len(c.small) }

func (c *column) append(z *big.Int) {
	c.small = append(c.small, 0)
	c.set(len(c.small)-1, z)
}

func (c *column) set(i int, z *big.Int) {
	if c.small[i] = z.Int64(); z.BitLen() >= 64 {
		c.small[i], c.large[i] = math.MinInt64, new(big.Int).Set(z)
	}
}

// at is valid until the next call, and serves one goroutine.
func (c *column) at(i int) *big.Int {
	if c.small[i] == math.MinInt64 {
		return c.large[i]
	}
	return c.z.SetInt64(c.small[i])
}

func (c *column) residue(i int, m uint64) uint64 {
	x := c.small[i]
	if x == math.MinInt64 {
		return wide.Residue(c.large[i], m)
	}
	x %= int64(m)
	return uint64(x) + m&uint64(x>>63)
}

func newSamples(n uint64, f Func, modulus *big.Int) *samples {
	s := &samples{n: n, f: f, modulus: modulus}
	for range 3 {
		s.values = append(s.values, &column{large: map[int]*big.Int{}})
	}
	for p := range sieve.Primes(min(n, fitBound)) {
		if s.primes = append(s.primes, uint32(p)); p <= exceptionBound {
			s.firstFitted++
		}
		s.values[1].append(s.call(p, 1))
	}
	s.endFitted = len(s.primes)
	return s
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
	r := s.rule
	if s.modulus == nil {
		return
	}
	for i, prime := range s.primes[:s.endFitted] {
		if p := uint64(prime); r.classes.has(p) && r.holds(p, s.values[1].at(i)) {
			s.values[1].set(i, s.z.Quo(r.evaluate(r.polynomials[r.classes.of(p)], p), r.denominator))
		}
	}
}

func (s *samples) completeCost() float64 {
	root := math.Sqrt(float64(s.n)) + 3
	return 2 * callCost * root / math.Log(root)
}

// complete takes f at the higher powers, and checks the rule at every prime up to
// √n, and at some up to n.
func (s *samples) complete(m *work.Meter) error {
	for p := range sieve.Primes(wide.Sqrt(s.n)) {
		if p > fitBound {
			if err := s.check(p); err != nil {
				return err
			}
			s.primes = append(s.primes, uint32(p))
		}
		for e, rest := 2, s.n/p; rest >= p; e, rest = e+1, rest/p {
			if e == len(s.values) {
				s.values = append(s.values, &column{large: map[int]*big.Int{}})
			}
			s.values[e].append(s.call(p, e))
		}
		if s.values[2].len()%64 == 0 && !m.Add(128*callCost) {
			return m.Err()
		}
	}
	for _, p := range spots(s.n) {
		if err := s.check(p); err != nil {
			return err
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

func (s *samples) check(p uint64) error {
	if value := s.call(p, 1); !s.rule.holds(p, value) {
		return fmt.Errorf("f(p, 1) must be a polynomial in p, on each residue class of a small modulus; it is %s from %d to %d, but that fails at p = %d",
			s.rule.describe(p), exceptionBound, fitBound, p)
	}
	return nil
}

// function is f at the primes up to n, modulo m.
func (s *samples) function(m wide.Modulus) *function {
	var polynomials [][]uint64
	if s.rule != nil {
		polynomials = s.rule.residues(m)
	}
	return &function{m: m, classes: newClasses(1), values: func(out, primes []uint64, index int) {
		if len(polynomials) == 1 && index >= s.endFitted && len(primes) > 1 {
			evaluate(out, m, polynomials[0], primes)
			return
		}
		for i, p := range primes {
			if index+i < s.endFitted {
				out[i] = s.values[1].residue(index+i, m.M)
			} else {
				out[i] = horner(m, polynomials[s.rule.classes.of(p)], p)
			}
		}
	}}
}

// sumBits bounds the size of the sum by Rankin's trick: for any s, Σ |f(i)| is at
// most n^s · Π (1 + Σ |f(p^e)|/p^es). It takes the least s ≥ 1 under which each
// term from p = 100 on is at most 1/p.
func (s *samples) sumBits() float64 {
	exponent := 1.0
	each := func(first, end int, do func(index, e int, logP float64, value *big.Int)) {
		for e := 1; e < len(s.values); e++ {
			for i := first; i < min(end, s.values[e].len()); i++ {
				do(i, e, math.Log2(float64(s.primes[i])), s.values[e].at(i))
			}
		}
	}
	const primesBelow100 = 25
	each(primesBelow100, len(s.primes), func(_, e int, logP float64, value *big.Int) {
		if float64(value.BitLen()) > (exponent*float64(e)-1)*logP {
			exponent = max(exponent, (wide.Log2(value)/logP+1)/float64(e))
		}
	})
	if s.rule != nil { // past the values at hand
		for _, polynomial := range s.rule.polynomials {
			sizes := newPolynomial(len(polynomial))
			for degree, c := range polynomial {
				if sizes[degree].Abs(c).Sign() != 0 {
					exponent = max(exponent, float64(degree+1))
				}
			}
			exponent = max(exponent, (wide.Log2(s.rule.evaluate(sizes, fitBound))-wide.Log2(s.rule.denominator))/math.Log2(fitBound)+1)
		}
	}
	factors := make([]float64, s.firstFitted) // their logarithms
	each(0, s.firstFitted, func(i, e int, logP float64, value *big.Int) {
		term := wide.Log2(value) - exponent*float64(e)*logP
		factors[i] = max(factors[i], term) + math.Log2(1+math.Exp2(-math.Abs(factors[i]-term)))
	})
	// Up to 1e16, Σ 1/p over the primes above exceptionBound is below 1.4, and below
	// 0.7 and 0.3 over those that have a square and a cube. So they give under e^2.4.
	size := exponent*math.Log2(float64(s.n)) + 2.4*math.Log2E
	for _, log := range factors {
		size += log
	}
	return size
}
