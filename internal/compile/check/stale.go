package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"maps"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// The warnings here are about code that would read a value other than the one
// that the user has just written.

// prematureWarnings finds the calls that can reach a new variable before its definition has run.
func (d *draft) prematureWarnings(before *Env) (warnings []Problem) {
	unset := map[string]bool{}
	for _, id := range d.defined {
		_, existed := before.Lookup(Plain(id.Name)).(*types.Var)
		unset[Plain(id.Name)] = !existed
	}
	unvisited := map[types.Object]*ast.FuncDecl{}
	for _, p := range d.declarations {
		if fn, ok := p.tree.(*ast.FuncDecl); ok {
			unvisited[d.info.Defs[fn.Name]] = fn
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
		for id := range identifiers(decl) {
			obj, name := d.info.Uses[id], Plain(id.Name)
			if _, isVar := obj.(*types.Var); isVar && IsUsers(obj) && IsTopLevel(obj) && unset[name] {
				unset[name] = false
				warnings = append(warnings, Problem{
					Position: d.Position(from.Pos()), Message: fmt.Sprintf("%s uses %s, which is not yet set when this call is made", fn.Name(), name),
					Hint: "statements run from top to bottom; move the definition of " + name + " up",
				})
			}
			follow(obj, from)
		}
	}
	for _, s := range d.body {
		ast.Inspect(s, func(n ast.Node) bool {
			if c, ok := n.(*ast.CallExpr); ok {
				follow(Callee(d.info, c), c)
			}
			switch n.(type) {
			case *ast.FuncLit, *ast.DeferStmt: // these may run at any later time
				return false
			}
			return true
		})
		for _, name := range variableNames([]ast.Stmt{s}) {
			delete(unset, Plain(name))
		}
	}
	return warnings
}

func identifiers(root ast.Node) iter.Seq[*ast.Ident] {
	return func(yield func(*ast.Ident) bool) {
		for n := range ast.Preorder(root) {
			if id, ok := n.(*ast.Ident); ok && !yield(id) {
				return
			}
		}
	}
}

// binding is what a closure fixes of obj when it is made. A new value of a
// variable, or a new body of a plain function, is no part of that.
func (e *Env) binding(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.Const:
		return "const " + Shape(obj.Type()) + obj.Val().ExactString()
	case *types.Var:
		return "var " + Shape(obj.Type())
	case *types.Func:
		if text, ok := e.Source(obj.Name()); ok && obj.Signature().TypeParams() != nil {
			return text
		}
		return "func " + Shape(obj.Type())
	}
	return ""
}

// recordClosures notes what the func literals that the cell gives to variables have fixed.
func (d *draft) recordClosures() {
	for _, s := range d.body {
		var holders []*ast.Ident
		switch s := s.(type) {
		case *ast.DeclStmt:
			holders = syntax.DeclaringIdents(s.Decl)
		case *ast.AssignStmt:
			for _, e := range s.Lhs {
				if id, ok := e.(*ast.Ident); ok {
					holders = append(holders, id)
				}
			}
		}
		for _, id := range holders {
			if holder := d.env.entries[Plain(id.Name)]; holder.object != nil && isFunc(holder.object.Type()) {
				holder.fixed = d.bindingsOfLiterals(s)
				d.env.entries[Plain(id.Name)] = holder
			}
		}
	}
}

func isFunc(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

func (d *draft) bindingsOfLiterals(s ast.Stmt) map[string]string {
	bindings := map[string]string{}
	ast.Inspect(s, func(n ast.Node) bool {
		literal, ok := n.(*ast.FuncLit)
		if ok {
			references(literal, func(id *ast.Ident, _ ast.Expr) {
				if obj := d.info.Uses[id]; obj != nil && IsUsers(obj) && IsTopLevel(obj) && !d.env.entries[Plain(id.Name)].automatic {
					bindings[Plain(id.Name)] = d.env.binding(obj)
				}
			})
		}
		return !ok
	})
	return bindings
}

// staleWarnings names, once, each closure that keeps something that the cell has replaced.
func (d *draft) staleWarnings() (warnings []Problem) {
	var holders []string
	for name, holder := range d.env.entries {
		if len(holder.fixed) > 0 {
			holders = append(holders, name)
		}
	}
	slices.Sort(holders)
	for _, name := range holders {
		holder := d.env.entries[name]
		for _, used := range slices.Sorted(maps.Keys(holder.fixed)) {
			if (d.declared[used] || d.defines(used)) && holder.fixed[used] != d.env.binding(d.env.Lookup(used)) {
				warnings = append(warnings, Problem{
					Message: fmt.Sprintf("the func literal in %s keeps the earlier %s", name, used),
					Hint:    fmt.Sprintf("define %s again, or declare it as func %[1]s, which follows such changes", name),
				})
				holder.fixed = maps.Clone(holder.fixed)
				delete(holder.fixed, used)
				d.env.entries[name] = holder
			}
		}
	}
	return warnings
}
