package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"sync/atomic"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// lowerBody makes a function of a unit's top-level statements.
func (p *Program) lowerBody(cell *Cell, unit *check.Unit, show Show) {
	for _, v := range unit.Variables {
		cell.defined[v] = new(atomic.Bool)
	}
	f := p.newFunction("", ir.User)
	defer locate(&f.b.Pos)
	f.info, f.foreign = unit.Info, unit.Foreign
	markDefined := func(v *types.Var) {
		if defined := cell.defined[v]; defined != nil {
			f.apply("note definition", func() { defined.Store(true) }, ir.None)
		}
	}
	body := &ast.BlockStmt{List: unit.Body}
	f.root, f.escapes = body, f.escapesIn(body)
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
			f.apply("show", func(values []any) { show(values, routine) }, ir.None, f.boxAll(values))
			return
		}
		f.statement(s)
		if unit.Revises[s] {
			f.apply("note revision", task.Revise, ir.None)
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
	cell.body = p.runtime.NewFunction("")
	cell.body.Define(f.b.Finish())
}

// boxAll returns a []any of values.
func (f *function) boxAll(values []value) ir.Slot {
	return f.pack(types.NewSlice(anyType), values).slot
}
