package prelude

import (
	"fmt"
	"math"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/arith"
)

// PrimePi is the number of primes up to n.
//
// n may be from 0 to 1e18. The time grows as n^(2/3), and the work is shared among
// all threads: 1e15 takes about a second on one. The memory grows as n^(1/3).
//
//	> primePi(1e12)
//	37607912018
//
//help:group factors
func PrimePi(n Int) Int {
	count, err := arith.PrimePi(task.Context(), sizeArgument("primePi", n, arith.MaxPrimePiN))
	checkNamed("primePi", err)
	return exact.FromUint64(count)
}

// NthPrime is the k-th prime, where 2 is the first.
//
// k may be from 1 to 2e16. The cost is little more than primePi of the result.
//
//	> nthPrime(1e9)
//	22801763489
//
//help:group factors
func NthPrime(k Int) Int {
	p, err := arith.NthPrime(task.Context(), boundedArgument("nthPrime", "k", k, arith.MaxNthPrimeK))
	checkNamed("nthPrime", err)
	return exact.FromUint64(p)
}

// PrimeSum is the sum of the primes up to n.
//
// n may be from 0 to 1e18. It takes two or three times as long as primePi.
//
//	> primeSum(2e6)
//	142913828922
//
//help:group factors
func PrimeSum(n Int) Int {
	return result("primeSum")(arith.PrimeSum(task.Context(), sizeArgument("primeSum", n, arith.MaxPrimePiN)))
}

// PrimeSums holds the sum of p^k over the primes up to each quotient ⌊n/i⌋.
//
// primeSums makes one, and At reads it.
//
//help:group factors
type PrimeSums struct {
	sums *arith.QuotientSums
	n    uint64
	k    int
}

// NewPrimeSums sums p^k over the primes up to every quotient ⌊n/i⌋ at once.
//
// So k = 0 counts them. This is what Lucy's sieve gives. n may be from 0 to 1e15,
// and k from 0 to 100. Each 30 bits of the sums take 6·√n bytes. The time grows
// as n^(2/3), and is shared among all threads. For one value, primePi and primeSum
// are quicker.
//
//	> pi := primeSums(1e9, 0)
//	> fmt.Println(pi.At(1e9), pi.At(1e9/8), pi.At(100))
//	50847534 7110142 25
//
//help:group factors
func NewPrimeSums(n, k Int) *PrimeSums {
	s := &PrimeSums{n: sizeArgument("primeSums", n, arith.MaxPrimeSumsN), k: int(boundedArgument("primeSums", "k", k, arith.MaxPower))}
	rows := int64(s.k+1)*int64(exact.BitLen(n))/30 + 1
	task.Reserve(int64(math.Sqrt(float64(s.n))), 6*rows+40) // the rest is held only during the call
	var err error
	s.sums, err = arith.PrimeSums(task.Context(), s.n, s.k)
	checkNamed("primeSums", err)
	return s
}

// At is the sum over the primes up to v, in constant time.
//
// v must be 0 or a quotient ⌊n/i⌋. Every number up to √n is one.
//
//	> primeSums(100, 1).At(33)
//	160
//	> primeSums(100, 1).At(40)
//	error: At: v must be a quotient 100/i, got 40
func (s *PrimeSums) At(v Int) Int {
	if s == nil || s.sums == nil {
		task.Failf("At: this PrimeSums is empty; make one with primeSums")
	}
	quotient, fits := exact.Uint64(v)
	if !fits {
		task.Failf("At: v must be a quotient %d/i, got %s", s.n, exact.Brief(v))
	}
	return result("At")(s.sums.At(quotient))
}

// String says what is summed.
//
//	> primeSums(100, 2)
//	Σ p^2 over the primes up to each ⌊100/i⌋
func (s *PrimeSums) String() string {
	if s == nil || s.sums == nil {
		return "an empty PrimeSums"
	}
	return fmt.Sprintf("Σ p^%d over the primes up to each ⌊%d/i⌋", s.k, s.n)
}

// LeastFactorTable lists the least prime factor of k at index k, for k from 0 to n.
//
// Indices 0 and 1 hold 0 and 1. n may be from 0 to 1e10, as far as memory allows:
// each entry takes 8 bytes. The time is nearly proportional to n.
//
//	> leastFactorTable(10)
//	[0 1 2 3 2 5 2 7 2 3 2]
//
//help:group factors
func LeastFactorTable(n Int) []int {
	table, err := arith.LeastFactorTable(task.Context(), tableSize("leastFactorTable", n))
	checkNamed("leastFactorTable", err)
	return table
}
