// Package check turns the text of a cell into type-checked syntax trees.
//
// A cell is Go with three liberties: it mixes declarations and statements, it
// may declare a name again, and it has the type Int. This package rewrites the
// first and last away and keeps the books for the second, so that go/types
// decides all the rest.
package check

import (
	"cmp"
	"context"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/stdlib"
)

// A Checker checks the cells of one session.
type Checker struct {
	library *stdlib.Library
	parser  syntax.Parser
	order   int // counts declarations
	// pkg is the package of every cell, so that each can use the unexported
	// fields of the others. It gets a new scope for each check.
	pkg *types.Package
}

// New returns a Checker for code that uses the given library.
func New(library *stdlib.Library) *Checker {
	return &Checker{library: library, parser: syntax.Parser{Files: library.FileSet()}, pkg: types.NewPackage("main", "main")}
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

// Check returns the units of a cell, to be run in order. The error is
// Problems, or that of ctx.
func (c *Checker) Check(ctx context.Context, env *Env, source *Source, mode Mode) ([]*Unit, error) {
	parts, problems := syntax.Parts(source)
	if problems != nil {
		problems[0].Hint = cmp.Or(problems[0].Hint, hintHabit(problems[0]))
		return nil, problems
	}
	var units []*Unit
	for len(parts) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p := newPlan(parts[0], mode, len(parts) == 1)
		unit, problems := c.checkPart(env, p)
		if problems != nil {
			return nil, problems
		}
		units, env, parts = append(units, unit), unit.Env, append(p.postponed, parts[1:]...)
	}
	return units, nil
}

// A plan is what successive drafts of a part have learnt.
type plan struct {
	part syntax.Part
	mode Mode
	last bool
	// changed names have a new meaning, so what uses them is checked again.
	changed map[string]bool
	// pinned variables keep a type that has been replaced by one of another shape.
	pinned map[string]bool
	// dropped declarations no longer compile.
	dropped map[*declaration]*Problem
	// postponed is what has been cut from the end of the part, to be checked after it.
	postponed []syntax.Part
}

func newPlan(p syntax.Part, mode Mode, last bool) *plan {
	return &plan{p, mode, last, map[string]bool{}, map[string]bool{}, map[*declaration]*Problem{}, nil}
}

func (c *Checker) checkPart(env *Env, p *plan) (*Unit, Problems) {
	for {
		d := c.newDraft(env, p)
		if problems := d.assemble(); problems != nil {
			return nil, problems
		}
		d.typeCheck()
		if d.pinVariables() || d.postponeRetyping() {
			continue
		}
		d.refuseMisuse()
		own, dropped := d.sortErrors()
		switch {
		case dropped || d.noteChanges(): // a change may bring back a function that the cell calls
		case own != nil:
			return nil, own
		default:
			return d.unit(env)
		}
	}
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
	env, p := u.Env.clone(), newPlan(syntax.Part{}, Silent, true)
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
