package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

func (f *function) sendCase(s *ast.SendStmt) ir.Case {
	f.order(s.Chan, s.Value)
	channel := f.copyOf(f.value(s.Chan))
	x := f.copyOf(f.valueAs(s.Value, elemOf(channel.typ)))
	f.b.Pos = s.Arrow
	return ir.Case{Send: true, Channel: channel.slot, Value: x.slot}
}

// receiveCase returns a receive, and the value and the ok that it sets.
func (f *function) receiveCase(channel value) (ir.Case, []value) {
	received := []value{f.temp(elemOf(channel.typ)), f.temp(boolType)}
	return ir.Case{Channel: f.copyOf(channel).slot, Value: received[0].slot, OK: received[1].slot}, received
}

func (f *function) receive(channel value) []value {
	c, received := f.receiveCase(channel)
	f.b.Select(f.temp(intType).slot, []ir.Case{c}, true)
	return f.renewed(received)
}

// renewed updates an interface that may have waited in a channel while its type gained a method.
func (f *function) renewed(received []value) []value {
	if x := received[0]; types.IsInterface(x.typ) {
		f.b.Rebox(x.slot, x.slot)
	}
	return received
}

func (f *function) selectStatement(s *ast.SelectStmt, label types.Object) {
	var cases []ir.Case
	var clauses []*ast.CommClause // in the order of cases, and then the default
	var fallback []*ast.CommClause
	received := map[*ast.CommClause][]value{}
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		var c ir.Case
		var arrow ast.Expr
		switch comm := clause.Comm.(type) {
		case nil:
			fallback = append(fallback, clause)
			continue
		case *ast.SendStmt:
			c = f.sendCase(comm)
		case *ast.ExprStmt:
			arrow = comm.X
		case *ast.AssignStmt:
			arrow = comm.Rhs[0]
		}
		if arrow != nil {
			c, received[clause] = f.receiveCase(f.evaluate(ast.Unparen(arrow).(*ast.UnaryExpr).X, ir.None))
		}
		cases, clauses = append(cases, c), append(clauses, clause)
	}
	chosen, end := f.temp(intType), f.b.NewLabel()
	f.b.Pos = s.Pos()
	f.b.Select(chosen.slot, cases, fallback == nil)
	f.within(target{label: label, end: end}, func() {
		for i, clause := range append(clauses, fallback...) {
			f.unless(chosen, token.NEQ, f.integer(i, intType), func() {
				if assignment, ok := clause.Comm.(*ast.AssignStmt); ok {
					f.order(assignment.Lhs...)
					f.assignValues(assignment.Lhs, f.renewed(received[clause]))
				}
				f.statements(clause.Body)
				f.b.Jump(end)
			})
		}
	})
	f.b.Mark(end)
}
