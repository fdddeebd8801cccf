package jit

import (
	"math"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

type intrinsic func(u *unit, args []*ssa.Value) []*ssa.Value

// intrinsics are the library functions that are a few instructions, by full name.
var intrinsics = func() map[string]intrinsic {
	one := func(f func(u *unit, x *ssa.Value) *ssa.Value) intrinsic {
		return func(u *unit, args []*ssa.Value) []*ssa.Value { return words(f(u, args[0])) }
	}
	table := map[string]intrinsic{
		"math.Sqrt":            one(func(u *unit, x *ssa.Value) *ssa.Value { return u.Unary(machine.Sqrt, x) }),
		"math.Abs":             one(func(u *unit, x *ssa.Value) *ssa.Value { return u.withBits(machine.And, x, math.MaxInt64) }),
		"math.Float64bits":     one(func(u *unit, x *ssa.Value) *ssa.Value { return u.As(ssa.Scalar, x) }),
		"math.Float64frombits": one(func(u *unit, x *ssa.Value) *ssa.Value { return u.As(ssa.Float, x) }),
		"math/bits.Mul64": func(u *unit, args []*ssa.Value) []*ssa.Value {
			return words(u.Binary(machine.MulHigh, args[0], args[1]), u.Binary(machine.Mul, args[0], args[1]))
		},
	}
	for suffix, size := range map[string]int64{"": 64, "64": 64, "32": 32, "16": 16, "8": 8} {
		table["math/bits.Len"+suffix] = one(func(u *unit, x *ssa.Value) *ssa.Value {
			return u.Binary(machine.Sub, u.Int(64), u.Unary(machine.LeadingZeros, x))
		})
		table["math/bits.LeadingZeros"+suffix] = one(func(u *unit, x *ssa.Value) *ssa.Value {
			return u.With(machine.Sub, u.Unary(machine.LeadingZeros, x), 64-size)
		})
		table["math/bits.TrailingZeros"+suffix] = one(func(u *unit, x *ssa.Value) *ssa.Value {
			return u.Unary(machine.TrailingZeros, u.With(machine.Or, x, 1<<size))
		})
		if runtime.GOARCH != "amd64" || cpu.X86.HasPOPCNT {
			table["math/bits.OnesCount"+suffix] = one(func(u *unit, x *ssa.Value) *ssa.Value { return u.Unary(machine.OnesCount, x) })
		}
	}
	return table
}()
