package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"sync/atomic"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// lowerBody makes a function of a unit's top-level statements.
func (p *Program) lowerBody(cell *Cell, unit *check.Unit, show Show) {
	for _, v := range unit.Variables {
		cell.defined[v] = new(atomic.Bool)
	}
	f := p.newFunction("", vm.User)
	defer locate(&f.b.Pos)
	f.info = unit.Info
	markDefined := func(v *types.Var) {
		if defined := cell.defined[v]; defined != nil {
			f.b.Notify(func() { defined.Store(true) })
		}
	}
	body := &ast.BlockStmt{List: unit.Body}
	f.findEscapes(body)
	f.body(thunkType, body, func(s ast.Stmt) {
		if e, ok := s.(*ast.ExprStmt); ok && unit.Shown[e] && show != nil {
			defer f.release(len(f.busy))
			f.b.Pos = e.Pos()
			values := f.evaluateAll(e.X)
			if answer := unit.Answers[e]; answer != nil {
				f.b.Move(f.variableOf(answer).slot, values[0].slot)
				markDefined(answer)
			}
			f.b.Pos = e.Pos()
			routine := check.Routine(f.info, e.X)
			vm.Do(f.b, func(values []any) { show(values, routine) }, f.boxAll(values))
			return
		}
		f.statement(s)
		if unit.Revises[s] {
			f.b.Notify(task.Revise)
		}
		if decl, ok := s.(*ast.DeclStmt); ok {
			for _, spec := range decl.Decl.(*ast.GenDecl).Specs {
				for _, name := range spec.(*ast.ValueSpec).Names {
					v := f.info.Defs[name].(*types.Var)
					if content, ok := unit.Embedded[v]; ok {
						f.b.Move(f.variableOf(v).slot, f.b.Constant(reflect.ValueOf(content).Convert(f.typeOf(v.Type()))))
					}
					markDefined(v)
				}
			}
		}
	})
	cell.Body = new(vm.Function)
	cell.Body.Define(f.b.Finish())
	cell.run = cell.Body.Value(reflect.TypeFor[func()]()).Interface().(func())
}

// boxAll returns a []any of values.
func (f *function) boxAll(values []value) vm.Slot {
	return f.pack(types.NewSlice(anyType), values).slot
}
