package ssa

import (
	"math"
	"math/bits"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

// Division by a constant is a multiplication, as in Granlund and Montgomery,
// "Division by Invariant Integers using Multiplication", 1994.

// quotient returns x / d, where d is not 0.
func (b *Builder) quotient(x *Value, d int64, signed bool) *Value {
	size := uint64(d)
	if signed && d < 0 {
		size = -size
	}
	log := int64(bits.Len64(size - 1)) // rounded up
	var q *Value
	switch isPower := size&(size-1) == 0; {
	case size == 1:
		q = x
	case isPower && !signed:
		q = b.With(machine.ShiftRight, x, log)
	case isPower:
		q = b.With(machine.ShiftRightSigned, b.Binary(machine.Add, x, b.bias(x, log)), log)
	case !signed:
		m, _ := bits.Div64(1<<log-size, 0, size)
		high := b.With(machine.MulHigh, x, int64(m+1))
		half := b.With(machine.ShiftRight, b.Binary(machine.Sub, x, high), 1)
		q = b.With(machine.ShiftRight, b.Binary(machine.Add, high, half), log-1)
	default:
		m, _ := bits.Div64(1<<(log-1), 0, size)
		if m++; m%2 == 0 { // half of it fits a signed word
			q = b.With(machine.ShiftRightSigned, b.With(machine.MulHighSigned, x, int64(m/2)), log-2)
		} else {
			q = b.With(machine.ShiftRightSigned, b.Binary(machine.Add, b.With(machine.MulHighSigned, x, int64(m)), x), log-1)
		}
		q = b.Binary(machine.Sub, q, b.With(machine.ShiftRightSigned, x, 63))
	}
	if signed && d < 0 {
		return b.Binary(machine.Sub, b.Int(0), q)
	}
	return q
}

// bias returns 2^log - 1 if x is negative, and else 0, so that a shift rounds towards zero.
func (b *Builder) bias(x *Value, log int64) *Value {
	if log > 1 {
		x = b.With(machine.ShiftRightSigned, x, 63)
	}
	return b.With(machine.ShiftRight, x, 64-log)
}

// remainder returns x % d, where d is not 0.
func (b *Builder) remainder(x *Value, d int64, signed bool) *Value {
	switch isPower := d&(d-1) == 0; {
	case d == 1:
		return b.Int(0)
	case isPower && !signed:
		return b.With(machine.And, x, d-1)
	case isPower && d != math.MinInt64:
		bias := b.bias(x, int64(bits.TrailingZeros64(uint64(d))))
		return b.Binary(machine.Sub, b.With(machine.And, b.Binary(machine.Add, x, bias), d-1), bias)
	}
	return b.Binary(machine.Sub, x, b.With(machine.Mul, b.quotient(x, d, signed), d))
}

// lowBits returns a value that is zero just when x is. For the signed remainder by
// a power of 2, as in n%2 == 0, that is cheaper than x.
func (b *Builder) lowBits(x *Value) *Value {
	is := func(v *Value, op machine.Op) bool { return v.Op == Binary && v.Machine == op }
	if is(x, machine.Sub) && is(x.Args[0], machine.And) && is(x.Args[0].Args[0], machine.Add) {
		bias, mask, sum := x.Args[1], x.Args[0].Args[1], x.Args[0].Args[0]
		if log := int64(bits.Len64(uint64(mask.N))); mask.Op == Const && mask.N > 0 && mask.N&(mask.N+1) == 0 && sum.Args[1] == bias && bias == b.bias(sum.Args[0], log) {
			return b.Binary(machine.And, sum.Args[0], mask)
		}
	}
	return x
}
