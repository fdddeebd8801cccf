package prelude

import (
	"math"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/sums"
	"github.com/bezout-lab/bezout/solver/arith"
)

// Mertens is the sum of the Möbius function μ(k) over k from 1 to n.
//
// n may be from 0 to 1e21. The time grows as n^(2/3), and the work is shared
// among all threads. A long call saves its progress, as H does.
//
//	> mertens(1e9)
//	-222
//
//help:group counting
func Mertens(n Int) Int {
	return longSum("mertens", n)
}

func longSum(function string, n Int) Int {
	return exact.FromBig(task.Must(sums.Call(task.Context(), function, n.Big(), task.Current().Stderr)))
}

// TotientSum is the sum of Euler's function φ(k) over k from 1 to n.
//
// n may be from 0 to 1e21. The time grows as n^(2/3), and the work is shared
// among all threads. A long call saves its progress, as H does.
//
//	> totientSum(1e9)
//	303963551173008414
//
//help:group counting
func TotientSum(n Int) Int {
	return longSum("totientSum", n)
}

// Squarefree counts the k from 1 to n that no square above 1 divides.
//
// n may be from 0 to 1e19. The time grows as √n, and the work is shared among
// all threads.
//
//	> squarefree(1e12)
//	607927102274
//
//help:group counting
func Squarefree(n Int) Int {
	count, err := arith.Squarefree(task.Context(), sizeArgument("squarefree", n, arith.MaxMobiusN))
	checkNamed("squarefree", err)
	return exact.FromUint64(count)
}

// Primes lists the primes up to n.
//
// n may be from 0 to 1e11, as far as memory allows: each prime takes 8 bytes.
// The time is nearly proportional to n.
//
//	> primes(30)
//	[2 3 5 7 11 13 17 19 23 29]
//
//help:group counting
func Primes(n Int) []int {
	size := sizeArgument("primes", n, arith.MaxPrimesN)
	task.Reserve(int64(float64(size)/max(1, math.Log(float64(size))-1.3)), 8)
	primes, err := arith.Primes(task.Context(), size)
	checkNamed("primes", err)
	return primes
}

// MobiusTable lists the Möbius function μ(k) at index k, for k from 0 to n.
//
// Index 0 holds 0. n may be from 0 to 1e10, as far as memory allows: each entry
// takes 8 bytes. The time is nearly proportional to n.
//
//	> mobiusTable(10)
//	[0 1 -1 -1 0 -1 1 -1 0 0 1]
//
//help:group counting
func MobiusTable(n Int) []int {
	table, err := arith.MobiusTable(task.Context(), tableSize("mobiusTable", n))
	checkNamed("mobiusTable", err)
	return table
}

// TotientTable lists Euler's function φ(k) at index k, for k from 0 to n.
//
// Index 0 holds 0. n may be from 0 to 1e10, as far as memory allows: each entry
// takes 8 bytes. The time is nearly proportional to n.
//
//	> totientTable(10)
//	[0 1 1 2 2 4 2 6 4 6 4]
//
//help:group counting
func TotientTable(n Int) []int {
	table, err := arith.TotientTable(task.Context(), tableSize("totientTable", n))
	checkNamed("totientTable", err)
	return table
}

func tableSize(name string, n Int) uint64 {
	size := sizeArgument(name, n, arith.MaxTableN)
	task.Reserve(int64(size)+1, 8)
	return size
}

// FloorSum is the sum of ⌊(a·i + b)/m⌋ over 0 ≤ i < n.
//
// n must not be negative and m must be positive; a and b may have either sign.
// Each may have up to 75,000 digits. It takes as many steps as Euclid's
// algorithm on a and m.
//
//	> floorSum(4, 10, 6, 3)
//	3
//	> floorSum(1e18, 7, 3, -1)
//	214285714285714284928571428571428571
//
//help:group counting
func FloorSum(n, m, a, b Int) Int {
	switch {
	case exact.Sign(n) < 0:
		task.Failf("floorSum: n must not be negative, got %s", exact.Brief(n))
	case exact.Sign(m) <= 0:
		task.Failf("floorSum: m must be positive, got %s", exact.Brief(m))
	}
	checkOperands("floorSum", n, m, a, b)
	sum, err := arith.FloorSum(task.Context(), n.Big(), m.Big(), a.Big(), b.Big())
	checkNamed("floorSum", err)
	return exact.FromBig(sum)
}
