package engine

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// This file finds code that is right as Go, and yet will seem to do nothing.

func (e *Engine) declaresIdleMain(j *job) bool {
	main, ok := j.steps[len(j.steps)-1].unit.Env.Lookup("main").(*types.Func)
	return ok && e.checker.Position(main.Pos()).Source == j.source && !slices.ContainsFunc(j.steps, func(s step) bool {
		return slices.ContainsFunc(s.unit.Body, syntax.IsAction)
	})
}

func (e *Engine) droppedPictures(files []*syntax.Source, unit *check.Unit) (warnings []syntax.Problem) {
	look := func(n ast.Node) bool {
		if statement, ok := n.(*ast.ExprStmt); ok && !unit.Shown[statement] && makesPicture(statement.X, unit.Info) {
			warnings = append(warnings, syntax.Problem{
				Position: e.checker.Position(statement.Pos()), Message: "this value is not shown", Hint: "to show it, pass it to Display",
			})
		}
		return true
	}
	for _, decl := range unit.Declarations {
		// One that is only being checked again has had its warning.
		if fn, ok := decl.(*ast.FuncDecl); ok && slices.Contains(files, e.checker.Position(fn.Pos()).Source) {
			ast.Inspect(fn, look)
		}
	}
	for _, statement := range unit.Body {
		ast.Inspect(statement, look)
	}
	return warnings
}

// makesPicture reports whether e is a call that makes a chart, a table or the like
// and does nothing else. A method that returns a variable's chart has changed it.
func makesPicture(e ast.Expr, info *types.Info) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !isPicture(info.TypeOf(call)) {
		return false
	}
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && isPicture(info.TypeOf(method.X)) {
		return makesPicture(method.X, info)
	}
	return true
}

func isPicture(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	return slices.Contains([]string{"prelude.Chart", "prelude.Table", "display.Data"}, named.Obj().Pkg().Name()+"."+named.Obj().Name())
}
