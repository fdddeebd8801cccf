package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A cell's variables must be visible to its functions, so each top-level
// definition becomes a package-level declaration, and runs where it stood.
// Where one name means several things in a cell, as in "x := x + 1", the new
// variable is renamed "x·1" from its definition on.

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

type hoister struct {
	*draft
	current   map[string]string // each variable's present name
	mentioned map[string]bool
	statement token.Pos
}

// hoist turns the top-level statements into declarations and a body.
func (d *draft) hoist(list []ast.Stmt) {
	h := hoister{d, map[string]string{}, map[string]bool{}, token.NoPos}
	for _, s := range list {
		h.statement, d.firstStatement = s.Pos(), cmp.Or(d.firstStatement, s.Pos())
		switch s := s.(type) {
		case *ast.DeclStmt:
			group, _ := s.Decl.(*ast.GenDecl)
			if group != nil && group.Tok == token.VAR {
				for _, spec := range group.Specs {
					h.define(spec.(*ast.ValueSpec))
				}
				continue
			}
		case *ast.AssignStmt:
			if s.Tok == token.DEFINE && h.defineShort(s) {
				continue
			}
		case *ast.EmptyStmt:
			continue
		}
		h.rename(s)
		h.add(s)
	}
	for _, decl := range d.declarations {
		for _, name := range decl.names { // declarations keep the func, type or const of that name
			delete(h.current, name)
		}
	}
	for _, decl := range d.declarations {
		h.rename(decl.tree)
	}
}

func (h hoister) rename(n ast.Node) {
	references(n, func(id *ast.Ident, _ ast.Expr) {
		h.mentioned[id.Name] = true
		if name, ok := h.current[id.Name]; ok {
			id.Name = name
		}
	})
}

func (h hoister) add(s ast.Stmt) {
	h.body = append(h.body, s)
	if e, ok := s.(*ast.ExprStmt); ok {
		if _, isCall := ast.Unparen(e.X).(*ast.CallExpr); !isCall {
			s = h.asAssignment(e)
		}
	}
	h.checked = append(h.checked, s)
}

// asAssignment returns "_ = x" to stand in for x. Go allows few expressions as
// statements, and gives a constant there no type; in an assignment, any is checked in full.
func (d *draft) asAssignment(e *ast.ExprStmt) ast.Stmt {
	d.standIns[e] = &ast.AssignStmt{Lhs: []ast.Expr{&ast.Ident{NamePos: e.Pos(), Name: "_"}}, Tok: token.ASSIGN, Rhs: []ast.Expr{e.X}}
	return d.standIns[e]
}

// assignConstantCalls does the same for the calls that turned out to be constants, such as max(1, 2).
func (d *draft) assignConstantCalls() (found bool) {
	for i, s := range d.checked {
		if e, ok := s.(*ast.ExprStmt); ok && d.info.Types[e.X].Value != nil {
			d.checked[i], found = d.asAssignment(e), true
		}
	}
	return found
}

func (h hoister) define(spec *ast.ValueSpec) {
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
	group := &ast.GenDecl{TokPos: spec.Pos(), Tok: token.VAR, Specs: []ast.Spec{spec}}
	h.variables = append(h.variables, group)
	h.body = append(h.body, &ast.DeclStmt{Decl: group})
}

// defineShort hoists "a, b := ...", unless it is malformed. As in Go, if some of
// the names are new in this cell, the others are only assigned to.
func (h hoister) defineShort(s *ast.AssignStmt) bool {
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
			like := call(h.intrinsic(id.Pos(), Like), &ast.UnaryExpr{OpPos: id.Pos(), Op: token.AND, X: ident(existing)})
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

func (d *draft) hiddenName(name string) string {
	d.hiddenNames++
	return fmt.Sprint(name, marker, d.hiddenNames)
}

// call makes fn(arg), which covers the same text as arg.
func call(fn, arg ast.Expr) *ast.CallExpr {
	return &ast.CallExpr{Fun: fn, Lparen: arg.Pos(), Args: []ast.Expr{arg}, Rparen: arg.End() - 1}
}

// scratch starts the names of variables that only carry a value to an assignment.
const scratch = marker + "value"

// IsScratch reports whether v is one of ours, which no later cell can name.
func IsScratch(v *types.Var) bool { return v.Name() == "_" || strings.HasPrefix(v.Name(), scratch) }
