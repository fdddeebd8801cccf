package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// repeat lowers a loop. Test must go to body or end; enter starts an iteration,
// and advance ends it.
func (f *function) repeat(label types.Object, block *ast.BlockStmt, test func(body, end ir.Label), enter, advance func()) {
	head, body, pos := f.b.NewLabel(), f.b.NewLabel(), f.b.Pos
	loop := target{label: label, isLoop: true, end: f.b.NewLabel(), next: f.b.NewLabel()}
	f.b.Mark(head)
	f.reclaim()
	test(body, loop.end)
	f.b.Mark(body)
	enter()
	f.within(loop, func() { f.statement(block) })
	f.b.Pos = pos
	f.b.Mark(loop.next)
	advance()
	f.b.Jump(head)
	f.b.Mark(loop.end)
}

func (f *function) forStatement(s *ast.ForStmt, label types.Object) {
	f.statement(s.Init)
	defer f.recycleIn(s)()
	test := func(body, end ir.Label) {
		if s.Cond != nil {
			f.condition(s.Cond, body, end)
		}
	}
	// Each iteration has its own copy of a variable that something may still refer to. If only the
	// body can, the copy lasts for the body alone, and the second tier need not allocate it.
	inHeader := f.escapesIn(s.Cond, s.Post)
	var renewed, copied []*types.Var
	for _, v := range f.definedBy(s.Init) {
		if inHeader[v] || f.escapes[v] && f.typeOf(f.variableOf(v).typ).Size() > maxLocalBytes {
			renewed = append(renewed, v)
		} else if f.escapes[v] {
			copied = append(copied, v)
		}
	}
	moveTo := func(v *types.Var, slot ir.Slot) {
		f.b.Move(slot, f.slots[v])
		f.slots[v] = slot
	}
	between := make([]ir.Slot, len(copied))
	for i, v := range copied {
		between[i] = f.b.Local(f.b.Type(f.slots[v]))
		moveTo(v, between[i])
	}
	f.repeat(label, s.Body, test, func() {
		for _, v := range copied {
			moveTo(v, f.fresh(f.variableOf(v).typ).slot)
		}
	}, func() {
		for i, v := range copied {
			moveTo(v, between[i])
		}
		for _, v := range renewed {
			last := f.copyOf(f.variableOf(v))
			f.b.Fresh(f.slots[v])
			f.b.Move(f.slots[v], last.slot)
		}
		f.statement(s.Post)
	})
}

// definedBy returns the local variables that a for statement's first clause declares.
func (f *function) definedBy(init ast.Stmt) (variables []*types.Var) {
	if definition, ok := init.(*ast.AssignStmt); ok && definition.Tok == token.DEFINE {
		for _, e := range definition.Lhs {
			if v, ok := f.info.Defs[e.(*ast.Ident)].(*types.Var); ok {
				variables = append(variables, v)
			}
		}
	}
	return variables
}

// setLoopVariables assigns the values of one iteration. Each is computed only if it is wanted.
func (f *function) setLoopVariables(s *ast.RangeStmt, key, element func() value) {
	defer f.release(len(f.busy))
	var left []ast.Expr
	var values []value
	if !isBlank(s.Key) {
		left, values = append(left, s.Key), append(values, key())
	}
	if !isBlank(s.Value) {
		left, values = append(left, s.Value), append(values, element())
	}
	if s.Tok == token.DEFINE { // new variables cannot disturb one another
		for i := range left {
			f.assignValues(left[i:i+1], values[i:])
		}
		return
	}
	f.order(left...)
	f.assignValues(left, values)
}

func given(x value) func() value { return func() value { return x } }

func (f *function) rangeStatement(s *ast.RangeStmt, label types.Object) {
	defer f.recycleIn(s)()
	t := f.typeOfExpr(s.X)
	switch t.Underlying().(type) {
	case *types.Signature:
		f.rangeOverFunc(s, label)
	case *types.Map:
		f.rangeOverMap(s, label)
	case *types.Chan:
		channel := f.copyOf(f.evaluate(s.X, ir.None))
		var received []value
		f.repeat(label, s.Body, func(body, end ir.Label) {
			received = f.receive(channel)
			f.b.Branch(received[1].slot, body, end)
		}, func() { f.setLoopVariables(s, given(received[0]), nil) }, func() {})
	case *types.Basic:
		if is(t, types.IsString) {
			f.rangeOverString(s, label)
		} else {
			f.count(s, label, f.copyOf(f.evaluate(s.X, ir.None)), nil)
		}
	default:
		f.rangeOverElements(s, label, t)
	}
}

// count lowers a loop from 0 up to n.
func (f *function) count(s *ast.RangeStmt, label types.Object, n value, element func(i value) value) {
	i := f.copyOf(f.zero(n.typ))
	f.repeat(label, s.Body,
		func(body, end ir.Label) { f.compare(i, token.LSS, n, body, end) },
		func() { f.setLoopVariables(s, given(i), func() value { return element(i) }) },
		func() { f.operate(i, token.ADD, f.integer(1, i.typ), i.slot, ir.Unchecked) })
}

func (f *function) rangeOverElements(s *ast.RangeStmt, label types.Object, t types.Type) {
	x := value{ir.None, t}
	if cleared := f.clearedBy(s); cleared != nil && isA[*types.Slice](t) {
		f.b.Clear(f.evaluate(s.X, ir.None).slot)
		return
	} else if cleared != nil && isA[*types.Array](t) && f.typeOf(t).Len() > 0 {
		f.b.Zero(f.value(cleared).slot)
		return
	} else if isA[*types.Slice](t) || !isBlank(s.Value) {
		x = f.copyOf(f.evaluate(s.X, ir.None))
	} else if f.hasCall(s.X) { // otherwise only the length of the array's type is needed
		f.evaluate(s.X, ir.None)
	}
	f.b.Pos = s.X.Pos()
	f.count(s, label, f.length(x, false), func(i value) value { return f.element(x, i) })
}

func (f *function) hasCall(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if e, ok := n.(ast.Expr); ok && f.isEarly(e) && f.info.Types[e].Value == nil {
			return true
		}
	}
	return false
}

func (f *function) rangeOverString(s *ast.RangeStmt, label types.Object) {
	text := f.copyOf(f.evaluate(s.X, ir.None))
	n, next, i, r := f.length(text, false), f.copyOf(f.zero(intType)), f.temp(intType), f.temp(types.Typ[types.Rune])
	f.repeat(label, s.Body, func(body, end ir.Label) { f.compare(next, token.LSS, n, body, end) }, func() {
		f.b.Move(i.slot, next.slot)
		f.b.NextRune(r.slot, text.slot, next.slot)
		f.setLoopVariables(s, given(i), given(r))
	}, func() {})
}

func (f *function) rangeOverMap(s *ast.RangeStmt, label types.Object) {
	m := f.copyOf(f.evaluate(s.X, ir.None))
	wanted := func(e ast.Expr, t types.Type) value {
		if isBlank(e) {
			return value{slot: ir.None}
		}
		return f.temp(t)
	}
	key, element := wanted(s.Key, m.typ.Underlying().(*types.Map).Key()), wanted(s.Value, elemOf(m.typ))
	iterator, more := f.b.MapRange(m.slot), f.temp(boolType)
	f.repeat(label, s.Body, func(body, end ir.Label) {
		f.b.MapNext(more.slot, key.slot, element.slot, iterator)
		f.b.Branch(more.slot, body, end)
	}, func() { f.setLoopVariables(s, given(key), given(element)) }, func() {})
}
