package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A declared function is checked again when a constant that it uses changes. A func
// literal cannot be, so the user is told which variables may still hold an earlier one.
// And a game remembers what its rule gave, so it is told when that may have changed.

// closureFacts is what a statement or a function does with func values, by top-level names.
type closureFacts struct {
	// captured is what its func literals use, apart from those that a library function has done with.
	captured map[string]types.Object
	// changed holds the variables that it assigns to, or to a part of, or hands over together with a func.
	changed map[string]bool
	calls   map[string]bool // a method is "T.m"
}

func closureFactsOf(t *typing, root ast.Node) closureFacts {
	facts := closureFacts{map[string]types.Object{}, map[string]bool{}, map[string]bool{}}
	change := func(targets ...ast.Expr) {
		for _, e := range targets {
			if v := t.info.Uses[rootOf(e)]; isA[*types.Var](v) && IsUsers(v) && IsTopLevel(v) {
				facts.changed[Plain(v.Name())] = true
			}
		}
	}
	isFuncValue := func(e ast.Expr) bool { return isFunc(t.recorded(e)) }
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			if mayBeKept(t, stack) {
				maps.Copy(facts.captured, t.uses(n))
			}
		case *ast.AssignStmt:
			change(n.Lhs...)
		case *ast.IncDecStmt:
			change(n.X)
		case *ast.SendStmt:
			change(n.Chan)
		case *ast.CallExpr:
			callee, ok := Callee(t.info, n).(*types.Func)
			if ok && IsUsers(callee) && !slices.ContainsFunc(stack, func(n ast.Node) bool { return isA[*ast.FuncLit](n) }) {
				facts.calls[nameInEnv(callee)] = true
			}
			if ok && !isBuiltIn(callee) && slices.ContainsFunc(n.Args, isFuncValue) {
				change(append(slices.DeleteFunc(slices.Clone(n.Args), isFuncValue), n.Fun)...)
			}
		}
		return true
	})
	maps.DeleteFunc(facts.captured, func(name string, obj types.Object) bool { return !IsUsers(obj) || t.env.entry(name).automatic })
	return facts
}

// rootOf returns the v in an expression such as &v.f[i].
func rootOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.IndexExpr:
		return rootOf(e.X)
	case *ast.StarExpr:
		return rootOf(e.X)
	case *ast.UnaryExpr:
		return rootOf(e.X)
	}
	return nil
}

func nameInEnv(fn *types.Func) string {
	name := fn.Name()
	if receiver := fn.Origin().Signature().Recv(); receiver != nil {
		visitUserTypes(receiver.Type(), func(t *types.TypeName) { name = t.Name() + "." + fn.Name() })
	}
	return name
}

// mayBeKept is false for a func literal as in seq or sort.Slice, whose results have no room for it.
func mayBeKept(t *typing, stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		c, ok := n.(*ast.CallExpr)
		if _, isOurs := t.inserted[c]; isOurs {
			continue
		} else if !ok {
			break
		}
		callee, ok := Callee(t.info, c).(*types.Func)
		return !ok || IsUsers(callee) || !isBuiltIn(callee) && callee.Signature().Recv() != nil || mayHoldFunc(t.recorded(c))
	}
	return true
}

func mayHoldFunc(t types.Type) bool {
	return Holds(t, func(t types.Type) bool {
		return isFunc(t) || isA[*types.Chan](t) || isA[*types.Interface](t) && t != types.Universe.Lookup("error").Type().Underlying()
	})
}

