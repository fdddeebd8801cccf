package script

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// This file writes what Go has no syntax for: the operations of Int, and of the
// type parameters that may be Int.

var exactOperators = map[token.Token]string{
	token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Quo", token.REM: "Rem",
	token.AND: "And", token.OR: "Or", token.XOR: "Xor", token.AND_NOT: "AndNot", token.SHL: "Lsh", token.SHR: "Rsh",
}

func isShift(op token.Token) bool { return op == token.SHL || op == token.SHR }

func isOrder(op token.Token) bool {
	return op == token.LSS || op == token.LEQ || op == token.GTR || op == token.GEQ
}

func (e *emitter) mayBeInt(x ast.Expr) bool { return e.generics.mayBeInt(e.info.TypeOf(x)) }

// invoke writes a call that fails, if it does, at pos.
func (e *emitter) invoke(function string, pos token.Pos, args ...string) string {
	return function + e.at(pos) + "(" + commas(args) + ")"
}

// operate writes x op y for a type that may be Int. The operator is not == or !=.
func (e *emitter) operate(t types.Type, x string, op token.Token, pos token.Pos, y string) string {
	code := fmt.Sprint(int(op))
	switch {
	case check.IsInt(t) && isOrder(op):
		return e.invoke(e.exact("Cmp"), pos, x, y) + op.String() + " 0"
	case check.IsInt(t):
		return e.invoke(e.exact(exactOperators[op]), pos, x, y)
	case isOrder(op):
		return e.invoke(e.host("Holds"), pos, code, x, y) + " == true" // which is untyped
	case isShift(op):
		return e.invoke(e.host("Shift"), pos, code, x, y)
	}
	return e.invoke(e.host("Binary"), pos, code, x, y)
}

// operand writes the right side of an operation on x.
func (e *emitter) operand(x ast.Expr, op token.Token, y ast.Expr) string {
	switch {
	case !isShift(op):
		return e.expr(y)
	case e.mayBeInt(x):
		return e.toInt(y)
	case e.constantOf(y) != nil:
		return literal(e.constantOf(y))
	}
	return e.index(y)
}

func (e *emitter) binary(b *ast.BinaryExpr) string {
	x, y, t := e.expr(b.X), e.operand(b.X, b.Op, b.Y), e.info.TypeOf(b.X)
	switch {
	case !e.mayBeInt(b.X) || b.Op == token.EQL || b.Op == token.NEQ:
		return x + " " + e.at(b.OpPos) + b.Op.String() + " " + y
	case isShift(b.Op) || e.early(b.Y) == nil || e.early(b.X) != nil || e.constantOf(b.X) != nil || isName(b.X):
		return e.operate(t, x, b.Op, b.OpPos, y)
	}
	// The compiler makes the calls in n*2 + f() before it reads n, but would not wait once * is a call too.
	result, untyped := e.spell(t), ""
	if isOrder(b.Op) {
		result, untyped = "bool", " == true"
	}
	later := fmt.Sprintf("func(%s %s) %s { return %s }", marker, e.spell(t), result, e.operate(t, x, b.Op, b.OpPos, marker))
	return e.invoke(later, token.NoPos, y) + untyped
}

func isName(x ast.Expr) bool {
	_, ok := x.(*ast.Ident)
	return ok
}

// early returns the outermost calls and receives in x.
func (e *emitter) early(x ast.Expr) (found []ast.Expr) {
	ast.Inspect(x, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			if e.constantOf(n) == nil && !e.info.Types[n.Fun].IsType() {
				found = append(found, n)
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				found = append(found, n)
				return false
			}
		case *ast.BinaryExpr:
			if (n.Op == token.LAND || n.Op == token.LOR) && e.constantOf(n) == nil {
				found = append(found, n)
				return false
			}
		}
		return true
	})
	return found
}

func (e *emitter) unary(u *ast.UnaryExpr) string {
	name, changes := map[token.Token]string{token.SUB: "Neg", token.XOR: "Not"}[u.Op]
	switch x := e.expr(u.X); {
	case u.Op == token.AND || !e.mayBeInt(u.X):
		return e.at(u.OpPos) + u.Op.String() + " " + x
	case !changes:
		return x
	case check.IsInt(e.info.TypeOf(u.X)):
		return e.invoke(e.exact(name), u.OpPos, x)
	default:
		return e.invoke(e.host(name), u.OpPos, x)
	}
}

