// Package check turns the text of a cell into type-checked syntax trees.
//
// A cell is Go with three liberties: it mixes declarations and statements, it
// may declare a name again, and it has the type Int. This package rewrites the
// first and last away and keeps the books for the second, so that go/types
// decides all the rest.
package check

import (
	"go/ast"
	"go/types"
	"sync"

	"github.com/bezout-lab/bezout/stdlib"
)

// A Checker checks the cells of one session.
type Checker struct {
	library *stdlib.Library
	origins sync.Map // of *token.File to origin
	order   int      // counts declarations
	// pkg is the package of every cell, so that each can use the unexported
	// fields of the others. It gets a new scope for each check.
	pkg *types.Package
}

// New returns a Checker for code that uses the given library.
func New(library *stdlib.Library) *Checker {
	return &Checker{library: library, pkg: types.NewPackage("main", "main")}
}

// A Mode says what becomes of top-level expressions.
type Mode int

const (
	// Cell shows the last, and names it ans.
	Cell Mode = iota
	// Silent shows the last, and leaves ans alone.
	Silent
	// Script shows each.
	Script
)

// Check returns the units of a cell, to be run in order. The error is Problems.
func (c *Checker) Check(env *Env, source *Source, mode Mode) ([]*Unit, error) {
	parts, problems := c.parts(source)
	if problems != nil {
		return nil, problems
	}
	var units []*Unit
	for i, p := range parts {
		unit, problems := c.checkPart(env, newPlan(p, mode, i == len(parts)-1))
		if problems != nil {
			return nil, problems
		}
		units, env = append(units, unit), unit.Env
	}
	return units, nil
}

// Syntax reports whether code can be parsed.
func Syntax(code string) bool {
	_, problems := New(stdlib.New(nil)).parts(&Source{Text: code})
	return problems == nil
}

// A plan is what successive drafts of a part have learnt.
type plan struct {
	part part
	mode Mode
	last bool
	// changed names have a new meaning, so what uses them is checked again.
	changed map[string]bool
	// pinned variables keep a type that has been replaced by one of another shape.
	pinned map[string]bool
	// dropped declarations no longer compile.
	dropped map[*declaration]*Problem
}

func newPlan(p part, mode Mode, last bool) *plan {
	return &plan{p, mode, last, map[string]bool{}, map[string]bool{}, map[*declaration]*Problem{}}
}

func (c *Checker) checkPart(env *Env, p *plan) (*Unit, Problems) {
	for {
		d := c.newDraft(env, p)
		if problems := d.assemble(); problems != nil {
			return nil, problems
		}
		d.typeCheck()
		if d.pinVariables() {
			continue
		}
		d.refuseMisuse()
		own, dropped := d.sortErrors()
		switch {
		case own != nil:
			return nil, own
		case !dropped && !d.noteChanges():
			return d.unit(env)
		}
	}
}

// pinVariables finds the respelled variables whose type turned out to have changed.
func (d *draft) pinVariables() (found bool) {
	for _, decl := range d.respelled {
		id := declaringIdents(decl)[0]
		if Shape(d.info.Defs[id].Type()) != Shape(d.env.Lookup(id.Name).Type()) {
			d.pinned[id.Name], found = true, true
		}
	}
	return found
}

// noteChanges finds the functions and variables that earlier code uses, and
// that now have another type. One of the same type just takes the old one's place.
func (d *draft) noteChanges() (found bool) {
	note := func(name string, now types.Object) {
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

// Retract returns a unit that takes back those of u's variables whose
// definitions did not run, or nil if all did. The names get their earlier meanings.
func (c *Checker) Retract(u *Unit, ran func(*types.Var) bool) *Unit {
	latest := map[string]*types.Var{}
	unsettled := map[string]bool{}
	for _, v := range u.Variables {
		name := Plain(v.Name())
		if unsettled[name] = !ran(v); !unsettled[name] {
			latest[name] = v
		}
	}
	env, p := u.Env.clone(), newPlan(part{}, Silent, true)
	for name, isUnsettled := range unsettled {
		if !isUnsettled {
			continue
		}
		p.changed[name] = true
		before, existed := u.before.entries[name]
		switch {
		case latest[name] != nil:
			env.entries[name] = entry{object: lasting(latest[name])}
		case existed:
			env.entries[name] = before
		default:
			delete(env.entries, name)
		}
		if v, ok := env.Lookup(name).(*types.Var); ok {
			visitUserTypes(v.Type(), func(t *types.TypeName) { p.changed[t.Name()] = true })
		}
	}
	if len(p.changed) == 0 {
		return nil
	}
	unit, _ := c.checkPart(env, p) // an empty part has no errors of its own
	return unit
}
