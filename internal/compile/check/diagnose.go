package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
)

// tolerates reports whether an error only guards a finished program, and would be in the way of an experiment.
func tolerates(d *draft, e typeError) bool {
	switch e.kind {
	case continuation:
		return true
	case unusedName:
		return !d.plan.part.Program || d.owner(e.start) != nil
	case initializationCycle:
		return (!d.plan.part.Program || d.owner(e.start) != nil) && !slices.ContainsFunc(d.declarations, func(p parsed) bool {
			group, ok := p.tree.(*ast.GenDecl)
			return ok && group.Tok == token.CONST && group.Pos() <= e.start && e.start < group.End()
		})
	case unusedValue:
		// A top-level expression is there to be shown; but to drop what append returns is a slip.
		i := slices.IndexFunc(d.body, func(s ast.Stmt) bool { return isA[*ast.ExprStmt](s) && s.End() == e.end })
		if i < 0 {
			return false
		}
		c, ok := d.body[i].(*ast.ExprStmt).X.(*ast.CallExpr)
		return i == len(d.body)-1 || !ok || types.ExprString(c.Fun) != "append"
	}
	return false
}

const maxProblems = 5

// diagnose adds the errors that go/types cannot know of, and returns the first few in the cell's own text.
func diagnose(t *typing) (own Problems) {
	refuseMisuse(t)
	refuseAnswerInFunctions(t)
	refuseUnusedImports(t)
	errs := slices.DeleteFunc(slices.Clone(t.errors), func(e typeError) bool { return t.owner(e.start) != nil })
	slices.SortStableFunc(errs, func(a, b typeError) int { return cmp.Compare(t.Position(a.start).Offset, t.Position(b.start).Offset) })
	errs = slices.CompactFunc(errs, func(a, b typeError) bool { return t.Position(a.start) == t.Position(b.start) })
	for _, e := range errs[:min(len(errs), maxProblems)] {
		own = append(own, explain(t, e))
	}
	return own
}

func explain(t *typing, e typeError) Problem {
	e.message = t.inUsersWords(e.message)
	p := Problem{Position: t.Position(e.start), Message: e.message}
	p.Hint = cmp.Or(hintHabit(p), hinter{t}.hint(e))
	return p
}

// refuseMisuse finds what go/types allows a number type, and an exact type lacks.
func refuseMisuse(t *typing) {
	operate := func(at ast.Node, operand ast.Expr, op token.Token) {
		if row := exact.Of(t.recorded(operand)); row != nil && row.Binary[op] == nil {
			t.fail(at, "invalid operation: operator %s not defined on %s", op, row.Name)
		}
	}
	for n := range ast.Preorder(t.file) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			operate(n, n.X, n.Op)
		case *ast.AssignStmt:
			if token.ADD_ASSIGN <= n.Tok && n.Tok <= token.AND_NOT_ASSIGN {
				operate(n, n.Lhs[0], n.Tok-token.ADD_ASSIGN+token.ADD)
			}
		case *ast.TypeSpec:
			if row := exact.Of(t.recorded(n.Name)); row != nil && !n.Assign.IsValid() {
				t.fail(n.Name, "a type cannot be defined as %s; make it an alias (type %s = %[1]s), or a struct that holds %[3]s",
					row.Name, n.Name.Name, withArticle(row.Name))
			}
		case *ast.CallExpr:
			refuseCall(t, n)
		case *ast.FuncDecl:
			if n.Body == nil && n.Type.TypeParams == nil && t.errors == nil {
				t.fail(n.Name, "missing function body")
			}
		}
	}
}

func refuseCall(t *typing, c *ast.CallExpr) {
	if len(c.Args) == 0 || !isExact(t.recorded(c.Args[0])) {
		return
	}
	row, callee := exact.Of(t.recorded(c.Args[0])), Callee(t.info, c)
	switch {
	case t.info.Types[c.Fun].IsType() && is(t.recorded(c.Fun), types.IsString):
		t.fail(c, "cannot convert %s to a string; for its digits use the method String", withArticle(row.Name))
	case isA[*types.Builtin](callee) && (callee.Name() == "complex" || !row.Ordered && (callee.Name() == "min" || callee.Name() == "max")):
		t.fail(c, "invalid argument: %s is not defined on %s", callee.Name(), row.Name)
	}
}

func withArticle(name string) string {
	if strings.Contains("AEIOU", name[:1]) {
		return "an " + name
	}
	return "a " + name
}

func refuseAnswerInFunctions(t *typing) {
	if !t.env.entry(answerName).automatic || t.defines(answerName) {
		return
	}
	for _, p := range t.declarations {
		references(p.tree, func(id *ast.Ident, _ ast.Expr) {
			if obj := t.info.Uses[id]; id.Name == answerName && obj != nil && IsTopLevel(obj) {
				t.fail(id, "undefined: ans (a function cannot use the last value shown, which keeps changing)")
			}
		})
	}
}

func refuseUnusedImports(t *typing) {
	if !t.plan.part.Program || len(t.errors) > 0 || len(t.declarations) == 0 {
		return
	}
	used := map[string]bool{}
	for _, obj := range t.info.Uses {
		used[obj.Name()] = used[obj.Name()] || isA[*types.PkgName](obj)
	}
	for name, spec := range t.imports {
		if !used[name] {
			t.fail(spec, "%s imported and not used", spec.Path.Value)
		}
	}
}
