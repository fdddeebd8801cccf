package host

import (
	"cmp"
	"go/token"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// To the compiler Int is a struct, so a type parameter that may be Int has no
// operators. These stand in for them. The checker has made sure that each type
// which reaches one has the operator, and so a struct can only be Int.

// Constant is the Int that a literal stands for.
func Constant(literal string) exact.Int {
	x, err := exact.Parse(literal)
	if err != nil {
		panic(err)
	}
	return x
}

// Index converts an index, a size or a shift count.
func Index(x exact.Int) int { return int(exact.ToInt64(x, 8*int(unsafe.Sizeof(0)), "int")) }

// Min is min for two Ints.
func Min(x, y exact.Int) exact.Int {
	if exact.Cmp(y, x) < 0 {
		return y
	}
	return x
}

// Max is max for two Ints.
func Max(x, y exact.Int) exact.Int {
	if exact.Cmp(y, x) > 0 {
		return y
	}
	return x
}

// The operators that have no token of their own.
const (
	minOp = token.Token(-1 - iota)
	maxOp
	negOp
	notOp
)

// operands are two values of one type. An operation replaces x, or gives a truth.
type operands struct{ x, y unsafe.Pointer }

func operate[T any](op token.Token, x, y T) (T, bool) {
	o := operands{unsafe.Pointer(&x), unsafe.Pointer(&y)}
	truth := o.operate(reflect.TypeFor[T]().Kind(), op)
	return x, truth
}

func (o operands) operate(kind reflect.Kind, op token.Token) bool {
	switch kind {
	case reflect.Int:
		return integer[int](o, op)
	case reflect.Int8:
		return integer[int8](o, op)
	case reflect.Int16:
		return integer[int16](o, op)
	case reflect.Int32:
		return integer[int32](o, op)
	case reflect.Int64:
		return integer[int64](o, op)
	case reflect.Uint, reflect.Uintptr:
		return integer[uint](o, op)
	case reflect.Uint8:
		return integer[uint8](o, op)
	case reflect.Uint16:
		return integer[uint16](o, op)
	case reflect.Uint32:
		return integer[uint32](o, op)
	case reflect.Uint64:
		return integer[uint64](o, op)
	case reflect.Float32:
		return number[float32](o, op) || ordered[float32](o, op)
	case reflect.Float64:
		return number[float64](o, op) || ordered[float64](o, op)
	case reflect.Complex64:
		return number[complex64](o, op)
	case reflect.Complex128:
		return number[complex128](o, op)
	case reflect.String:
		if op == token.ADD {
			*(*string)(o.x) += *(*string)(o.y)
		}
		return ordered[string](o, op)
	}
	return unbounded((*exact.Int)(o.x), *(*exact.Int)(o.y), op)
}

type machineInteger interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

func integer[T machineInteger](o operands, op token.Token) bool {
	switch x, y := (*T)(o.x), *(*T)(o.y); op {
	case token.REM:
		*x %= y
	case token.AND:
		*x &= y
	case token.OR:
		*x |= y
	case token.XOR:
		*x ^= y
	case token.AND_NOT:
		*x &^= y
	case token.SHL:
		*x <<= y
	case token.SHR:
		*x >>= y
	case notOp:
		*x = ^*x
	default:
		return number[T](o, op) || ordered[T](o, op)
	}
	return false
}

func number[T machineInteger | float32 | float64 | complex64 | complex128](o operands, op token.Token) bool {
	switch x, y := (*T)(o.x), *(*T)(o.y); op {
	case token.ADD:
		*x += y
	case token.SUB:
		*x -= y
	case token.MUL:
		*x *= y
	case token.QUO:
		*x /= y
	case negOp:
		*x = -*x
	}
	return false
}

func ordered[T cmp.Ordered](o operands, op token.Token) bool {
	switch x, y := (*T)(o.x), *(*T)(o.y); op {
	case token.LSS:
		return *x < y
	case token.LEQ:
		return *x <= y
	case token.GTR:
		return *x > y
	case token.GEQ:
		return *x >= y
	case minOp:
		*x = min(*x, y)
	case maxOp:
		*x = max(*x, y)
	}
	return false
}

func unbounded(x *exact.Int, y exact.Int, op token.Token) bool {
	switch op {
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		sign, zero := exact.Cmp(*x, y), 0
		return ordered[int](operands{unsafe.Pointer(&sign), unsafe.Pointer(&zero)}, op)
	case minOp:
		*x = Min(*x, y)
	case maxOp:
		*x = Max(*x, y)
	case negOp:
		*x = exact.Neg(*x)
	case notOp:
		*x = exact.Not(*x)
	default:
		*x = arithmetic[op](*x, y)
	}
	return false
}

var arithmetic = [...]func(x, y exact.Int) exact.Int{
	token.ADD: exact.Add, token.SUB: exact.Sub, token.MUL: exact.Mul, token.QUO: exact.Quo, token.REM: exact.Rem,
	token.AND: exact.And, token.OR: exact.Or, token.XOR: exact.Xor, token.AND_NOT: exact.AndNot,
	token.SHL: exact.Lsh, token.SHR: exact.Rsh,
}

// Binary is x op y, for an operator that is no comparison and no shift.
func Binary[T any](op token.Token, x, y T) T {
	x, _ = operate(op, x, y)
	return x
}

// Holds is x op y, for an operator of order.
func Holds[T any](op token.Token, x, y T) bool {
	_, truth := operate(op, x, y)
	return truth
}

// Shift is x << count or x >> count.
func Shift[T any](op token.Token, x T, count exact.Int) T {
	if _, isInt := any(x).(exact.Int); !isInt {
		n, _ := exact.Int64(count)
		_ = 1 << n                          // Go's own panic, if it is negative
		count = exact.FromInt64(min(n, 64)) // which fits any type
	}
	return Binary(op, x, Convert[T](count))
}

// Neg is -x.
func Neg[T any](x T) T { return Binary(negOp, x, x) }

// Not is ^x.
func Not[T any](x T) T { return Binary(notOp, x, x) }

// AnyMin is min(x, y).
func AnyMin[T any](x, y T) T { return Binary(minOp, x, y) }

// AnyMax is max(x, y).
func AnyMax[T any](x, y T) T { return Binary(maxOp, x, y) }

// Convert is To(x). An Int must fit.
func Convert[To, From any](x From) (result To) {
	if same, ok := any(x).(To); ok {
		return same
	}
	from, to := reflect.ValueOf(&x).Elem(), reflect.ValueOf(&result).Elem()
	n, fromInt := any(x).(exact.Int)
	if into, ok := any(&result).(*exact.Int); ok {
		*into = toInt(from)
		return result
	}
	switch {
	case !fromInt:
		to.Set(from.Convert(to.Type()))
	case to.CanInt():
		to.SetInt(exact.ToInt64(n, to.Type().Bits(), to.Type().Name()))
	case to.CanUint():
		to.SetUint(exact.ToUint64(n, to.Type().Bits(), to.Type().Name()))
	case to.Kind() == reflect.Float32:
		to.SetFloat(float64(exact.ToFloat32(n)))
	case to.CanFloat():
		to.SetFloat(exact.ToFloat64(n))
	case to.CanComplex(): // only from a constant
		to.SetComplex(complex(exact.ToFloat64(n), 0))
	default:
		task.Failf("cannot convert an Int to %s", to.Type().Name())
	}
	return result
}

func toInt(v reflect.Value) exact.Int {
	switch {
	case v.CanInt():
		return exact.FromInt64(v.Int())
	case v.CanUint():
		return exact.FromUint64(v.Uint())
	}
	return exact.FromFloat(v.Float())
}
