package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// This file has questions about trees, for the passes and for lowering.

func isA[T any](x any) bool {
	_, ok := x.(T)
	return ok
}

// references visits the identifiers under root that are looked up in scopes,
// each with the selector or call that it starts, if any.
func references(root ast.Node, visit func(id *ast.Ident, use ast.Expr)) {
	skip, uses := map[*ast.Ident]bool{}, map[ast.Expr]ast.Expr{}
	skipNames := func(fields *ast.FieldList) {
		for _, f := range fields.List {
			for _, name := range f.Names {
				skip[name] = true
			}
		}
	}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			skip[n.Sel], uses[n.X] = true, n
		case *ast.CallExpr:
			uses[n.Fun] = n
		case *ast.StructType:
			skipNames(n.Fields)
		case *ast.InterfaceType:
			skipNames(n.Methods)
		case *ast.FuncDecl:
			skip[n.Name] = true
		case *ast.LabeledStmt:
			skip[n.Label] = true
		case *ast.BranchStmt:
			skip[n.Label] = true
		case *ast.Ident:
			if !skip[n] {
				visit(n, uses[n])
			}
		}
	}
}

// contains reports whether a tree, which may be nil, has a wanted node.
func contains[N ast.Node](root ast.Expr, wanted func(N) bool) bool {
	if root != nil {
		for n := range ast.Preorder(root) {
			if n, ok := n.(N); ok && wanted(n) {
				return true
			}
		}
	}
	return false
}

// nameOf returns the identifier that ends a name such as f, (f) or pkg.F, or nil.
func nameOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return nil
}

// Callee returns the object that a call names, if any.
func Callee(info *types.Info, c *ast.CallExpr) types.Object { return info.Uses[nameOf(c.Fun)] }

// isBuiltIn reports whether obj is one of Bézout's own functions or methods.
func isBuiltIn(obj types.Object) bool {
	return isA[*types.Func](obj) && obj.Pkg() != nil && strings.HasPrefix(obj.Pkg().Path(), "github.com/bezout-lab/bezout/")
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

// Routine reports whether e is a call made for its effect, whose results are
// worth showing only if the last is an error that is not nil: fmt.Println,
// fmt.Scan, a Write, or any call that returns only an error.
func Routine(info *types.Info, e ast.Expr) bool {
	invocation, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	isError := func(t types.Type) bool { return t == types.Universe.Lookup("error").Type() }
	results, ok := info.TypeOf(e).(*types.Tuple)
	if !ok {
		return isError(info.TypeOf(e))
	}
	selector, ok := ast.Unparen(invocation.Fun).(*ast.SelectorExpr)
	if !ok || results.Len() != 2 || !isError(results.At(1).Type()) {
		return false
	}
	fn := info.Uses[selector.Sel]
	return fn.Pkg() != nil && fn.Pkg().Path() == "fmt" || strings.HasPrefix(fn.Name(), "Write") || fn.Name() == "Copy"
}

// call makes fn(arg), which covers the same text as arg.
func call(fn, arg ast.Expr) *ast.CallExpr {
	return &ast.CallExpr{Fun: fn, Lparen: arg.Pos(), Args: []ast.Expr{arg}, Rparen: arg.End() - 1}
}

// walk visits the nodes under root, each after its children, with the nodes around it.
// It leaves out those for which skip, if any, is true.
func walk(root ast.Node, skip func(ast.Node) bool, visit func(n ast.Node, stack []ast.Node)) {
	var stack []ast.Node
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil {
			n, stack = stack[len(stack)-1], stack[:len(stack)-1]
			visit(n, stack)
		} else if skip == nil || !skip(n) {
			stack = append(stack, n)
			return true
		}
		return false
	})
}

// replace puts each value of edits in the place of its key. A value may contain its key.
func replace(root ast.Node, edits map[ast.Expr]ast.Expr) bool {
	if len(edits) > 0 {
		astutil.Apply(root, nil, func(c *astutil.Cursor) bool {
			if e, ok := c.Node().(ast.Expr); ok && edits[e] != nil {
				c.Replace(edits[e])
			}
			return true
		})
	}
	return len(edits) > 0
}
