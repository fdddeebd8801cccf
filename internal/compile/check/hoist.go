package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// hoisted is a part's top-level statements, after hoist.
type hoisted struct {
	variables []ast.Decl
	// body runs; checked is the same without its definitions, as go/types sees it.
	body, checked []ast.Stmt
	// operands has, for a statement of body, the place where go/types sees its expression instead.
	operands map[*ast.ExprStmt]*ast.Expr
	// answers has the variable that takes the value of such a statement, if any.
	answers map[*ast.ExprStmt]*ast.Ident
	// lastAnswerUse is where the last statement that mentions ans starts.
	lastAnswerUse token.Pos

	defined []*ast.Ident
	// definedBy has the statement of each defined variable, unless that is the first statement.
	definedBy map[*ast.Ident]token.Pos
}

func (h *hoisted) defines(name string) bool {
	return slices.ContainsFunc(h.defined, func(id *ast.Ident) bool { return Plain(id.Name) == name })
}

type hoister struct {
	*namespace
	hoisted
	current   map[string]string // each variable's present name
	answer    string            // that of the automatic ans
	mentioned map[string]bool
	statement token.Pos
}

// hoist makes each top-level definition a package-level declaration, so that
// functions can see it. It still runs where it stood. Where one name means several
// things, the new variable gets a name that no user can type.
//
//	x := x + 1    var x·1 = x + 1
//	x * 2         func _() { _ = x·1 * 2 }
//
// A program's variables are taken as they stand.
func hoist(d *draft, list []ast.Stmt) hoisted {
	h := &hoister{namespace: d.namespace, current: map[string]string{}, mentioned: map[string]bool{}, hoisted: hoisted{
		operands: map[*ast.ExprStmt]*ast.Expr{}, answers: map[*ast.ExprStmt]*ast.Ident{}, definedBy: map[*ast.Ident]token.Pos{},
	}}
	for i, s := range list {
		if i > 0 {
			h.statement = s.Pos()
		}
		switch s := s.(type) {
		case *ast.DeclStmt:
			if group, _ := s.Decl.(*ast.GenDecl); d.plan.part.Program {
				h.declareGlobals(s.Decl)
				continue
			} else if group != nil && group.Tok == token.VAR {
				for _, spec := range group.Specs {
					h.define(spec.(*ast.ValueSpec))
				}
				continue
			}
		case *ast.AssignStmt:
			if s.Tok == token.DEFINE && h.defineShort(s) {
				continue
			}
		case *ast.ExprStmt:
			if results := d.plan.answers[d.Position(s.Pos()).Offset]; results > 0 && h.current[answerName] == "" {
				h.defineAnswer(s, results)
				continue
			}
		case *ast.EmptyStmt:
			continue
		}
		h.rename(s)
		h.add(s)
	}
	h.answer, h.statement = "", token.NoPos
	for _, decl := range d.declarations {
		for _, name := range decl.names { // declarations keep the func, type or const of that name
			delete(h.current, name)
		}
	}
	for _, decl := range d.declarations {
		h.rename(decl.tree)
	}
	return h.hoisted
}

func (h *hoister) rename(n ast.Node) {
	references(n, func(id *ast.Ident, _ ast.Expr) {
		h.mentioned[id.Name] = true
		if name, ok := h.current[id.Name]; ok {
			id.Name = name
		} else if id.Name == answerName {
			id.Name, h.lastAnswerUse = cmp.Or(h.answer, answerName), max(h.lastAnswerUse, h.statement)
		}
	})
}

func (h *hoister) add(s ast.Stmt) {
	h.body = append(h.body, s)
	if e, ok := s.(*ast.ExprStmt); ok && !isA[*ast.CallExpr](ast.Unparen(e.X)) {
		s = h.asAssignment(e)
	}
	h.checked = append(h.checked, s)
}

// asAssignment returns "_ = x" to stand in for x. Go allows few expressions as
// statements, and gives a constant there no type; in an assignment, any is checked in full.
func (h *hoisted) asAssignment(e *ast.ExprStmt) ast.Stmt {
	s := &ast.AssignStmt{Lhs: []ast.Expr{&ast.Ident{NamePos: e.Pos(), Name: "_"}}, Tok: token.ASSIGN, Rhs: []ast.Expr{e.X}}
	h.operands[e] = &s.Rhs[0]
	return s
}

