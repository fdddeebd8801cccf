package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// exactShifts computes the left shifts in the arguments of a built-in as Ints. Go would
// make 1<<n an int, and give 0 from n = 64 on. Only a shift of an unsigned variable,
// which may be meant to wrap, is left alone. A result that goes on to other code keeps
// its type, and fails if it does not fit.
//
//	isqrt(1<<n)                   isqrt(Int(1)<<n)
//	r := powmod(3, 1<<n + k, m)   r := int(powmod(3, Int(1)<<n + k, m))
func exactShifts(t *typing) bool {
	if t.errors != nil {
		return false
	}
	w := &widener{typing: t, edits: map[ast.Expr]ast.Expr{}, predicted: map[ast.Expr]types.Type{}}
	walk(t.file, isAdapter, func(n ast.Node, stack []ast.Node) {
		c, ok := n.(*ast.CallExpr)
		if !ok || !isBuiltIn(Callee(t.info, c)) {
			return
		}
		before := len(w.edits)
		for _, arg := range c.Args {
			w.castShifts(arg)
		}
		if len(w.edits) > before && !takesAnyNumber(t, stack) {
			t.resultTypes[c] = t.recorded(c)
		}
	})
	for _, shifted := range w.edits {
		delete(t.inserted, shifted.(*ast.CallExpr)) // from now on they count as the user's
	}
	return replace(t.file, w.edits)
}

func (w *widener) castShifts(e ast.Expr) {
	switch e := e.(type) {
	case *ast.ParenExpr:
		w.castShifts(e.X)
	case *ast.UnaryExpr:
		w.castShifts(e.X)
	case *ast.BinaryExpr:
		t := w.recorded(e)
		if w.info.Types[e].Value != nil || is(t, types.IsBoolean) {
			return
		}
		w.castShifts(e.X)
		if !isShift(e.Op) {
			w.castShifts(e.Y)
		} else if e.Op == token.SHL && isA[*types.Basic](t) && (!is(t, types.IsUnsigned) || w.info.Types[e.X].Value != nil) {
			w.cast(e.X, w.library.Int())
		}
	case *ast.CallExpr:
		_, isOurs := w.inserted[e]
		if callee := Callee(w.info, e); isOurs || callee == types.Universe.Lookup("min") || callee == types.Universe.Lookup("max") {
			for _, arg := range e.Args {
				w.castShifts(arg)
			}
		}
	}
}

// takesAnyNumber reports whether a value goes, through operators, only to be shown or printed, or into an exact number.
func takesAnyNumber(t *typing, stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		switch n := n.(type) {
		case *ast.ParenExpr, *ast.UnaryExpr, *ast.BinaryExpr:
			continue
		case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt:
			return true
		case *ast.AssignStmt:
			return len(n.Lhs) == 1 && nameOf(n.Lhs[0]) != nil && nameOf(n.Lhs[0]).Name == "_"
		case *ast.ValueSpec:
			return strings.HasPrefix(n.Names[0].Name, answerName+marker)
		case *ast.CallExpr:
			callee := Callee(t.info, n)
			return t.info.Types[n.Fun].IsType() && isExact(t.recorded(n)) || callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "fmt"
		}
		break
	}
	return false
}