// binding is what a closure fixes of obj when it is made. A new value of a
// variable, or a new body of a plain function, is no part of that.
func (e *Env) binding(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return obj.Imported().Path()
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

// recordClosures notes what the func literals that a statement may leave in variables have captured.
func (r recorder) recordClosures(s ast.Stmt, facts closureFacts) {
	captured, holders := map[string]string{}, maps.Clone(facts.changed)
	for name, obj := range facts.captured {
		captured[name], r.env.inLiterals = r.env.binding(obj), r.env.inLiterals.with(name, true)
	}
	seen := maps.Clone(facts.calls)
	for queue := slices.Collect(maps.Keys(seen)); len(queue) > 0 && r.env.inLiterals != nil; queue = queue[1:] {
		callee := cmp.Or(r.env.entry(queue[0]).declaration, new(declaration)).closures
		maps.Copy(holders, callee.changed)
		for name := range callee.captured {
			captured[name] = r.env.binding(r.env.Lookup(name))
		}
		for name := range callee.calls {
			if !seen[name] {
				seen[name], queue = true, append(queue, name)
			}
		}
	}
	replaced, values := replacedBy(s)
	for _, value := range values {
		for name := range r.uses(value) {
			maps.Copy(captured, r.env.entry(name).captured) // it may pass on what a variable holds
		}
	}
	maps.Copy(holders, replaced)
	for name := range holders {
		holder, now := r.env.entry(name), maps.Clone(captured)
		if !replaced[name] {
			maps.Copy(now, holder.captured)
		}
		if isA[*types.Var](holder.object) && !maps.Equal(now, holder.captured) && (len(now) == 0 || mayHoldFunc(holder.object.Type())) {
			holder.captured = now
			r.env.set(name, holder)
		}
	}
}

// replacedBy returns the variables to which a top-level statement gives whole new values, and what it reads.
func replacedBy(s ast.Stmt) (names map[string]bool, reads []ast.Node) {
	names = map[string]bool{}
	var targets []*ast.Ident
	switch s := s.(type) {
	case *ast.DeclStmt:
		targets = syntax.DeclaringIdents(s.Decl)
		for _, value := range s.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values {
			reads = append(reads, value)
		}
	case *ast.AssignStmt:
		for _, e := range s.Lhs {
			if id, ok := e.(*ast.Ident); ok {
				targets = append(targets, id)
			}
		}
		for _, value := range s.Rhs {
			reads = append(reads, value)
		}
	default:
		reads = []ast.Node{s}
	}
	for _, id := range targets {
		names[Plain(id.Name)] = true
	}
	return names, reads
}

// warnOfStaleClosures names, once, each variable whose func literals keep something that the cell has replaced.
func (r recorder) warnOfStaleClosures() {
	replaced := maps.Clone(r.declared)
	maps.Copy(replaced, r.reloaded)
	for _, id := range r.defined {
		replaced[Plain(id.Name)] = true
	}
	for _, used := range slices.Sorted(maps.Keys(replaced)) {
		for _, name := range slices.Sorted(r.env.holders.of(used)) {
			holder := r.env.entry(name)
			if binding, ok := holder.captured[used]; !ok || binding == r.env.binding(r.env.Lookup(used)) {
				continue
			}
			hint := "make %s again, or give it a declared func, which follows such changes"
			if isFunc(holder.object.Type()) {
				hint = "define %s again, or declare it as func %[1]s, which follows such changes"
			}
			r.warnings = append(r.warnings, Problem{Message: fmt.Sprintf("the func literal in %s keeps the earlier %s", name, used), Hint: fmt.Sprintf(hint, name)})
			holder.captured = maps.Clone(holder.captured)
			delete(holder.captured, used)
			r.env.set(name, holder)
		}
	}
}

// followStatements fills the unit's Revises, and records its closures.
func (r recorder) followStatements() {
	defined := map[string]bool{}
	for _, s := range r.unit.Body {
		facts := closureFactsOf(r.typing, s)
		r.recordClosures(s, facts)
		for _, name := range variableNames(s) {
			if name = Plain(name); defined[name] || r.unit.before.Lookup(name) != nil {
				facts.changed[name] = true
			}
			defined[name] = true
		}
		for name := range facts.changed {
			if r.env.isUsed(name) || r.env.inLiterals.get(name) {
				r.unit.Revises[s] = true
			}
		}
	}
	if len(r.reloaded) > 0 || slices.ContainsFunc(r.declarations, r.revises) {
		first := new(ast.EmptyStmt)
		r.unit.Body, r.unit.Revises[first] = slices.Insert(r.unit.Body, 0, ast.Stmt(first)), true
	}
}

// revises reports whether a declaration gives a new meaning to a name that earlier code may use.
func (r recorder) revises(p parsed) bool {
	return slices.ContainsFunc(p.names, func(name string) bool {
		before, _ := r.unit.before.Source(name)
		now, _ := r.env.Source(name)
		return before != now && (r.unit.before.entry(name).exists() || r.unit.before.isUsed(name))
	})
}
