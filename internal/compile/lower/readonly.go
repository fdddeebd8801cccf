package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// A literal of constants that is only ever read can be built once, and not each time that it is reached:
//
//	for _, d := range [][]int{{0, 1}, {1, 0}} { visit(x+d[0], y+d[1]) }

// A usage has the parent of each node of a declaration, and the uses of its variables.
type usage struct {
	parents map[ast.Node]ast.Node
	uses    map[types.Object][]*ast.Ident
}

func (f *function) findUsage() {
	f.usage = &usage{map[ast.Node]ast.Node{}, map[types.Object][]*ast.Ident{}}
	ast.PreorderStack(f.root, nil, func(n ast.Node, stack []ast.Node) bool {
		if _, isBasic := n.(*ast.BasicLit); !isBasic && len(stack) > 0 {
			f.usage.parents[n] = stack[len(stack)-1]
		}
		if id, ok := n.(*ast.Ident); ok {
			f.usage.uses[f.info.Uses[id]] = append(f.usage.uses[f.info.Uses[id]], id)
		}
		return true
	})
}

// isOnlyRead reports whether e is used in a way that cannot change it, or anything that it refers to.
func (f *function) isOnlyRead(e ast.Expr) bool {
	if f.usage == nil {
		f.findUsage()
	}
	copiesAll := !sharesMemory(f.typeOfExpr(e))
	switch parent := f.usage.parents[e].(type) {
	case *ast.ParenExpr:
		return f.isOnlyRead(parent)
	case *ast.IndexExpr:
		return parent.X == e && f.isOnlyRead(parent) || parent.X != e && copiesAll
	case *ast.SelectorExpr:
		return !f.isMethodValue(parent) && f.isOnlyRead(parent)
	case *ast.SliceExpr:
		return copiesAll && !isA[*types.Array](f.typeOfExpr(e))
	case *ast.UnaryExpr:
		return parent.Op != token.AND
	case *ast.IncDecStmt:
		return false
	case *ast.CallExpr:
		return copiesAll || f.builtinName(parent) == "len"
	case *ast.RangeStmt:
		return parent.X == e && (isBlank(parent.Value) || f.isOnlyReadFrom(parent.Value))
	case *ast.AssignStmt:
		i := slices.Index(parent.Rhs, e)
		return i >= 0 && (copiesAll || f.isOnlyReadFrom(parent.Lhs[i]))
	case *ast.ValueSpec:
		return copiesAll || f.isOnlyReadFrom(parent.Names[slices.Index(parent.Values, e)])
	}
	return copiesAll
}

// isOnlyReadFrom reports whether what is assigned to a destination cannot be changed through it.
func (f *function) isOnlyReadFrom(destination ast.Expr) bool {
	id, _ := destination.(*ast.Ident)
	v, isNew := f.info.Defs[id].(*types.Var)
	if !isNew || v.Kind() == types.PackageVar {
		return false
	}
	return !sharesMemory(f.subst.apply(v.Type())) ||
		!slices.ContainsFunc(f.usage.uses[v], func(use *ast.Ident) bool { return !f.isOnlyRead(use) })
}

// sharesMemory reports whether a copy of a value of type t can be used to change the original.
func sharesMemory(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Array, *types.Struct, *types.Tuple:
		return slices.ContainsFunc(check.Components(t), sharesMemory)
	}
	return true
}
