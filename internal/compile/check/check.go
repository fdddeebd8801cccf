// Package check turns the text of a cell into type-checked syntax trees.
//
// A cell is Go with three liberties: it mixes declarations and statements, it
// may declare a name again, and it has exact numbers such as Int. This package
// rewrites the first and last away and keeps the books for the second, so that
// go/types decides all the rest. Each part of a cell goes through these passes:
//
//	assemble   parse it, with the earlier declarations that it affects  draft.go
//	hoist      move its variables to package level                      hoist.go
//	typeCheck  run go/types, and again after each rewrite:              typing.go
//	  widen        convert numbers, and choose among overloads          widen.go, overload.go, constants.go
//	  exactShifts  keep 1<<n from wrapping on its way to a built-in     shifts.go
//	revise     start again, if the types show that more is affected     plan.go
//	diagnose   refuse the part, with hints                              diagnose.go, hint.go, wording.go
//	record     make the Unit, its Env and its warnings                  unit.go, closures.go, warnings.go
package check

import (
	"cmp"
	"context"
	"go/token"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/stdlib"
)

// A Checker checks the cells of one session.
type Checker struct {
	library *stdlib.Library
	parser  *syntax.Parser
	order   int // counts declarations
	// pkg is the package of every cell, so that each can use the unexported
	// fields of the others. It gets a new scope for each check.
	pkg *types.Package
	// busy is full while go/types works on pkg, which may be for a cell that was interrupted.
	busy chan struct{}
}

// New returns a Checker for code that uses the given library.
func New(library *stdlib.Library) *Checker {
	return &Checker{
		library: library, parser: &syntax.Parser{Files: library.FileSet()},
		pkg: types.NewPackage("main", "main"), busy: make(chan struct{}, 1),
	}
}

// Position returns the place in the user's text that pos stands for. It is safe
// to call from any goroutine.
func (c *Checker) Position(pos token.Pos) syntax.Position { return c.parser.Position(pos) }

// These are package syntax's.
type (
	Source   = syntax.Source
	Position = syntax.Position
	Problem  = syntax.Problem
	Problems = syntax.Problems
)

// A Mode says what becomes of top-level expressions.
type Mode int

const (
	// Cell shows the last, and names it ans.
	Cell Mode = iota
	// Silent shows the last, and leaves ans alone.
	Silent
	// Script shows each, and names it ans.
	Script
)

// Check returns the units of a cell, to be run in order. The error is
// syntax.Problems, or that of ctx.
func (c *Checker) Check(ctx context.Context, env *Env, source *Source, mode Mode) ([]*Unit, error) {
	parts, problems := c.parser.Parts(source)
	if problems != nil {
		problems[0].Hint = cmp.Or(problems[0].Hint, hintHabit(problems[0]))
		return nil, problems
	}
	var units []*Unit
	for i := 0; i < len(parts); i++ {
		p := newPlan(parts[i], mode, i == len(parts)-1)
		unit, err := c.checkPart(ctx, env, p)
		if err != nil {
			return nil, err
		}
		units, env, parts = append(units, unit), unit.Env, slices.Insert(parts, i+1, p.postponed...)
	}
	return units, nil
}

func (c *Checker) checkPart(ctx context.Context, env *Env, p *plan) (*Unit, error) {
	for {
		if err := c.waitUntilIdle(ctx); err != nil {
			return nil, err
		}
		d, problems := c.assemble(env, p)
		if problems != nil {
			return nil, problems
		}
		t, err := d.typeCheck(ctx)
		if err != nil {
			return nil, err
		}
		if p.noteAnswers(t) || p.keepOldTypes(t) || p.postponeRetyping(t) {
			continue
		}
		own := diagnose(t)
		switch {
		case own == nil && p.dropBroken(t) || p.noteChanges(t): // a change may bring back a function that the cell calls
		case own != nil:
			return nil, own
		default:
			return record(t, env)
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
	env, p := *u.Env, newPlan(syntax.Part{}, Silent, true)
	for name, isUnsettled := range unsettled {
		if !isUnsettled {
			continue
		}
		p.changed[name] = true
		restored := u.before.entry(name)
		if latest[name] != nil {
			restored = entry{object: withPlainName(latest[name]), automatic: env.entry(name).automatic}
		}
		env.set(name, restored)
		if v, ok := restored.object.(*types.Var); ok {
			visitUserTypes(v.Type(), func(t *types.TypeName) { p.changed[t.Name()] = true })
		}
	}
	if len(p.changed) == 0 {
		return nil
	}
	unit, _ := c.checkPart(context.Background(), &env, p) // an empty part has no errors of its own
	return unit
}
