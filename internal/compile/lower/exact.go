package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/exact"
)

// Operators and conversions on Int, Rat and the like come from package exact's table.

func isExact(t types.Type) bool { return exact.Of(t) != nil }

// exactOperation sets dst to the result of a unary or binary operator, or of a comparison.
func (f *function) exactOperation(dst value, op token.Token, operands ...value) {
	row := exact.Of(operands[0].typ)
	fn := row.Binary[op]
	if len(operands) == 1 {
		fn = row.Unary[op]
	}
	if fn == nil {
		refuse("operator %s is not defined on %s", op, row.Name)
	}
	f.b.Exact(dst.slot, op, reflect.ValueOf(fn), slotsOf(operands)...)
}

// modularProduct lowers a*b % m and (a*b + c) % m on Ints as one operation, whose
// product need not be allocated. It reports whether e has that form.
func (f *function) modularProduct(e *ast.BinaryExpr, hint ir.Slot) (value, bool) {
	t := f.typeOfExpr(e)
	if e.Op != token.REM || !check.IsInt(t) {
		return value{}, false
	}
	operation := func(e ast.Expr, op token.Token) *ast.BinaryExpr {
		if b, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && b.Op == op && f.info.Types[b].Value == nil {
			return b
		}
		return nil
	}
	var a, b, c value
	if product := operation(e.X, token.MUL); product != nil {
		a, b, c = f.value(product.X), f.value(product.Y), f.zero(t)
	} else if sum := operation(e.X, token.ADD); sum == nil {
		return value{}, false
	} else if product = operation(sum.X, token.MUL); product != nil {
		a, b, c = f.value(product.X), f.value(product.Y), f.value(sum.Y)
	} else if product = operation(sum.Y, token.MUL); product != nil {
		c, a, b = f.value(sum.X), f.value(product.X), f.value(product.Y)
	} else {
		return value{}, false
	}
	m, dst := f.value(e.Y), f.into(hint, t)
	f.b.Pos = e.OpPos
	f.b.ExactMulMod(dst.slot, a.slot, b.slot, c.slot, m.slot, reflect.ValueOf(exact.MulAddMod))
	return dst, true
}

// widest is the Go type through which numbers of type t convert to and from exact ones.
func widest(t types.Type) types.Type {
	switch {
	case is(t, types.IsUnsigned):
		return types.Typ[types.Uint64]
	case is(t, types.IsInteger):
		return types.Typ[types.Int64]
	case is(t, types.IsFloat):
		return types.Typ[types.Float64]
	}
	return t
}

// exactConversion sets dst to x, where either is exact. It fails at run time if x does not fit.
func (f *function) exactConversion(dst, x value) {
	if is(dst.typ, types.IsInteger) {
		f.narrow(dst, f.convert(x, f.library.Int()))
		return
	}
	x = f.convert(x, widest(x.typ))
	from, to := f.typeOf(x.typ), f.typeOf(dst.typ)
	if !isExact(dst.typ) {
		to = f.typeOf(dst.typ.Underlying())
	}
	switch direct := exact.Conversion(from, to); {
	case direct != nil:
		f.b.ExactConvert(dst.slot, x.slot, 0, reflect.ValueOf(direct))
	case is(x.typ, types.IsInteger):
		f.exactConversion(dst, f.convert(x, f.library.Int()))
	default:
		refuse("cannot convert %s to %s", check.TypeString(x.typ), check.TypeString(dst.typ))
	}
}

// narrow sets the Go integer dst to the Int x.
func (f *function) narrow(dst, x value) {
	bits, name := f.typeOf(dst.typ).Bits(), check.TypeString(dst.typ)
	wide := f.temp(widest(dst.typ))
	fit := reflect.ValueOf(func(x exact.Int) int64 { return exact.ToInt64(x, bits, name) })
	if is(dst.typ, types.IsUnsigned) {
		fit = reflect.ValueOf(func(x exact.Int) uint64 { return exact.ToUint64(x, bits, name) })
	}
	f.b.ExactConvert(wide.slot, x.slot, bits, fit)
	f.b.Convert(dst.slot, wide.slot)
}
