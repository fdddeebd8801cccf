package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// clauses lowers a switch. For each expression of a case, test must go to yes
// or no. Enter starts each clause's body.
func (f *function) clauses(body *ast.BlockStmt, label types.Object, test func(e ast.Expr, yes, no ir.Label), enter func(*ast.CaseClause)) {
	end := f.b.NewLabel()
	starts, fallback := make([]ir.Label, len(body.List)), end
	for i, s := range body.List {
		starts[i] = f.b.NewLabel()
		if s.(*ast.CaseClause).List == nil {
			fallback = starts[i]
		}
		for _, e := range s.(*ast.CaseClause).List {
			next := f.b.NewLabel()
			test(e, starts[i], next)
			f.b.Mark(next)
		}
	}
	f.b.Jump(fallback)
	f.within(target{label: label, end: end}, func() {
		for i, s := range body.List {
			clause := s.(*ast.CaseClause)
			f.b.Mark(starts[i])
			enter(clause)
			f.statements(clause.Body)
			if !fallsThrough(clause.Body) {
				f.b.Jump(end)
			}
		}
	})
	f.b.Mark(end)
}

func fallsThrough(body []ast.Stmt) bool {
	if len(body) == 0 {
		return false
	}
	switch last := body[len(body)-1].(type) {
	case *ast.EmptyStmt:
		return fallsThrough(body[:len(body)-1])
	case *ast.LabeledStmt:
		return fallsThrough([]ast.Stmt{last.Stmt})
	case *ast.BranchStmt:
		return last.Tok == token.FALLTHROUGH
	}
	return false
}

func (f *function) switchStatement(s *ast.SwitchStmt, label types.Object) {
	f.statement(s.Init)
	tag := f.boolean(true, boolType)
	if s.Tag != nil {
		tag = f.copyOf(f.evaluate(s.Tag, ir.None))
	}
	test := func(e ast.Expr, yes, no ir.Label) {
		if s.Tag == nil && !types.IsInterface(f.typeOfExpr(e)) {
			f.condition(e, yes, no)
			return
		}
		defer f.release(len(f.busy))
		x := f.evaluate(e, ir.None)
		f.b.Pos = e.Pos()
		f.compare(tag, token.EQL, x, yes, no)
	}
	f.clauses(s.Body, label, test, func(*ast.CaseClause) {})
}

func (f *function) typeSwitch(s *ast.TypeSwitchStmt, label types.Object) {
	f.statement(s.Init)
	var guard ast.Expr
	if assignment, ok := s.Assign.(*ast.AssignStmt); ok {
		guard = assignment.Rhs[0]
	} else {
		guard = s.Assign.(*ast.ExprStmt).X
	}
	x := f.copyOf(f.evaluate(ast.Unparen(guard).(*ast.TypeAssertExpr).X, ir.None))
	asserted := map[ast.Expr]value{}
	test := func(e ast.Expr, yes, no ir.Label) {
		if f.info.Types[e].IsNil() {
			f.compare(x, token.EQL, f.value(e), yes, no)
			return
		}
		results := f.assert(x, f.typeOfExpr(e), true)
		asserted[e] = results[0]
		f.b.Branch(results[1].slot, yes, no)
	}
	f.clauses(s.Body, label, test, func(clause *ast.CaseClause) {
		if v, ok := f.info.Implicits[clause].(*types.Var); ok {
			held := x
			if len(clause.List) == 1 && !f.info.Types[clause.List[0]].IsNil() {
				held = asserted[clause.List[0]]
			}
			f.b.Move(f.declare(v).slot, held.slot)
		}
	})
}
