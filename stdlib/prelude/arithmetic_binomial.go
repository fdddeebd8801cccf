package prelude

import (
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/ntheory"
)

// Factorial is n!, the product of 1 to n, as an Int.
//
// n may be from 0 to about 913,000, where the result reaches 2^24 bits. The cost is
// that of a few multiplications of its size.
//
//	> factorial(25)
//	15511210043330985984000000
//
//help:group arithmetic
func Factorial(n Int) Int { return result("factorial")(ntheory.Factorial(task.Context(), n.Big())) }

// Binomial is the number of ways to choose k of n things; binomial(n, k, m) is that modulo m.
//
// It is an Int, and is 0 for k < 0 and for k > n ≥ 0. For a negative n it is
// n·(n−1)···(n−k+1)/k!. The exact value may have 2^24 bits, and costs a few
// multiplications of its size.
//
// m may be composite. Each of its prime powers p^e costs about min(k, n − k) steps,
// or p steps for each digit of n in base p if that is fewer, so n may be 1e18 or more
// where the primes are small. What would take over 1e10 steps is refused. Many
// calls with one prime m and n below 2^23 take constant time each.
//
//	> binomial(100, 50)
//	100891344545564193334812497256
//	> binomial(1e18, 1e9, 4999)
//	2982
//
//help:group arithmetic
//prelude:overloads Binomial BinomialMod
func Binomial(n, k Int) Int {
	return result("binomial")(ntheory.Binomial(task.Context(), n.Big(), k.Big()))
}

// BinomialMod is binomial(n, k, m).
func BinomialMod(n, k, m Int) Int {
	return result("binomial")(ntheory.BinomialMod(task.Context(), n.Big(), k.Big(), m.Big()))
}

// PartitionCount is the number of ways to write n as a sum of positive integers, in any order.
//
// It is an Int, and is 0 for a negative n. n may be up to 1e10. The time is nearly
// proportional to n, by Rademacher's series. A loop that goes up from one n to the
// next, as far as 200,000, takes only √n additions for each.
//
//	> partitionCount(100)
//	190569292
//
//help:group arithmetic
func PartitionCount(n Int) Int {
	return result("partitionCount")(ntheory.PartitionCount(task.Context(), n.Big()))
}
