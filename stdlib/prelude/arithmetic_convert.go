package prelude

import (
	"fmt"
	"go/token"
	"math/big"
	"reflect"
	"strings"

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

// sizeArgument returns n if it is from 0 to the limit, and else fails the named built-in.
func sizeArgument(name string, n Int, limit uint64) uint64 {
	return boundedArgument(name, "n", n, limit)
}

// boundedArgument is sizeArgument for a parameter of any name.
func boundedArgument(name, parameter string, n Int, limit uint64) uint64 {
	size, fits := exact.Uint64(n)
	switch {
	case exact.Sign(n) < 0:
		task.Failf("%s: %s must not be negative, got %s", name, parameter, exact.Brief(n))
	case !fits || size > limit:
		task.Failf("%s: %s must be at most %s, got %s", name, parameter, strings.Replace(fmt.Sprint(float64(limit)), "+", "", 1), exact.Brief(n))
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

// setBig sets z to x, with no allocation if that is small.
func setBig(z *big.Int, x Int) {
	if small, ok := exact.Int64(x); ok {
		z.SetInt64(small)
	} else {
		z.Set(x.Big())
	}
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

// plain converts an integer to an exact type.
func plain[T any](x Int) T {
	return exact.Conversion(reflect.TypeFor[Int](), reflect.TypeFor[T]()).(func(Int) T)(x)
}
