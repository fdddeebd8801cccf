package jit

import (
	"math"
	"math/bits"
	"runtime"
	"unicode"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

// An intrinsic may go to otherwise, where the library's function is called.
type intrinsic func(u *unit, args []*ssa.Value, otherwise *ssa.Block) []*ssa.Value

// intrinsics are the library functions that are a few instructions, by full name.
var intrinsics = func() map[string]intrinsic {
	one := func(f func(u *unit, x *ssa.Value) *ssa.Value) intrinsic {
		return func(u *unit, args []*ssa.Value, _ *ssa.Block) []*ssa.Value { return words(f(u, args[0])) }
	}
	table := map[string]intrinsic{
		"math.Sqrt":            one(func(u *unit, x *ssa.Value) *ssa.Value { return u.Unary(machine.Sqrt, x) }),
		"math.Abs":             one(func(u *unit, x *ssa.Value) *ssa.Value { return u.withBits(machine.And, x, math.MaxInt64) }),
		"math.Float64bits":     one(func(u *unit, x *ssa.Value) *ssa.Value { return u.As(ssa.Scalar, x) }),
		"math.Float64frombits": one(func(u *unit, x *ssa.Value) *ssa.Value { return u.As(ssa.Float, x) }),
		"math.Inf": one(func(u *unit, sign *ssa.Value) *ssa.Value {
			return u.As(ssa.Float, u.With(machine.Or, u.With(machine.And, sign, math.MinInt64), int64(math.Float64bits(math.Inf(1)))))
		}),
		"math.IsNaN": one(func(u *unit, x *ssa.Value) *ssa.Value {
			return u.Holds(machine.Above, u.With(machine.And, u.As(ssa.Scalar, x), math.MaxInt64), u.Int(int(math.Float64bits(math.Inf(1)))))
		}),
		"unicode.IsDigit": runeTest(unicode.IsDigit), "unicode.IsLetter": runeTest(unicode.IsLetter), "unicode.IsSpace": runeTest(unicode.IsSpace),
		"unicode.IsLower": runeTest(unicode.IsLower), "unicode.IsUpper": runeTest(unicode.IsUpper),
		"unicode.ToLower": tabulated(unicode.ToLower), "unicode.ToUpper": tabulated(unicode.ToUpper),
		"math/bits.Mul64": func(u *unit, args []*ssa.Value, _ *ssa.Block) []*ssa.Value {
			return words(u.Binary(machine.MulHigh, args[0], args[1]), u.Binary(machine.Mul, args[0], args[1]))
		},
		"math/bits.Add64": func(u *unit, args []*ssa.Value, _ *ssa.Block) []*ssa.Value {
			x, y := args[0], args[1]
			sum := u.Binary(machine.Add, u.Binary(machine.Add, x, y), args[2])
			return words(sum, u.carryOut(x, y, u.With(machine.Xor, sum, -1)))
		},
		"math/bits.Sub64": func(u *unit, args []*ssa.Value, _ *ssa.Block) []*ssa.Value {
			x, y := args[0], args[1]
			difference := u.Binary(machine.Sub, u.Binary(machine.Sub, x, y), args[2])
			return words(difference, u.carryOut(u.With(machine.Xor, x, -1), y, difference))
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
		table["math/bits.RotateLeft"+suffix] = func(u *unit, args []*ssa.Value, _ *ssa.Block) []*ssa.Value {
			left := u.Binary(machine.ShiftLeft, args[0], u.With(machine.And, args[1], size-1))
			right := u.Binary(machine.ShiftRight, args[0], u.With(machine.And, u.Binary(machine.Sub, u.Int(0), args[1]), size-1))
			return words(u.With(machine.And, u.Binary(machine.Or, left, right), 1<<size-1))
		}
		if runtime.GOARCH != "amd64" || cpu.X86.HasPOPCNT {
			table["math/bits.OnesCount"+suffix] = one(func(u *unit, x *ssa.Value) *ssa.Value { return u.Unary(machine.OnesCount, x) })
		}
	}
	return table
}()

// tabulated looks up f's value for an ASCII character.
func tabulated(f func(rune) rune) intrinsic {
	values := new([unicode.MaxASCII + 1]byte)
	for r := range values {
		values[r] = byte(f(rune(r)))
	}
	return func(u *unit, args []*ssa.Value, otherwise *ssa.Block) []*ssa.Value {
		u.jumpIf(machine.Above, args[0], u.Int(unicode.MaxASCII), otherwise)
		return words(u.Load(ssa.Scalar, machine.Uint8, u.Element(u.pointer(unsafe.Pointer(values)), args[0], 1), 0))
	}
}

func runeTest(holds func(rune) bool) intrinsic {
	return tabulated(func(r rune) rune {
		if holds(r) {
			return 1
		}
		return 0
	})
}

// carryOut returns the majority of the three top bits.
func (u *unit) carryOut(x, y, z *ssa.Value) *ssa.Value {
	either := u.Binary(machine.And, u.Binary(machine.Or, x, y), z)
	return u.With(machine.ShiftRight, u.Binary(machine.Or, u.Binary(machine.And, x, y), either), 63)
}

// instructions has the functions that Go makes an instruction of only where it sees the call. As func values they are far slower.
var instructions = map[string]any{
	"math/bits.Div64": func(high, low, y uint64) (quotient, remainder uint64) { return bits.Div64(high, low, y) },
	"math.Floor":      func(x float64) float64 { return math.Floor(x) },
	"math.Ceil":       func(x float64) float64 { return math.Ceil(x) },
	"math.Trunc":      func(x float64) float64 { return math.Trunc(x) },
}
