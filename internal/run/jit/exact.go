package jit

import (
	"go/token"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

// Small Ints and Mods are worked on here, and the rest by package exact.
//
// An Int is its value and then a string, which is empty if the value fits 64 bits. A Mod
// is its residue, its modulus, which is 0 if it has met none, and a pointer that is nil unless either is large.

var intType, modType = reflect.TypeFor[exact.Int](), reflect.TypeFor[exact.Mod]()

// inlineOr sets op's result to what small gives, unless that is nil or jumps; then it calls op's Func.
func (f *function) inlineOr(op *ir.Op, small func(otherwise *ssa.Block) []*ssa.Value) {
	if small == nil {
		f.apply(op)
		return
	}
	f.set(op.Out[0], f.either(small, func() []*ssa.Value { return f.callFunc(op) })...)
}

// smallInts returns the values of some Ints, or jumps to otherwise if one is large.
func (f *function) smallInts(slots []ir.Slot, otherwise *ssa.Block) (values []*ssa.Value) {
	lengths := f.Int(0)
	for _, s := range slots {
		x := f.get(s)
		values, lengths = append(values, x[0]), f.Binary(machine.Or, lengths, x[2])
	}
	f.jumpIf(machine.NotEqual, lengths, f.Int(0), otherwise)
	return values
}

func (u *unit) smallInt(x *ssa.Value) []*ssa.Value { return words(x, u.null(), u.Int(0)) }

func (f *function) exact(op *ir.Op) {
	switch t := f.code.Type(op.In[0]); {
	case t == intType:
		f.inlineOr(op, func(otherwise *ssa.Block) []*ssa.Value {
			operands := f.smallInts(op.In, otherwise)
			if c, ok := conditions[op.Token]; ok {
				return words(f.Holds(c[0], operands[0], operands[1]))
			} else if len(operands) == 1 && op.Token == token.XOR {
				operands = append(operands, f.Int(-1))
			} else if len(operands) == 1 {
				operands = words(f.Int(0), operands[0])
			}
			return f.smallInt(f.exactly(op.Token, operands[0], operands[1], otherwise))
		})
	case t == modType && len(op.In) == 2 && op.Token != token.QUO:
		f.inlineOr(op, func(otherwise *ssa.Block) []*ssa.Value { return f.smallMods(op, otherwise) })
	default:
		f.apply(op)
	}
}

// exactly returns x op y, or jumps to otherwise if that may not be exact.
func (u *unit) exactly(op token.Token, x, y *ssa.Value, otherwise *ssa.Block) *ssa.Value {
	xor := func(x, y *ssa.Value) *ssa.Value { return u.Binary(machine.Xor, x, y) }
	switch op {
	case token.QUO, token.REM:
		u.jumpIf(machine.LessOrEqual, y, u.Int(0), otherwise)
		return u.divide(op, x, y, true)
	case token.SHL, token.SHR:
		if u.jumpIf(machine.AboveOrEqual, y, u.Int(64), otherwise); op == token.SHR {
			return u.Binary(machine.ShiftRightSigned, x, y)
		}
		shifted := u.Binary(machine.ShiftLeft, x, y)
		u.jumpIf(machine.NotEqual, u.Binary(machine.ShiftRightSigned, shifted, y), x, otherwise)
		return shifted
	case token.AND_NOT:
		return u.Binary(machine.And, x, xor(y, u.Int(-1)))
	}
	z := u.Binary(integerOps[op], x, y)
	switch op {
	case token.ADD:
		u.jumpIf(machine.Less, u.Binary(machine.And, xor(z, x), xor(z, y)), u.Int(0), otherwise)
	case token.SUB:
		u.jumpIf(machine.Less, u.Binary(machine.And, xor(z, x), xor(x, y)), u.Int(0), otherwise)
	case token.MUL:
		u.jumpIf(machine.NotEqual, u.Binary(machine.MulHighSigned, x, y), u.With(machine.ShiftRightSigned, z, 63), otherwise)
	}
	return z
}

func (f *function) exactMulMod(op *ir.Op) {
	f.inlineOr(op, func(otherwise *ssa.Block) []*ssa.Value {
		x := f.smallInts(op.In, otherwise)
		return f.smallInt(f.either(func(wide *ssa.Block) []*ssa.Value {
			return words(f.exactly(token.REM, f.exactly(token.ADD, f.exactly(token.MUL, x[0], x[1], wide), x[2], wide), x[3], otherwise))
		}, func() []*ssa.Value {
			f.jumpIf(machine.Less, f.Binary(machine.Or, f.Binary(machine.Or, x[0], x[1]), x[2]), f.Int(0), otherwise)
			f.jumpIf(machine.LessOrEqual, x[3], f.Int(0), otherwise)
			return f.callGo(mulAddMod, x...)
		})[0])
	})
}

// smallMods works on two Mods that have the same modulus, or of which one is a plain integer below the other's.
func (f *function) smallMods(op *ir.Op, otherwise *ssa.Block) []*ssa.Value {
	x, y := f.get(op.In[0]), f.get(op.In[1])
	a, b, m := x[0], y[0], f.commonModulus(x, y, otherwise)
	var residue *ssa.Value
	switch op.Token {
	case token.ADD:
		sum := f.Binary(machine.Add, a, b)
		residue = f.Select(machine.Below, sum, m, sum, f.Binary(machine.Sub, sum, m))
	case token.SUB:
		difference := f.Binary(machine.Sub, a, b)
		residue = f.Select(machine.Below, a, b, f.Binary(machine.Add, difference, m), difference)
	case token.MUL:
		residue = f.either(func(wide *ssa.Block) []*ssa.Value {
			f.jumpIf(machine.NotEqual, f.With(machine.ShiftRight, m, 32), f.Int(0), wide)
			return words(f.Binary(machine.Rem, f.Binary(machine.Mul, a, b), m))
		}, func() []*ssa.Value { return f.callGo(mulAddMod, a, b, f.Int(0), m) })[0]
	default:
		return words(f.Holds(conditions[op.Token][0], a, b))
	}
	return words(residue, m, f.null())
}

// commonModulus jumps to otherwise unless there is one below 2^63, so that a sum cannot wrap, and both residues are below it.
func (u *unit) commonModulus(x, y []*ssa.Value, otherwise *ssa.Block) *ssa.Value {
	ofOther := func(plain, other []*ssa.Value) []*ssa.Value {
		u.jumpIf(machine.NotEqual, plain[2], u.Int(0), otherwise)
		u.jumpIf(machine.AboveOrEqual, plain[0], other[1], otherwise)
		return other[1:2]
	}
	var m []*ssa.Value
	switch {
	case x[1].IsConst(0):
		m = ofOther(x, y)
	case y[1].IsConst(0):
		m = ofOther(y, x)
	default:
		m = u.either(func(differ *ssa.Block) []*ssa.Value {
			u.jumpIf(machine.NotEqual, x[1], y[1], differ)
			return x[1:2]
		}, func() []*ssa.Value { // a table of Mods starts as zeros
			return u.choose(false, func(hasOne *ssa.Block) []*ssa.Value {
				u.jumpIf(machine.NotEqual, x[1], u.Int(0), hasOne)
				return ofOther(x, y)
			}, func() []*ssa.Value {
				u.jumpIf(machine.NotEqual, y[1], u.Int(0), otherwise)
				return ofOther(y, x)
			})
		})
	}
	u.jumpIf(machine.LessOrEqual, m[0], u.Int(0), otherwise)
	return m[0]
}

func (f *function) exactConvert(op *ir.Op) {
	from, to := op.Func.Type().In(0), op.Func.Type().Out(0)
	var small func(otherwise *ssa.Block) []*ssa.Value
	switch {
	case (to == intType || to == modType) && (isSigned(from) || isUnsigned(from)):
		small = func(otherwise *ssa.Block) []*ssa.Value {
			x := f.word(op.In[0])
			if isUnsigned(from) {
				f.jumpIf(machine.Less, x, f.Int(0), otherwise)
			}
			if to == modType {
				return words(x, f.Int(0), f.null())
			}
			return f.smallInt(x)
		}
	case from == intType && to.Kind() == reflect.Float64:
		small = func(otherwise *ssa.Block) []*ssa.Value {
			return words(f.Unary(machine.IntToFloat, f.smallInts(op.In, otherwise)[0]))
		}
	case from == intType && op.N > 0:
		small = func(otherwise *ssa.Block) []*ssa.Value {
			x, bits := f.smallInts(op.In, otherwise)[0], op.N
			if isSigned(to) && bits < 64 {
				f.jumpIf(machine.AboveOrEqual, f.With(machine.Add, x, 1<<(bits-1)), f.Int(1<<bits), otherwise)
			} else if isUnsigned(to) {
				f.jumpIf(machine.NotEqual, f.With(machine.ShiftRight, x, int64(min(bits, 63))), f.Int(0), otherwise)
			}
			return words(x)
		}
	}
	f.inlineOr(op, small)
}
