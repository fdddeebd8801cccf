package check

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A plan is what successive drafts of a part have learnt. What a cell does to
// earlier declarations shows only once it has been checked, so each method here
// looks at a checked draft, amends the plan, and reports whether it did.
type plan struct {
	part syntax.Part
	mode Mode
	last bool
	// files is set if the part is a package, made of these.
	files []*Source
	// changed names have a new meaning, so what uses them is checked again.
	changed map[string]bool
	// oldTyped variables keep a type that has been replaced by one of another shape.
	oldTyped map[string]bool
	// dropped declarations no longer compile.
	dropped map[*declaration]*Problem
	// answers has the number of values of each statement that must define ans, by its offset.
	answers map[int]int
	// postponed is what has been cut from the end of the part, to be checked after it.
	postponed []syntax.Part
}

func newPlan(p syntax.Part, mode Mode, last bool) *plan {
	return &plan{p, mode, last, nil, map[string]bool{}, map[string]bool{}, map[*declaration]*Problem{}, map[int]int{}, nil}
}

// noteAnswers finds the expressions of a script whose values a later statement may read as ans.
func (p *plan) noteAnswers(t *typing) (found bool) {
	if p.mode != Script || t.env.entry(answerName).exists() && !t.env.entry(answerName).automatic {
		return false
	}
	for _, s := range t.body {
		s, ok := s.(*ast.ExprStmt)
		if !ok || s.Pos() >= t.lastAnswerUse {
			continue
		}
		e, results := t.operand(s), 1
		if tuple, ok := t.recorded(e).(*types.Tuple); ok {
			results = tuple.Len()
		}
		if Routine(t.info, e) {
			results = 0
		}
		offset := t.Position(s.Pos()).Offset
		if before, seen := p.answers[offset]; !seen || before != results && t.recorded(e) != unknown {
			p.answers[offset], found = results, found || before != results
		}
	}
	return found
}

// keepOldTypes finds the carried variables whose type turned out to have changed.
func (p *plan) keepOldTypes(t *typing) (found bool) {
	for _, decl := range t.carried {
		id := syntax.DeclaringIdents(decl)[0]
		if Shape(t.info.Defs[id].Type()) != Shape(t.env.Lookup(id.Name).Type()) {
			p.oldTyped[id.Name], found = true, true
		}
	}
	return found
}

// postponeRetyping cuts the part where it gives another type to a variable that
// functions already use. Until that statement they must see the old variable.
func (p *plan) postponeRetyping(t *typing) bool {
	previous := map[string]types.Object{}
	for _, id := range t.defined {
		name, now := Plain(id.Name), t.info.Defs[id]
		before, ok := cmp.Or(previous[name], t.env.Lookup(name)).(*types.Var)
		previous[name] = now
		if !ok || now == nil || !t.definedBy[id].IsValid() || now.Type() == unknown || Shape(before.Type()) == Shape(now.Type()) {
			continue
		}
		start := t.Position(t.definedBy[id]).Offset
		usesIt := func(decl parsed) bool {
			return !decl.earlier && decl.chunk.Start < start && isA[*types.Var](t.uses(decl.tree)[name])
		}
		if t.env.isUsed(name) || slices.ContainsFunc(t.declarations, usesIt) {
			head, tail := p.part.Cut(start)
			postponed := append([]syntax.Part{tail}, p.postponed...)
			*p = *newPlan(head, p.mode, false)
			p.postponed = postponed
			return true
		}
	}
	return false
}

// dropBroken sets aside the earlier declarations that have errors.
func (p *plan) dropBroken(t *typing) bool {
	for _, e := range t.errors {
		if earlier := t.owner(e.start); p.dropped[earlier] == nil {
			p.dropped[earlier] = new(explain(t, e))
		}
	}
	return len(t.errors) > 0
}

// noteChanges finds the functions and variables that earlier code uses, and
// that now have another type. One of the same type just takes the old one's place.
func (p *plan) noteChanges(t *typing) (found bool) {
	note := func(name string, now types.Object) {
		if now == nil || p.changed[name] || !t.env.isUsed(name) { // now is nil if its declaration has an error
			return
		}
		before := t.env.entry(name)
		wasFunc, _ := before.object.(*types.Func)
		isVar := isA[*types.Var](now)
		same := (isA[*types.Var](before.object) && isVar || wasFunc != nil && wasFunc.Signature().TypeParams() == nil && !isVar) &&
			Shape(before.object.Type()) == Shape(now.Type())
		// A variable called max or primes is not meant for the functions that use the built-in.
		shadows := isVar && (!before.exists() && t.isPredeclared(name) || isA[*types.PkgName](before.object))
		if !same && !shadows {
			p.changed[name], found = true, true
		}
	}
	for _, id := range t.defined {
		note(Plain(id.Name), t.info.Defs[id])
	}
	for _, decl := range t.declarations {
		if fn, ok := decl.tree.(*ast.FuncDecl); ok && len(decl.names) == 1 && !decl.earlier {
			note(decl.names[0], t.info.Defs[fn.Name])
		}
	}
	return found
}