// operand returns the expression of a top-level statement as it has been rewritten.
func (h *hoisted) operand(s *ast.ExprStmt) ast.Expr { return *cmp.Or(h.operands[s], &s.X) }

func (h *hoister) declareGlobals(decl ast.Decl) {
	h.variables = append(h.variables, decl)
	for _, id := range syntax.DeclaringIdents(decl) {
		if id.Name != "_" {
			h.declared[id.Name], h.defined = true, append(h.defined, id)
		}
	}
}

func varDecl(spec *ast.ValueSpec) *ast.GenDecl {
	return &ast.GenDecl{TokPos: spec.Pos(), Tok: token.VAR, Specs: []ast.Spec{spec}}
}

func (h *hoister) define(spec *ast.ValueSpec) {
	if spec.Type != nil {
		h.rename(spec.Type)
	}
	for _, value := range spec.Values {
		h.rename(value)
	}
	for _, id := range spec.Names {
		name := id.Name
		if name == "_" || strings.Contains(name, marker) {
			continue
		}
		if h.mentioned[name] || h.declared[name] || name == "main" || name == "init" {
			id.Name = h.hiddenName(name)
		} else {
			h.declared[name] = true
		}
		h.current[name], h.mentioned[name] = id.Name, true
		h.defined, h.definedBy[id] = append(h.defined, id), h.statement
	}
	group := varDecl(spec)
	h.variables, h.body = append(h.variables, group), append(h.body, &ast.DeclStmt{Decl: group})
}

// defineAnswer declares the ans that later statements of a script read.
//
//	strconv.Atoi("7")    var ans·1, _ = strconv.Atoi("7")
//	ans + 1              func _() { _ = ans·1 + 1 }
func (h *hoister) defineAnswer(s *ast.ExprStmt, results int) {
	h.rename(s)
	h.answer = h.hiddenName(answerName)
	spec := &ast.ValueSpec{Names: []*ast.Ident{{NamePos: s.Pos(), Name: h.answer}}, Values: []ast.Expr{s.X}}
	for range results - 1 {
		spec.Names = append(spec.Names, &ast.Ident{NamePos: s.Pos(), Name: "_"})
	}
	h.operands[s], h.answers[s] = &spec.Values[0], spec.Names[0]
	h.variables, h.body = append(h.variables, varDecl(spec)), append(h.body, s)
}

// defineShort hoists "a, b := ...", unless it is malformed. As in Go, if some of
// the names are new in this cell, the others are only assigned to.
//
//	a := 1.5        var a = 1.5
//	a, b := 2, 3    var ·value·1, b = ·like(&a)(2), 3; func _() { a = ·value·1 }
func (h *hoister) defineShort(s *ast.AssignStmt) bool {
	spec := &ast.ValueSpec{Values: s.Rhs}
	anyNew := false
	for _, e := range s.Lhs {
		id, ok := e.(*ast.Ident)
		if !ok || id.Name != "_" && slices.ContainsFunc(spec.Names, func(other *ast.Ident) bool { return other.Name == id.Name }) {
			return false
		}
		spec.Names = append(spec.Names, id)
		anyNew = anyNew || id.Name != "_" && h.current[id.Name] == ""
	}
	assignment := &ast.AssignStmt{TokPos: s.TokPos, Tok: token.ASSIGN}
	for i, id := range spec.Names {
		existing := h.current[id.Name]
		if !anyNew || existing == "" {
			continue
		}
		ident := func(name string) *ast.Ident { return &ast.Ident{NamePos: id.NamePos, Name: name} }
		if len(s.Rhs) == len(s.Lhs) { // an untyped value takes the variable's type
			like := call(ident(h.intrinsic(Like)), &ast.UnaryExpr{OpPos: id.Pos(), Op: token.AND, X: ident(existing)})
			spec.Values[i] = call(like, spec.Values[i])
		}
		id.Name = h.hiddenName(scratch)
		assignment.Lhs, assignment.Rhs = append(assignment.Lhs, ident(existing)), append(assignment.Rhs, ident(id.Name))
	}
	h.define(spec)
	if assignment.Lhs != nil {
		h.add(assignment)
	}
	return true
}

// scratch starts the names of variables that only carry a value to an assignment.
const scratch = marker + "value"

// IsScratch reports whether v is one of ours, which no later cell can name.
func IsScratch(v *types.Var) bool { return v.Name() == "_" || strings.HasPrefix(v.Name(), scratch) }
