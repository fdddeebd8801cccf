package check

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// These are package syntax's.
type (
	Source   = syntax.Source
	Position = syntax.Position
	Problem  = syntax.Problem
	Problems = syntax.Problems
)

// Position returns the place in the user's text that pos stands for. It is safe
// to call from any goroutine.
func (c *Checker) Position(pos token.Pos) Position { return c.parser.Position(pos) }

// Callee returns the object that a call names, if any.
func Callee(info *types.Info, c *ast.CallExpr) types.Object {
	switch fn := ast.Unparen(c.Fun).(type) {
	case *ast.Ident:
		return info.Uses[fn]
	case *ast.SelectorExpr:
		return info.Uses[fn.Sel]
	}
	return nil
}

// CallPos is where a call chain points: at the name of what is called.
func CallPos(e *ast.CallExpr) token.Pos {
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok {
		if _, isName := selector.X.(*ast.Ident); !isName {
			return selector.Sel.Pos()
		}
	}
	return e.Pos()
}