// update writes "x op= y" for an x that may be Int, and makes the calls in x once.
func (e *emitter) update(x ast.Expr, op token.Token, pos token.Pos, y string) string {
	var calls string
	for i, call := range e.early(x) {
		name := fmt.Sprint(marker, i)
		calls += name + " := " + e.expr(call) + "; "
		e.hoisted[call] = name
	}
	target := e.expr(x)
	text := target + e.at(storePos(x, pos)) + "= " + e.operate(e.info.TypeOf(x), target, op, pos, y)
	if calls == "" {
		return text
	}
	return e.invoke("func() { "+calls+text+" }", token.NoPos)
}

// index writes an index, a size or a count, which may be an Int.
func (e *emitter) index(x ast.Expr) string {
	if x == nil {
		return ""
	} else if !e.mayBeInt(x) {
		return e.expr(x)
	}
	return e.invoke(e.host("Index"), x.Pos(), e.toInt(x))
}

func basicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

// toInt writes Int(x).
func (e *emitter) toInt(x ast.Expr) string {
	if c := e.constantOf(x); c != nil {
		return e.intConstant(c)
	}
	t, text := e.info.TypeOf(x), e.expr(x)
	switch {
	case check.IsInt(t):
		return text
	case isTypeParam(t):
		return e.invoke(e.host("Convert")+"["+e.exact("Int")+"]", x.Pos(), text)
	case basicInfo(t)&types.IsUnsigned != 0:
		return e.exact("FromUint64") + "(uint64(" + text + "))"
	case basicInfo(t)&types.IsInteger != 0:
		return e.exact("FromInt64") + "(int64(" + text + "))"
	}
	return e.invoke(e.exact("FromFloat"), x.Pos(), "float64("+text+")")
}

func (e *emitter) conversion(t types.Type, x ast.Expr) string {
	from, c := e.info.TypeOf(x), e.constantOf(x)
	switch {
	case check.IsInt(t):
		return e.toInt(x)
	case c != nil && isTypeParam(t) && !check.IsInt(from): // exactly, not by way of its default type
		return e.constant(c, t)
	case types.IsInterface(t) && !isTypeParam(t), !e.mayBeInt(x) && !e.generics.isRelaxed(t):
		return e.invoke("("+e.spell(t)+")", x.Pos(), e.expr(x))
	case isTypeParam(t) || isTypeParam(from):
		return e.invoke(e.host("Convert")+"["+e.spell(t)+"]", x.Pos(), e.expr(x))
	}
	return e.spell(t) + "(" + e.fromInt(t, x) + ")"
}

// fromInt writes x as the widest type of t's kind, with a check that it fits t.
func (e *emitter) fromInt(t types.Type, x ast.Expr) string {
	basic := t.Underlying().(*types.Basic)
	name := "ToInt64"
	switch {
	case basic.Kind() == types.Float32:
		return e.invoke(e.exact("ToFloat32"), x.Pos(), e.expr(x))
	case basic.Kind() == types.Float64:
		return e.invoke(e.exact("ToFloat64"), x.Pos(), e.expr(x))
	case basic.Info()&types.IsUnsigned != 0:
		name = "ToUint64"
	case basic.Info()&types.IsInteger == 0:
		e.refuse(x.Pos(), "", "cannot convert an Int to %s", check.TypeString(t))
	}
	bits := fmt.Sprintf("8*int(%s(%s(0)))", e.qualified("unsafe", "Sizeof"), basic.Name())
	return e.invoke(e.exact(name), x.Pos(), e.expr(x), bits, fmt.Sprintf("%+q", check.TypeString(t)))
}

// extreme writes min or max of values that may be Ints; name is "Min" or "Max".
func (e *emitter) extreme(name string, c *ast.CallExpr) string {
	if !check.IsInt(e.info.TypeOf(c)) {
		name = "Any" + name
	}
	best := e.expr(c.Args[0])
	for _, arg := range c.Args[1:] {
		best = e.host(name) + "(" + best + ", " + e.expr(arg) + ")"
	}
	return best
}
