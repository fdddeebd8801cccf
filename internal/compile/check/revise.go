package check

import (
	"cmp"
	"go/ast"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/stdlib"
)

// What a cell does to earlier declarations shows only once it has been checked.
// Each function here looks at a draft, and amends the plan for the next.

// pinVariables finds the respelled variables whose type turned out to have changed.
func (d *draft) pinVariables() (found bool) {
	for _, decl := range d.respelled {
		id := syntax.DeclaringIdents(decl)[0]
		if Shape(d.info.Defs[id].Type()) != Shape(d.env.Lookup(id.Name).Type()) {
			d.pinned[id.Name], found = true, true
		}
	}
	return found
}

// postponeRetyping cuts the part where it gives another type to a variable that
// functions already use. Until that statement they must see the old variable.
func (d *draft) postponeRetyping() bool {
	previous := map[string]types.Object{}
	for _, id := range d.defined {
		name, now := Plain(id.Name), d.info.Defs[id]
		before, ok := cmp.Or(previous[name], d.env.Lookup(name)).(*types.Var)
		previous[name] = now
		start := d.Position(d.definedBy[id]).Offset
		if !ok || now == nil || d.definedBy[id] == d.firstStatement || now.Type() == types.Typ[types.Invalid] || Shape(before.Type()) == Shape(now.Type()) {
			continue
		}
		used := d.env.isUsed(name)
		for _, p := range d.declarations {
			references(p.tree, func(use *ast.Ident, _ ast.Expr) {
				obj := d.info.Uses[use]
				used = used || !p.earlier && p.chunk.Start < start && obj != nil && IsTopLevel(obj) && Plain(use.Name) == name
			})
		}
		if used {
			head, tail := d.part.Cut(start)
			postponed := append([]syntax.Part{tail}, d.postponed...)
			*d.plan = *newPlan(head, d.mode, false)
			d.postponed = postponed
			return true
		}
	}
	return false
}

// noteChanges finds the functions and variables that earlier code uses, and
// that now have another type. One of the same type just takes the old one's place.
func (d *draft) noteChanges() (found bool) {
	note := func(name string, now types.Object) {
		if now == nil { // its declaration has an error
			return
		}
		before := d.env.entries[name]
		_, wasVar := before.object.(*types.Var)
		wasFunc, _ := before.object.(*types.Func)
		_, isVar := now.(*types.Var)
		same := (wasVar && isVar || wasFunc != nil && wasFunc.Signature().TypeParams() == nil && !isVar) &&
			Shape(before.object.Type()) == Shape(now.Type())
		// A variable called max or primes is not meant for the functions that use the built-in.
		shadows := isVar && before.object == nil && before.declaration == nil && d.isPredeclared(name) || isVar && isImport(before.object)
		if !same && !shadows && !d.changed[name] && d.env.isUsed(name) {
			d.changed[name], found = true, true
		}
	}
	for _, id := range d.defined {
		note(Plain(id.Name), d.info.Defs[id])
	}
	for _, p := range d.declarations {
		if fn, ok := p.tree.(*ast.FuncDecl); ok && len(p.names) == 1 && !p.earlier {
			note(p.names[0], d.info.Defs[fn.Name])
		}
	}
	return found
}

func isImport(obj types.Object) bool {
	_, ok := obj.(*types.PkgName)
	return ok
}

func (d *draft) isPredeclared(name string) bool {
	_, isPackage := stdlib.PathOf(name)
	return isPackage || types.Universe.Lookup(name) != nil || d.library.Prelude(name) != nil
}
