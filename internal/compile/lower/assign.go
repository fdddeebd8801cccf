package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// A destination is the left side of an assignment, with its operands evaluated.
type destination func(x value)

// variableAt returns the variable that e names, declaring it if e does so.
func (f *function) variableAt(e ast.Expr) (value, bool) {
	id, ok := ast.Unparen(e).(*ast.Ident)
	if !ok || id.Name == "_" {
		return value{}, false
	}
	f.b.Pos = id.Pos()
	if v, ok := f.info.Defs[id].(*types.Var); ok {
		return f.declare(v), true
	}
	return f.value(id), true
}

func isBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}

// destination evaluates the operands of e. If others are assigned first, it
// keeps copies of them. The checks on them wait for the assignment.
func (f *function) destination(e ast.Expr, afterOthers bool) destination {
	if isBlank(e) {
		return func(value) {}
	}
	keep := func(x value) value { return x }
	if afterOthers {
		keep = f.copyOf
	}
	if index, ok := ast.Unparen(e).(*ast.IndexExpr); ok && isA[*types.Map](f.typeOfExpr(index.X)) {
		m, key := f.mapEntry(index)
		m, key = keep(m), keep(key)
		return func(x value) {
			x = f.assignable(x, elemOf(m.typ))
			f.b.Pos = index.Lbrack
			f.b.MapStore(m.slot, key.slot, x.slot)
		}
	}
	find := f.location(e, keep)
	return func(x value) {
		to := find()
		f.b.Move(to.slot, f.assignable(x, to.typ).slot)
	}
}

// location evaluates the operands of an addressable expression, and returns the rest of the work.
func (f *function) location(e ast.Expr, keep func(value) value) func() value {
	// base is the struct or array that holds the variable, or else a pointer or slice.
	base := func(x ast.Expr) func() value {
		if t := f.typeOfExpr(x); f.info.Types[x].Addressable() && (isA[*types.Array](t) || isA[*types.Struct](t)) {
			return f.location(x, keep)
		}
		operand := keep(f.value(x))
		return func() value { return operand }
	}
	at := func(pos token.Pos, of func() value, step func(value) value) func() value {
		return func() value {
			x := of()
			f.b.Pos = pos
			return step(x)
		}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return at(e.Pos(), base(e.X), f.deref)
	case *ast.IndexExpr:
		x, i := base(e.X), keep(f.value(e.Index))
		return at(e.Lbrack, x, func(x value) value { return f.element(x, i) })
	case *ast.SelectorExpr:
		selection := f.info.Selections[e]
		if selection == nil {
			return f.location(e.Sel, keep)
		}
		find := base(e.X)
		for _, i := range selection.Index()[:len(selection.Index())-1] {
			outer := find
			find = at(e.Sel.Pos(), outer, func(x value) value { return f.field(x, i) })
		}
		return at(e.Sel.Pos(), find, func(x value) value { return f.field(x, selection.Index()[len(selection.Index())-1]) })
	}
	return func() value {
		variable, _ := f.variableAt(e)
		return variable
	}
}

func (f *function) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		f.assign(s.Lhs, s.Rhs)
		return
	}
	op := s.Tok - token.ADD_ASSIGN + token.ADD
	f.markOperands(op, s.Rhs[0])
	f.order(s.Lhs[0], s.Rhs[0])
	f.update(s.Lhs[0], s.TokPos, op, func(x value) value { return f.operand(x, op, s.Rhs[0]) })
}

func (f *function) increment(s *ast.IncDecStmt) {
	op := token.ADD
	if s.Tok == token.DEC {
		op = token.SUB
	}
	f.order(s.X)
	f.update(s.X, s.TokPos, op, func(x value) value { return f.integer(1, x.typ) })
}

// update lowers "e op= operand".
func (f *function) update(e ast.Expr, pos token.Pos, op token.Token, operand func(value) value) {
	index, ok := ast.Unparen(e).(*ast.IndexExpr)
	if !ok || !isA[*types.Map](f.typeOfExpr(index.X)) {
		x := f.value(e)
		y := operand(x)
		f.b.Pos = pos
		f.operate(x, op, y, x.slot, f.overflowOf(e, op, x.typ))
		return
	}
	m, key := f.mapEntry(index)
	x := f.temp(elemOf(m.typ))
	f.b.MapIndex(x.slot, ir.None, m.slot, key.slot)
	y := operand(x)
	f.b.Pos = pos
	f.operate(x, op, y, x.slot, f.overflowOf(e, op, x.typ))
	f.b.Pos = index.Lbrack
	f.b.MapStore(m.slot, key.slot, x.slot)
}

func (f *function) assign(left, right []ast.Expr) {
	if len(left) == 1 {
		if variable, ok := f.variableAt(left[0]); ok {
			f.evaluateInto(variable, right[0])
			return
		}
	}
	f.order(left...)
	f.order(right...)
	f.assignValues(left, f.spread(right))
}

// evaluateInto lowers "variable = e".
func (f *function) evaluateInto(variable value, e ast.Expr) {
	hint := variable.slot
	if types.IsInterface(variable.typ) {
		hint = ir.None
	}
	f.b.Move(variable.slot, f.assignable(f.evaluate(e, hint), variable.typ).slot)
}

// assignValues assigns all of values at once.
func (f *function) assignValues(left []ast.Expr, values []value) {
	destinations := make([]destination, len(left))
	for i, e := range left {
		destinations[i] = f.destination(e, i > 0)
		if i > 0 && values[i].slot != ir.None {
			values[i] = f.copyOf(values[i])
		}
	}
	for i, to := range destinations {
		to(values[i])
	}
}

func (f *function) variableDeclaration(spec *ast.ValueSpec) {
	names := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		names[i] = name
	}
	if spec.Values != nil {
		f.assign(names, spec.Values)
		return
	}
	for _, name := range spec.Names {
		if variable, ok := f.variableAt(name); ok {
			f.zeroVariable(f.info.Defs[name], variable)
		}
	}
}

func (f *function) returnStatement(s *ast.ReturnStmt) {
	results := f.outermost().results
	switch {
	case len(s.Results) == 0:
	case len(results) == 1:
		f.evaluateInto(f.variableOf(results[0]), s.Results[0])
	default:
		f.order(s.Results...)
		values := f.spread(s.Results)
		for i, x := range values {
			if i > 0 && results[0].Name() != "" && x.slot != ir.None {
				values[i] = f.copyOf(x)
			}
		}
		for i, x := range values {
			to := f.variableOf(results[i])
			f.b.Move(to.slot, f.assignable(x, to.typ).slot)
		}
	}
	f.leave()
}
