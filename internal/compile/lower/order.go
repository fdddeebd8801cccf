package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// Go fixes the order of calls and receives in a statement, and leaves open when
// plain variables are read. The compiler reads them last, and programs come to
// rely on that: "tree[i].left = insert(...)" must see the slice that insert has
// grown. So a statement is lowered in two passes, as the compiler does it: order
// evaluates the early expressions, and then value does the rest.

// isEarly reports whether the compiler evaluates e ahead of the rest of its statement.
func (f *function) isEarly(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return !f.info.Types[e.Fun].IsType() || isA[*types.Slice](f.typeOfExpr(e)) && is(f.typeOfExpr(e.Args[0]), types.IsString)
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	case *ast.CompositeLit:
		return isA[*types.Map](f.typeOfExpr(e))
	case *ast.SliceExpr, *ast.TypeAssertExpr:
		return true
	}
	return false
}

// order evaluates the early expressions in list, from left to right.
func (f *function) order(list ...ast.Expr) {
	for _, root := range list {
		if root == nil {
			continue
		}
		ast.Inspect(root, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if _, isFunc := n.(*ast.FuncLit); !ok || isFunc || f.ready[e] != nil {
				return false
			}
			if tv := f.info.Types[e]; tv.Value != nil || tv.IsType() {
				return false
			}
			if f.isEarly(e) {
				f.ready[e] = f.values(e, ir.None)
				return false
			}
			return true
		})
	}
}

// evaluate lowers a whole expression of one value, which it may leave in hint.
func (f *function) evaluate(e ast.Expr, hint ir.Slot) value {
	f.orderWithin(e)
	return f.values(e, hint)[0]
}

// evaluateAll lowers a whole expression of any number of values.
func (f *function) evaluateAll(e ast.Expr) []value {
	f.orderWithin(e)
	return f.values(e, ir.None)
}

// orderWithin is order for an expression after which nothing is early.
func (f *function) orderWithin(e ast.Expr) {
	if !f.isEarly(ast.Unparen(e)) {
		f.order(e)
	}
}

// orderArgument is order for an argument that is passed as the given type. To
// put a value in an interface, the compiler copies it early, unless it fits a
// machine word or has an address of its own.
func (f *function) orderArgument(e ast.Expr, as types.Type) {
	f.order(e)
	tv := f.info.Types[e]
	if !types.IsInterface(as) || tv.Value != nil || tv.IsNil() || f.ready[e] != nil {
		return
	}
	t := f.typeOfExpr(e)
	if types.IsInterface(t) || is(t, types.IsString) || isA[*types.Slice](t) {
		return
	}
	if runTime := f.typeOf(t); runTime.Size() > 1 && runTime.Size() == uintptr(runTime.Align()) {
		return
	}
	id, isName := ast.Unparen(e).(*ast.Ident)
	if v, ok := f.info.Uses[id].(*types.Var); !tv.Addressable() || isName && ok && v.Kind() != types.PackageVar {
		f.ready[e] = []value{f.copyOf(f.value(e))}
	}
}
