package jit

import (
	"go/token"
	"math"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// An integer is kept extended to 64 bits, by its sign if it has one.

func isSigned(t reflect.Type) bool   { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Int64 }
func isUnsigned(t reflect.Type) bool { return reflect.Uint <= t.Kind() && t.Kind() <= reflect.Uintptr }
func isFloat(t reflect.Type) bool    { return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64 }

// double returns a float of type t as a float64.
func (u *unit) double(t reflect.Type, x *ssa.Value) *ssa.Value {
	if t.Kind() == reflect.Float32 {
		return u.Unary(machine.Float32To64, x)
	}
	return x
}

// rounded is the inverse of double.
func (u *unit) rounded(t reflect.Type, x *ssa.Value) *ssa.Value {
	if t.Kind() == reflect.Float32 {
		return u.Unary(machine.Float64To32, x)
	}
	return x
}

// withBits returns a float whose bits are those of x, op n.
func (u *unit) withBits(op machine.Op, x *ssa.Value, n int64) *ssa.Value {
	return u.As(ssa.Float, u.With(op, u.As(ssa.Scalar, x), n))
}

// overflowCheck returns the call that reports op's overflow, or nil if it is not checked.
func (f *function) overflowCheck(op *ir.Op) *ssa.Callee {
	a := f.code.Arithmetic(op)
	if a == nil {
		return nil
	}
	check := f.helper((*vm.Arithmetic).Check)
	check.Data, check.Silenced = f.address(unsafe.Pointer(a)), uintptr(unsafe.Pointer(&a.Warned))
	return check
}

// narrowed returns the exact result of an operation on x and y as type t has it, and reports if that differs.
func (f *function) narrowed(t reflect.Type, result *ssa.Value, check *ssa.Callee, x, y *ssa.Value) *ssa.Value {
	wrapped := f.Extend(widths[t.Kind()], result)
	if check != nil && wrapped != result {
		f.ReportIf(machine.NotEqual, wrapped, result, check, x, y)
	}
	return wrapped
}

func (f *function) unary(op *ir.Op) {
	t, x := f.code.Type(op.In[0]), f.get(op.In[0])
	switch {
	case op.Token == token.NOT:
		f.set(op.Out[0], f.Holds(machine.Equal, x[0], f.Int(0)))
	case op.Token == token.XOR:
		f.set(op.Out[0], f.Extend(widths[t.Kind()], f.With(machine.Xor, x[0], -1)))
	case x[0].Class == ssa.Float:
		for i, l := range leavesOf(t) {
			x[i] = f.withBits(machine.Xor, x[i], 1<<(8*l.width.Bytes()-1))
		}
		f.set(op.Out[0], x...)
	default:
		if check := f.overflowCheck(op); check != nil {
			f.ReportIf(machine.Equal, x[0], f.Const(ssa.Scalar, -1<<(t.Bits()-1)), check, x[0], x[0])
		}
		f.set(op.Out[0], f.Extend(widths[t.Kind()], f.Binary(machine.Sub, f.Int(0), x[0])))
	}
}

var (
	integerOps = map[token.Token]machine.Op{
		token.ADD: machine.Add, token.SUB: machine.Sub, token.MUL: machine.Mul, token.AND: machine.And, token.OR: machine.Or, token.XOR: machine.Xor,
	}
	floatOps = map[token.Token]machine.Op{token.ADD: machine.FloatAdd, token.SUB: machine.FloatSub, token.MUL: machine.FloatMul, token.QUO: machine.FloatDiv}
)

func (f *function) binary(op *ir.Op) {
	switch t := f.code.Type(op.In[0]); {
	case t.Kind() == reflect.Float64:
		f.set(op.Out[0], f.Binary(floatOps[op.Token], f.word(op.In[0]), f.word(op.In[1])))
	case t.Kind() == reflect.Float32:
		f.set(op.Out[0], f.Binary(floatOps[op.Token]+machine.SingleAdd-machine.FloatAdd, f.word(op.In[0]), f.word(op.In[1])))
	case t.Kind() == reflect.Complex128:
		f.set(op.Out[0], f.complexBinary(op.Token, f.get(op.In[0]), f.get(op.In[1]))...)
	case t.Kind() == reflect.Complex64:
		f.perform(op)
	default:
		f.set(op.Out[0], f.integerBinary(op, t, f.word(op.In[0]), f.word(op.In[1])))
	}
}

// fusesProducts is set if Go adds a product without rounding it, as on arm64. The interpreter's complex products then do.
var fusesProducts = imag(multiplyComplex(0.1+0.3i, 0.1-0.3i)) != 0

func (f *function) complexBinary(op token.Token, x, y []*ssa.Value) []*ssa.Value {
	product := func(i, j int) *ssa.Value { return f.Binary(machine.FloatMul, x[i], y[j]) }
	switch op {
	case token.MUL:
		if fusesProducts {
			return f.callGo(multiplyComplex, x[0], x[1], y[0], y[1])
		}
		return words(f.Binary(machine.FloatSub, product(0, 0), product(1, 1)), f.Binary(machine.FloatAdd, product(0, 1), product(1, 0)))
	case token.QUO:
		return f.callGo(divideComplex, x[0], x[1], y[0], y[1])
	}
	return words(f.Binary(floatOps[op], x[0], y[0]), f.Binary(floatOps[op], x[1], y[1]))
}

func (f *function) integerBinary(op *ir.Op, t reflect.Type, x, y *ssa.Value) *ssa.Value {
	check := f.overflowCheck(op)
	switch op.Token {
	case token.AND, token.OR, token.XOR:
		return f.Binary(integerOps[op.Token], x, y)
	case token.AND_NOT:
		return f.Binary(machine.And, x, f.With(machine.Xor, y, -1))
	case token.SHR:
		return f.shiftRight(x, y, isSigned(t))
	case token.SHL:
		shifted := f.Extend(widths[t.Kind()], f.Select(machine.Below, y, f.Int(64), f.Binary(machine.ShiftLeft, x, y), f.Int(0)))
		if check != nil && op.Overflow == ir.CountChecked {
			f.ReportIf(machine.AboveOrEqual, y, f.Int(t.Bits()), check, x, y)
		} else if check != nil && x.IsConst(1) {
			f.ReportIf(machine.AboveOrEqual, y, f.Int(t.Bits()-1), check, x, y)
		} else if check != nil { // a count of 64 or more has left 0, which no shift changes
			f.ReportIf(machine.NotEqual, f.Binary(machine.ShiftRightSigned, shifted, y), x, check, x, y)
		}
		return shifted
	case token.QUO, token.REM:
		f.TrapIf(machine.Equal, y, f.Int(0), f.helper(panicDivide))
		if check != nil && t.Size() == 8 && (y.Op != ssa.Const || y.N == -1) {
			f.ReportIf(machine.Equal, y, f.Int(-1), check, x, y)
		}
		if op.Token == token.REM || !isSigned(t) {
			return f.divide(op.Token, x, y, isSigned(t))
		}
		return f.narrowed(t, f.divide(op.Token, x, y, true), check, x, y)
	}
	if check != nil && t.Size() == 8 {
		return f.Checked(integerOps[op.Token], x, y, check)
	}
	return f.narrowed(t, f.Binary(integerOps[op.Token], x, y), check, x, y)
}

func (u *unit) shiftRight(x, count *ssa.Value, signed bool) *ssa.Value {
	if signed {
		return u.Binary(machine.ShiftRightSigned, x, u.Select(machine.Below, count, u.Int(64), count, u.Int(63)))
	}
	return u.Select(machine.Below, count, u.Int(64), u.Binary(machine.ShiftRight, x, count), u.Int(0))
}

// divide returns x / y or x % y, where y is not 0.
func (u *unit) divide(op token.Token, x, y *ssa.Value, signed bool) *ssa.Value {
	divide := machine.Div
	if signed {
		divide = machine.DivSigned
	}
	if op == token.REM {
		divide += machine.Rem - machine.Div
	}
	return u.Binary(divide, x, y)
}

// convert leaves to Go code the values that are large or out of range, for which processors differ.
func (f *function) convert(op *ir.Op) {
	from, to := f.code.Type(op.In[0]), f.code.Type(op.Out[0])
	isInteger := func(t reflect.Type) bool { return isSigned(t) || isUnsigned(t) }
	switch x := f.word(op.In[0]); {
	case isInteger(from) && isInteger(to):
		f.set(op.Out[0], f.Extend(widths[to.Kind()], x))
	case isFloat(from) && isFloat(to):
		f.set(op.Out[0], f.rounded(to, f.double(from, x)))
	case isInteger(from):
		f.set(op.Out[0], f.either(func(otherwise *ssa.Block) []*ssa.Value {
			if isUnsigned(from) && from.Size() == 8 {
				f.jumpIf(machine.Less, x, f.Int(0), otherwise)
			}
			if to.Kind() == reflect.Float32 && from.Size() == 8 { // it must not be rounded twice
				f.jumpIf(machine.Above, f.With(machine.Add, x, 1<<53), f.Int(1<<54), otherwise)
			}
			return words(f.rounded(to, f.Unary(machine.IntToFloat, x)))
		}, func() []*ssa.Value { return f.callGo(conversions[[2]reflect.Kind{widest(from), to.Kind()}], x) })...)
	case isFloat(from):
		f.set(op.Out[0], f.either(func(otherwise *ssa.Block) []*ssa.Value {
			n := f.Unary(machine.FloatToInt, f.double(from, x))
			if to.Size() < 8 {
				f.jumpIf(machine.NotEqual, f.Extend(widths[to.Kind()], n), n, otherwise)
			} else if isUnsigned(to) {
				f.jumpIf(machine.AboveOrEqual, n, f.Int(math.MaxInt64), otherwise)
			}
			return words(n)
		}, func() []*ssa.Value {
			if convert := conversions[[2]reflect.Kind{reflect.Float64, widest(to)}]; to.Size() == 8 {
				return f.callGo(convert, f.double(from, x))
			}
			f.perform(op)
			return f.get(op.Out[0])
		})...)
	default:
		f.perform(op)
	}
}

// conversions has the Go compiler's own, for large values.
var conversions = map[[2]reflect.Kind]any{
	{reflect.Int64, reflect.Float32}: convertNumber[int64, float32], {reflect.Uint64, reflect.Float32}: convertNumber[uint64, float32],
	{reflect.Uint64, reflect.Float64}: convertNumber[uint64, float64], {reflect.Float64, reflect.Uint64}: convertNumber[float64, uint64],
}

// widest returns the kind that holds every value of the integer type t, int64 if it can.
func widest(t reflect.Type) reflect.Kind {
	if isUnsigned(t) && t.Size() == 8 {
		return reflect.Uint64
	}
	return reflect.Int64
}
