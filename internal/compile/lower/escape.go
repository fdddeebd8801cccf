package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// escapesIn finds the local variables that may outlive their frame: those that a
// closure shares, and those whose address is taken. A root may be nil.
func (f *function) escapesIn(roots ...ast.Node) map[*types.Var]bool {
	escapes := map[*types.Var]bool{}
	visit := func(n ast.Node, stack []ast.Node) bool {
		if v := f.escaping(n, stack); v != nil {
			escapes[v] = true
		}
		return true
	}
	for _, root := range roots {
		if root != nil {
			ast.PreorderStack(root, nil, visit)
		}
	}
	return escapes
}

// escaping returns the variable that n lets escape, or nil.
func (f *function) escaping(n ast.Node, stack []ast.Node) *types.Var {
	switch n := n.(type) {
	case *ast.Ident:
		if v, ok := f.info.Uses[n].(*types.Var); ok && v.Kind() != types.PackageVar && !v.IsField() && f.isCaptured(v, n, stack) {
			return v
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return f.holderOf(n.X)
		}
	case *ast.SliceExpr:
		if isA[*types.Array](f.typeOfExpr(n.X)) {
			return f.holderOf(n.X)
		}
	case *ast.SelectorExpr:
		if s := f.info.Selections[n]; s != nil && s.Kind() == types.MethodVal && !isA[*types.Pointer](s.Recv()) {
			if receiver := s.Obj().(*types.Func).Signature().Recv(); receiver != nil && isA[*types.Pointer](receiver.Type()) {
				return f.holderOf(n.X)
			}
		}
	}
	return nil
}

// isCaptured reports whether the innermost closure around a use of v is inside v's scope.
func (f *function) isCaptured(v *types.Var, use *ast.Ident, stack []ast.Node) bool {
	for _, outer := range slices.Backward(stack) {
		switch outer := outer.(type) {
		case *ast.FuncLit:
			return !contains(outer, v.Pos())
		case *ast.RangeStmt:
			if f.rangesOverFunc(outer) && !contains(outer.X, use.Pos()) {
				return !contains(outer, v.Pos())
			}
		}
	}
	return false
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

func (f *function) rangesOverFunc(s *ast.RangeStmt) bool {
	return isA[*types.Signature](f.typeOfExpr(s.X))
}

// holderOf returns the variable that e is, or is a part of, or nil.
func (f *function) holderOf(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := f.info.Uses[e].(*types.Var)
		return v
	case *ast.SelectorExpr:
		if f.info.Selections[e] != nil && isA[*types.Struct](f.typeOfExpr(e.X)) {
			return f.holderOf(e.X)
		}
	case *ast.IndexExpr:
		if isA[*types.Array](f.typeOfExpr(e.X)) {
			return f.holderOf(e.X)
		}
	}
	return nil
}

// survey says what a function's own statements include.
func (f *function) survey(body *ast.BlockStmt) (defers, rangesOverFunc bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.DeferStmt:
			defers = true
		case *ast.RangeStmt:
			rangesOverFunc = rangesOverFunc || f.rangesOverFunc(n)
		case ast.Expr:
			return false
		}
		return true
	})
	return defers, rangesOverFunc
}
