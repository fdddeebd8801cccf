package engine

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// advise speaks of code that is right as Go, and yet will seem to do nothing.
func (e *Engine) advise(source *syntax.Source, units []*check.Unit) {
	var declaresMain, acts bool
	for _, unit := range units {
		look := func(n ast.Node) bool {
			if statement, ok := n.(*ast.ExprStmt); ok && !unit.Shown[statement] && makesPicture(statement.X, unit.Info) {
				e.warn([]syntax.Problem{{
					Position: e.checker.Position(statement.Pos()), Message: "this value is not shown", Hint: "to show it, pass it to Display",
				}})
			}
			return true
		}
		for _, decl := range unit.Declarations {
			if fn, ok := decl.(*ast.FuncDecl); ok && e.checker.Position(fn.Pos()).Source == source {
				declaresMain = declaresMain || fn.Name.Name == "main" && fn.Recv == nil
				ast.Inspect(fn, look)
			}
		}
		for _, statement := range unit.Body {
			ast.Inspect(statement, look)
		}
		acts = acts || unit.Main || slices.ContainsFunc(unit.Body, syntax.IsAction)
	}
	if declaresMain && !acts {
		e.tipf("main is declared, but has not run. Enter main() to run it, or start its cell with package main.\n")
	}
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
