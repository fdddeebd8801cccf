package prelude

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/ntheory"
)

// IsPrime reports whether n is prime.
//
// The answer false is always proved, and true is proved for n below 3.3e24. Above
// that, true means that n passes the Baillie–PSW test, which no composite is known
// to pass. n may have up to 75,000 digits. The cost is a few modular powers.
//
//	> isPrime(1e18 + 3)
//	true
//	> isPrime(pow(2, 127) - 1)
//	true
//
//help:group factors
func IsPrime(n Int) bool {
	if small, fits := exact.Uint64(n); fits || exact.Sign(n) < 0 {
		return fits && arith.IsPrime(small)
	}
	prime, err := ntheory.IsPrime(task.Context(), n.Big())
	checkNamed("isPrime", err)
	return prime
}

// NextPrime is the least prime above n.
//
// It is prime as isPrime has it: proved below 3.3e24, and by Baillie–PSW above. The
// result is an int when n is an int or a constant that fits one, and otherwise an Int.
// n may have up to 75,000 digits. The cost is a modular power for every few digits.
//
//	> nextPrime(1e14)
//	100000000000031
//
//help:group factors
//prelude:overloads NextPrimeInt NextPrime
func NextPrime(n Int) Int { return result("nextPrime")(ntheory.NextPrime(task.Context(), n.Big())) }

// NextPrimeInt is NextPrime for an int.
func NextPrimeInt(n int) int { return resultInt("nextPrime", NextPrime(exact.FromInt(n))) }

// Factor lists the prime factors of n in order, each as often as it divides n.
//
// n must be positive, and may have up to 75,000 digits. The list is a []int when n
// is an int or a constant that fits one, and otherwise a []Int. A factor is proved
// prime below 3.3e24; a larger one has passed the Baillie–PSW test.
//
// It tries Pollard's rho, elliptic curves and then a quadratic sieve, on all
// threads. The hardest numbers of 60 digits take seconds, and ten more digits take
// about ten times as long. Past 100 digits it has only the curves, which find
// factors of up to 30 digits or so. Ctrl-C tells the factors found so far.
//
//	> factor(360)
//	[2 2 2 3 3 5]
//	> factor(pow(2, 128) + 1)
//	[59649589127497217 5704689200685129054721]
//
//help:group factors
//prelude:overloads FactorInt Factor
func Factor(n Int) []Int {
	if small, fits := exact.Uint64(n); fits && small > 0 {
		return converted(arith.Factor(small), exact.FromUint64)
	}
	primes, err := ntheory.Factor(task.Context(), n.Big())
	if err != nil && task.Context().Err() != nil {
		// The task has stopped, so there is no one to tell of a failed write.
		_, _ = fmt.Fprintln(task.Current().Stderr, factorsSoFar(n.Big(), primes))
	}
	checkNamed("factor", err)
	return converted(primes, exact.FromBig)
}

// FactorInt is Factor for an int.
func FactorInt(n int) []int {
	if n <= 0 {
		task.Failf("factor: n must be positive, got %d", n)
	}
	return converted(arith.Factor(uint64(n)), func(p uint64) int { return int(p) })
}

// factorsSoFar describes an unfinished factorisation of n. It must not use Int,
// whose long operations end the goroutine once its task has stopped.
func factorsSoFar(n *big.Int, primes []*big.Int) string {
	if len(primes) == 0 {
		return "factor: no prime factor was found so far"
	}
	var found []string
	for i := 0; i < len(primes); {
		p, e := primes[i], 0
		for ; i < len(primes) && primes[i].Cmp(p) == 0; i++ {
			e++
		}
		n.Quo(n, new(big.Int).Exp(p, big.NewInt(int64(e)), nil))
		found = append(found, strings.TrimSuffix(fmt.Sprintf("%v^%d", p, e), "^1"))
	}
	return fmt.Sprintf("factor: found so far: %s\nstill to factor: %v", strings.Join(found, " · "), n)
}

// Divisors lists the positive divisors of n in order.
//
// n must be positive, and may have ten million divisors. The list is a []int when n
// is an int or a constant that fits one, and otherwise a []Int. The cost is that of
// factor, and a multiplication for each divisor.
//
//	> divisors(28)
//	[1 2 4 7 14 28]
//
//help:group factors
//prelude:overloads DivisorsInt Divisors
func Divisors(n Int) []Int {
	divisors, err := ntheory.Divisors(task.Context(), n.Big())
	checkNamed("divisors", err)
	return converted(divisors, exact.FromBig)
}

// DivisorsInt is Divisors for an int.
func DivisorsInt(n int) []int {
	if n <= 0 {
		task.Failf("divisors: n must be positive, got %d", n)
	}
	divisors, last, from := []int{1}, 0, 0
	for _, p := range FactorInt(n) {
		if p != last { // a repeated prime multiplies only what it gave last time
			last, from = p, 0
		}
		end := len(divisors)
		for _, d := range divisors[from:] {
			divisors = append(divisors, d*p)
		}
		from = end
	}
	slices.Sort(divisors)
	return divisors
}

// Totient is Euler's function φ(n): how many of 1 to n are coprime to n.
//
// n must be positive. The result is an int when n is an int or a constant that fits
// one, and otherwise an Int. The cost is that of factor; for many n, see totientTable.
//
//	> totient(1e6)
//	400000
//
//help:group factors
//prelude:overloads TotientInt Totient
func Totient(n Int) Int { return result("totient")(ntheory.Totient(task.Context(), n.Big())) }

// TotientInt is Totient for an int.
func TotientInt(n int) int {
	if n <= 0 {
		task.Failf("totient: n must be positive, got %d", n)
	}
	for _, p := range slices.Compact(arith.Factor(uint64(n))) {
		n -= n / int(p)
	}
	return n
}

// Mobius is the Möbius function μ(n): 0 if a square divides n, and otherwise ±1.
//
// It is 1 for an even number of prime factors. n must be positive. The cost is that
// of factor; for many n, see mobiusTable.
//
//	> mobius(30)
//	-1
//
//help:group factors
func Mobius(n Int) int {
	mu, err := ntheory.Mobius(task.Context(), n.Big())
	checkNamed("mobius", err)
	return mu
}

// Sigma is the sum of the k-th powers of the divisors of n, as an Int.
//
// So k = 0 counts them, and sigma(n) is sigma(n, 1). n must be positive, and k must
// not be negative. The cost is that of factor; for many n, see multTable and sigmaSum.
//
//	> sigma(28, 1)
//	56
//	> sigma(factorial(25), 0)
//	340032
//
//help:group factors
//prelude:overloads Sigma SigmaOne
func Sigma(n, k Int) Int { return result("sigma")(ntheory.Sigma(task.Context(), n.Big(), k.Big())) }

// SigmaOne is sigma(n).
func SigmaOne(n Int) Int { return Sigma(n, exact.FromInt(1)) }
