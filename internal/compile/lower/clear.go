package lower

import (
	"go/ast"
	"go/token"
	"go/types"
)

// clearedBy returns the second x if s is "for i := range x { x[i] = 0 }", which can be done at once, and else nil.
func (f *function) clearedBy(s *ast.RangeStmt) ast.Expr {
	if s.Tok != token.DEFINE || isBlank(s.Key) || s.Value != nil || len(s.Body.List) != 1 {
		return nil
	}
	assignment, ok := s.Body.List[0].(*ast.AssignStmt)
	if !ok || assignment.Tok != token.ASSIGN || len(assignment.Lhs) != 1 {
		return nil
	}
	element, ok := assignment.Lhs[0].(*ast.IndexExpr)
	if !ok || !is(f.typeOfExpr(element), types.IsNumeric|types.IsBoolean) || !f.sameVariable(element.Index, s.Key) || !f.sameVariable(element.X, s.X) {
		return nil
	}
	if zero := f.info.Types[assignment.Rhs[0]].Value; zero == nil || zero.ExactString() != "0" && zero.ExactString() != "false" {
		return nil
	}
	return element.X
}

// sameVariable reports whether x and y are one variable, or one part of it that storing a number elsewhere cannot move.
func (f *function) sameVariable(x, y ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Ident:
		y, ok := y.(*ast.Ident)
		return ok && f.info.ObjectOf(x) == f.info.ObjectOf(y)
	case *ast.SelectorExpr:
		y, ok := y.(*ast.SelectorExpr)
		return ok && x.Sel.Name == y.Sel.Name && f.sameVariable(x.X, y.X)
	case *ast.IndexExpr:
		y, ok := y.(*ast.IndexExpr)
		_, byName := x.Index.(*ast.Ident)
		return ok && byName && !isA[*types.Map](f.typeOfExpr(x.X)) && f.sameVariable(x.Index, y.Index) && f.sameVariable(x.X, y.X)
	}
	return false
}
