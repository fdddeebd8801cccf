package prelude

import (
	"fmt"
	"go/token"
	"math"
	"math/big"
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
)

func checkOperands(name string, operands ...Int) {
	for _, x := range operands {
		if exact.BitLen(x) > exact.MaxOperandBits {
			task.Failf("%s: a number may have at most 75,000 digits, got %s", name, exact.Brief(x))
		}
	}
}

// sizeArgument returns n if it is from 0 to the limit, a power of ten, and else
// fails the named built-in.
func sizeArgument(name string, n Int, limit uint64) uint64 {
	size, fits := exact.Uint64(n)
	switch {
	case exact.Sign(n) < 0:
		task.Failf("%s: n must not be negative, got %s", name, exact.Brief(n))
	case !fits || size > limit:
		task.Failf("%s: n must be at most 1e%.0f, got %s", name, math.Log10(float64(limit)), exact.Brief(n))
	}
	return size
}

// checkNamed fails the named built-in unless err is nil.
func checkNamed(name string, err error) {
	if err != nil {
		task.Check(fmt.Errorf("%s: %w", name, err))
	}
}

// result returns a function that takes what the solver gives the named built-in.
func result(name string) func(*big.Int, error) Int {
	return func(z *big.Int, err error) Int {
		checkNamed(name, err)
		return exact.FromBig(z)
	}
}

func resultInt(name string, x Int) int {
	small, fits := exact.Int64(x)
	if !fits || int64(int(small)) != small {
		task.Failf("%s: the result %s does not fit in int; pass an Int", name, exact.Brief(x))
	}
	return int(small)
}

func converted[From, To any](values []From, convert func(From) To) []To {
	results := make([]To, len(values))
	for i, v := range values {
		results[i] = convert(v)
	}
	return results
}

// operator is an arithmetic operator of an exact type.
func operator[T any](op token.Token) func(x, y T) T {
	return exact.TypeOf(reflect.TypeFor[T]()).Binary[op].(func(x, y T) T)
}
