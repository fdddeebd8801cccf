package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
)

func (f *function) unary(e *ast.UnaryExpr, hint ir.Slot) value {
	if e.Op == token.AND {
		if literal, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
			return f.newComposite(literal, f.typeOfExpr(literal))
		}
		return f.address(f.value(e.X))
	}
	x := f.value(e.X)
	if e.Op == token.ADD {
		return x
	}
	dst := f.into(hint, f.typeOfExpr(e))
	if f.b.Pos = e.OpPos; isExact(x.typ) {
		f.exactOperation(dst, e.Op, x)
	} else {
		f.b.Unary(dst.slot, e.Op, x.slot, f.overflowOf(e, e.Op, x.typ))
	}
	return dst
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

func (f *function) binary(e *ast.BinaryExpr, hint ir.Slot) value {
	if e.Op == token.LAND || e.Op == token.LOR || isComparison(e.Op) {
		dst := f.into(hint, f.typeOfExpr(e))
		yes, no, end := f.b.NewLabel(), f.b.NewLabel(), f.b.NewLabel()
		f.test(e, yes, no)
		f.b.Mark(yes)
		f.b.Move(dst.slot, f.boolean(true, dst.typ).slot)
		f.b.Jump(end)
		f.b.Mark(no)
		f.b.Move(dst.slot, f.boolean(false, dst.typ).slot)
		f.b.Mark(end)
		return dst
	}
	if product, ok := f.modularProduct(e, hint); ok {
		return product
	}
	f.markOperands(e.Op, e.X, e.Y)
	x := f.value(e.X)
	y := f.operand(x, e.Op, e.Y)
	f.b.Pos = e.OpPos
	return f.operate(x, e.Op, y, hint, f.overflowOf(e, e.Op, x.typ))
}

// operand returns the right side of x op e.
func (f *function) operand(x value, op token.Token, e ast.Expr) value {
	if op != token.SHL && op != token.SHR {
		return f.value(e)
	}
	c := f.info.Types[e].Value
	switch {
	case check.IsInt(x.typ) && c != nil:
		return f.constant(c, x.typ)
	case check.IsInt(x.typ):
		return f.convert(f.value(e), x.typ)
	case c != nil:
		count, ok := constant.Uint64Val(constant.ToInt(c))
		if !ok {
			count = math.MaxUint64
		}
		return f.constant(constant.MakeUint64(count), types.Typ[types.Uint64])
	}
	count := f.value(e)
	f.b.Pos = e.Pos()
	if check.IsInt(count.typ) {
		count = f.convert(count, intType)
	}
	if !is(count.typ, types.IsUnsigned) { // yaegi would take it for a huge count
		f.unless(count, token.GEQ, f.zero(count.typ), func() { f.b.Fault("runtime error: negative shift amount") })
	}
	return count
}

// unless lowers "if !(x op y) { then }".
func (f *function) unless(x value, op token.Token, y value, then func()) {
	yes, no := f.b.NewLabel(), f.b.NewLabel()
	f.compare(x, op, y, yes, no)
	f.b.Mark(no)
	then()
	f.b.Mark(yes)
}

func (f *function) operate(x value, op token.Token, y value, hint ir.Slot, overflow ir.Overflow) value {
	dst := f.into(hint, x.typ)
	switch {
	case isExact(x.typ):
		f.recycledOperation(dst, x, op, y)
	case is(x.typ, types.IsString):
		f.apply("concatenate", concatenate, dst.slot, x.slot, y.slot)
	default:
		f.b.Binary(dst.slot, x.slot, op, y.slot, overflow)
	}
	return dst
}

// concatenate checks first, since "s += s" outruns any watch on the heap.
func concatenate(x, y string) string {
	if n := len(x) + len(y); n >= task.SmallAllocation {
		task.Reserve(int64(n), 1)
	}
	return x + y
}

// condition lowers a whole boolean expression as jumps.
func (f *function) condition(e ast.Expr, yes, no ir.Label) {
	e = ast.Unparen(e)
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT && f.info.Types[e].Value == nil {
		f.condition(not.X, no, yes)
		return
	}
	defer f.release(len(f.busy))
	f.orderWithin(e)
	f.test(e, yes, no)
}

// test is condition for an expression whose early parts have been evaluated.
func (f *function) test(e ast.Expr, yes, no ir.Label) {
	operation, ok := e.(*ast.BinaryExpr)
	switch {
	case !ok || f.info.Types[e].Value != nil:
		f.b.Branch(f.value(e).slot, yes, no)
	case isComparison(operation.Op):
		x, y := f.value(operation.X), f.value(operation.Y)
		f.b.Pos = operation.OpPos
		f.compare(x, operation.Op, y, yes, no)
	default:
		second := f.b.NewLabel()
		if operation.Op == token.LAND {
			f.condition(operation.X, second, no)
		} else {
			f.condition(operation.X, yes, second)
		}
		f.b.Mark(second)
		f.condition(operation.Y, yes, no)
	}
}

func (f *function) compare(x value, op token.Token, y value, yes, no ir.Label) {
	if op == token.NEQ {
		op, yes, no = token.EQL, no, yes
	}
	if x.slot == ir.None || op == token.EQL && types.IsInterface(y.typ) && y.slot != ir.None && types.AssignableTo(x.typ, y.typ) {
		x, y = y, x
	}
	switch {
	case y.slot == ir.None:
		isNil := f.temp(boolType)
		f.b.IsNil(isNil.slot, x.slot)
		f.b.Branch(isNil.slot, yes, no)
	case isExact(x.typ):
		holds := f.temp(boolType)
		f.exactOperation(holds, op, x, y)
		f.b.Branch(holds.slot, yes, no)
	case exact.HoldsMod(f.typeOf(x.typ)):
		f.b.Branch(f.equalWithMods(x, y).slot, yes, no)
	default:
		f.b.Compare(x.slot, op, f.assignable(y, x.typ).slot, yes, no)
	}
}
