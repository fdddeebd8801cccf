package prelude

import (
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// Gcd is the greatest common divisor of a and b.
//
// It is never negative, and gcd(0, 0) is 0. It is an int when each argument is
// an int or a constant that fits one, and otherwise an Int. The cost is
// quadratic in the number of digits.
//
//	> gcd(1071, 462)
//	21
//	> gcd(1e30, 6e20)
//	200000000000000000000
//
//help:group arithmetic
//prelude:overloads GcdInt Gcd
func Gcd(a, b Int) Int { return exact.GCD(a, b) }

// GcdInt is Gcd for ints.
func GcdInt(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	if a = max(a, -a); a < 0 {
		task.Failf("gcd: the result %d does not fit in int; pass an Int", uint(a))
	}
	return a
}
