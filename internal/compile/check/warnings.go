package check

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
)

// The warnings here are about code that is right as Go, and would yet give
// another value than the user means.

// warnOfEarlyCalls finds the calls that can reach a new variable before its definition has run.
func warnOfEarlyCalls(t *typing, before *Env) {
	unset := map[string]bool{}
	for _, id := range t.defined {
		_, existed := before.Lookup(Plain(id.Name)).(*types.Var)
		unset[Plain(id.Name)] = !existed
	}
	unvisited := map[types.Object]*ast.FuncDecl{}
	for _, p := range t.declarations {
		if fn, ok := p.tree.(*ast.FuncDecl); ok {
			unvisited[t.info.Defs[fn.Name]] = fn
		}
	}
	var follow func(callee types.Object, from *ast.CallExpr)
	follow = func(callee types.Object, from *ast.CallExpr) {
		fn, ok := callee.(*types.Func)
		if !ok || unvisited[fn.Origin()] == nil {
			return
		}
		decl := unvisited[fn.Origin()]
		delete(unvisited, fn.Origin()) // later calls have no more to miss
		for n := range ast.Preorder(decl) {
			id, ok := n.(*ast.Ident)
			if !ok {
				continue
			}
			obj, name := t.info.Uses[id], Plain(id.Name)
			if _, isVar := obj.(*types.Var); isVar && IsUsers(obj) && IsTopLevel(obj) && unset[name] {
				unset[name] = false
				t.warnings = append(t.warnings, Problem{
					Position: t.Position(from.Pos()), Message: fmt.Sprintf("%s uses %s, which is not yet set when this call is made", fn.Name(), name),
					Hint: "statements run from top to bottom; move the definition of " + name + " up",
				})
			}
			follow(obj, from)
		}
	}
	for _, s := range t.body {
		ast.Inspect(s, func(n ast.Node) bool {
			if c, ok := n.(*ast.CallExpr); ok {
				follow(Callee(t.info, c), c)
			}
			switch n.(type) {
			case *ast.FuncLit, *ast.DeferStmt: // these may run at any later time
				return false
			}
			return true
		})
		for _, name := range variableNames(s) {
			delete(unset, Plain(name))
		}
	}
}

// warnOfOldTypes names the variables whose type the cell has just replaced.
func warnOfOldTypes(t *typing) {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(t.plan.oldTyped)) {
		current := false
		visitUserTypes(t.env.Lookup(name).Type(), func(obj *types.TypeName) { current = current || t.env.Lookup(obj.Name()) == obj })
		if current && !t.defines(name) && !t.env.entry(name).automatic {
			names = append(names, name)
		}
	}
	if names != nil {
		t.warnings = append(t.warnings, Problem{Message: "these variables keep their values and their earlier type: " + strings.Join(names, ", ")})
	}
}

// warnOfMisreadOperators points out each 10^9, which is surely meant as a power, and each 1/2 that is meant as a fraction.
func warnOfMisreadOperators(t *typing) {
	ast.PreorderStack(t.file, nil, func(n ast.Node, stack []ast.Node) bool {
		if e, ok := n.(*ast.BinaryExpr); ok && e.Op == token.QUO {
			warnOfDivision(t, e, stack)
		} else if isXor(n) && !isXor(stack[len(stack)-1]) && !isXor(e.X) {
			warnOfXor(t, e)
		}
		return true
	})
}

func isXor(n ast.Node) bool {
	operation, ok := n.(*ast.BinaryExpr)
	return ok && operation.Op == token.XOR
}

func isDecimal(e ast.Expr) bool {
	literal, ok := e.(*ast.BasicLit)
	return ok && literal.Kind == token.INT && literal.Value[0] != '0' && literal.Value != "1"
}

func warnOfXor(t *typing, xor *ast.BinaryExpr) {
	base, exponent := nearest(xor.X, true), nearest(xor.Y, false)
	b, e := types.ExprString(base), types.ExprString(exponent)
	if isDecimal(base) && (isDecimal(exponent) || b == "10" || b == "2") {
		example := "1e9"
		if b == "10" && isDecimal(exponent) {
			example = "1e" + e
		}
		t.warn(xor.OpPos, "^ is exclusive or in Go; for a power write pow(%s, %s), or a constant such as %s", b, e, example)
	}
}

func warnOfDivision(t *typing, e *ast.BinaryExpr, stack []ast.Node) {
	x, y := t.info.Types[e.X].Value, t.info.Types[e.Y].Value
	if !isA[*ast.BasicLit](e.Y) || x == nil || y == nil || x.Kind() != constant.Int || y.Kind() != constant.Int ||
		len(t.uses(e)) > 0 || constant.Sign(constant.BinaryOp(x, token.REM, y)) == 0 {
		return
	}
	var whole ast.Expr = e // the constant that it is part of
	for i := len(stack) - 1; isUntyped(t.recorded(whole)) && isA[ast.Expr](stack[i]); i-- {
		whole = stack[i].(ast.Expr)
	}
	if row := exact.Of(t.recorded(whole)); row != nil && !row.Integer {
		t.warn(e.OpPos, "%s divides integers, so it is %s; make one side %s to divide exactly",
			types.ExprString(e), constant.BinaryOp(x, token.QUO_ASSIGN, y), withArticle(row.Name))
	}
}

// nearest returns the operand at the right or left end of e: in 2*10^9+7, those beside the ^.
func nearest(e ast.Expr, right bool) ast.Expr {
	for {
		operation, ok := e.(*ast.BinaryExpr)
		switch {
		case !ok:
			return e
		case right:
			e = operation.Y
		default:
			e = operation.X
		}
	}
}
