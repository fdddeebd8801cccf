package script

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// version stands in the labels of a function's text for the number of its definition.
const version = "\x00"

func (e *emitter) label(id *ast.Ident) string { return id.Name + marker + version }

func (e *emitter) statements(list []ast.Stmt) string {
	var text strings.Builder
	for _, s := range list {
		text.WriteString(e.at(s.Pos()) + e.statement(s) + e.silence(s) + "\n")
	}
	return text.String()
}

// block writes b, after statements that use the variables which header defines.
func (e *emitter) block(b *ast.BlockStmt, header ...ast.Stmt) string {
	return "{" + e.silence(header...) + "\n" + e.statements(b.List) + e.at(b.Rbrace) + "}"
}

func (e *emitter) statement(s ast.Stmt) string {
	switch s := s.(type) {
	case *ast.ExprStmt:
		return e.expr(s.X)
	case *ast.DeclStmt:
		return e.localDeclaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		return e.assignment(s)
	case *ast.IncDecStmt:
		if !e.mayBeInt(s.X) {
			return e.expr(s.X) + e.at(storePos(s.X, s.TokPos)) + s.Tok.String()
		}
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		return e.update(s.X, op, s.TokPos, e.constant(constant.MakeInt64(1), e.info.TypeOf(s.X)))
	case *ast.SendStmt:
		return e.expr(s.Chan) + " " + e.at(s.Arrow) + "<- " + e.expr(s.Value)
	case *ast.GoStmt:
		return "go " + e.expr(s.Call)
	case *ast.DeferStmt:
		return "defer " + e.expr(s.Call)
	case *ast.ReturnStmt:
		return "return " + e.exprs(s.Results)
	case *ast.BranchStmt:
		if s.Label == nil {
			return s.Tok.String()
		}
		return s.Tok.String() + " " + e.label(s.Label)
	case *ast.LabeledStmt:
		if !e.read[e.localAt(s.Label.Name, s.Label.Pos())] {
			return e.statement(s.Stmt)
		}
		return e.label(s.Label) + ": " + e.statement(s.Stmt) + ";"
	case *ast.BlockStmt:
		return e.block(s)
	case *ast.IfStmt:
		text := "if " + e.statement(s.Init) + "; " + e.expr(s.Cond) + " " + e.block(s.Body, s.Init)
		if s.Else != nil {
			text += " else " + e.statement(s.Else)
		}
		return text
	case *ast.ForStmt:
		return "for " + e.statement(s.Init) + "; " + e.optional(s.Cond) + "; " + e.statement(s.Post) + " " + e.block(s.Body, s.Init)
	case *ast.RangeStmt:
		return e.rangeStatement(s)
	case *ast.SwitchStmt:
		return "switch " + e.statement(s.Init) + "; " + e.optional(s.Tag) + e.clauses(s.Body, e.silence(s.Init))
	case *ast.TypeSwitchStmt:
		return e.typeSwitch(s)
	case *ast.SelectStmt:
		return "select" + e.clauses(s.Body, "")
	}
	return "" // it is empty or absent
}

func (e *emitter) optional(x ast.Expr) string {
	if x == nil {
		return ""
	}
	return e.expr(x)
}

func (e *emitter) assignment(s *ast.AssignStmt) string {
	at := e.at(storePos(s.Lhs[0], s.TokPos))
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		return e.exprs(s.Lhs) + " " + at + s.Tok.String() + " " + e.exprs(s.Rhs)
	}
	x, op := s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD
	y := e.operand(x, op, s.Rhs[0])
	if e.mayBeInt(x) {
		return e.update(x, op, s.TokPos, y)
	}
	if !e.isMapEntry(x) {
		at = e.at(s.TokPos)
	}
	return e.expr(x) + " " + at + s.Tok.String() + " " + y
}

func (e *emitter) isMapEntry(x ast.Expr) bool {
	index, ok := ast.Unparen(x).(*ast.IndexExpr)
	return ok && e.isMap(index.X)
}

// localDeclaration leaves out constants, whose uses are all folded.
func (e *emitter) localDeclaration(group *ast.GenDecl) string {
	var texts []string
	for _, spec := range typeSpecs(group) {
		texts = append(texts, e.typeDeclaration(spec))
	}
	for _, spec := range group.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && group.Tok == token.VAR {
			text := "var " + list(spec.Names, e.ident) + " " + e.optional(spec.Type)
			if spec.Values != nil {
				text += " = " + e.exprs(spec.Values)
			}
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "; ")
}

func (e *emitter) rangeStatement(s *ast.RangeStmt) string {
	var variables []ast.Expr
	for _, x := range []ast.Expr{s.Key, s.Value} {
		if x != nil {
			variables = append(variables, x)
		}
	}
	assign, header := "", &ast.AssignStmt{Lhs: variables, Tok: s.Tok}
	if variables != nil {
		assign = e.exprs(variables)
		if strings.Trim(assign, "_, ") == "" {
			header.Tok = token.ASSIGN
		}
		assign += " " + header.Tok.String() + " "
	}
	if !e.mayBeInt(s.X) {
		return "for " + assign + e.at(s.X.Pos()) + "range " + e.expr(s.X) + " " + e.block(s.Body, header)
	}
	t, i, n := e.info.TypeOf(s.X), marker+"i", marker+"n"
	if assign != "" {
		assign += i + ";"
	}
	zero, one := e.constant(constant.MakeInt64(0), t), e.constant(constant.MakeInt64(1), t)
	return fmt.Sprintf("for %s, %s := %s, %s; %s; %[1]s = %[6]s { %s %s }", i, n, zero, e.expr(s.X),
		e.operate(t, i, token.LSS, s.X.Pos(), n), e.operate(t, i, token.ADD, s.X.Pos(), one), assign, e.block(s.Body, header))
}

func (e *emitter) typeSwitch(s *ast.TypeSwitchStmt) string {
	var guard ast.Expr
	define, first := "", e.silence(s.Init)
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		id := assign.Lhs[0].(*ast.Ident)
		name := e.localAt(id.Name, id.Pos())
		if guard, define = assign.Rhs[0], name+" := "; !e.read[name] {
			first += "; _ = " + name
		}
	} else {
		guard = s.Assign.(*ast.ExprStmt).X
	}
	operand := ast.Unparen(guard).(*ast.TypeAssertExpr).X
	return "switch " + e.statement(s.Init) + "; " + define + e.expr(operand) + ".(type)" + e.clauses(s.Body, first)
}

// clauses writes the body of a switch or select, with first at the start of its first clause.
func (e *emitter) clauses(body *ast.BlockStmt, first string) string {
	if len(body.List) == 0 && first != "" {
		return " { default: " + first + " }"
	}
	var text strings.Builder
	for _, clause := range body.List {
		var condition string
		var list []ast.Stmt
		if c, ok := clause.(*ast.CaseClause); ok {
			condition, list = e.exprs(c.List), c.Body
		} else {
			c := clause.(*ast.CommClause)
			condition, list, first = e.statement(c.Comm), c.Body, e.silence(c.Comm)
		}
		if condition == "" {
			text.WriteString("default:")
		} else {
			text.WriteString(e.at(clause.Pos()) + "case " + condition + ":")
		}
		text.WriteString(first + "\n" + e.statements(list))
		first = ""
	}
	return " {\n" + text.String() + "}"
}

// silence returns statements that use the unread variables which list defines.
// A script may have them, and folding constants makes more.
func (e *emitter) silence(list ...ast.Stmt) (text string) {
	use := func(x ast.Expr) {
		id, _ := x.(*ast.Ident)
		if v, ok := e.info.Defs[id].(*types.Var); ok && v.Name() != "_" && !e.read[e.local(v)] {
			text += "; _ = " + e.local(v)
		}
	}
	for _, s := range list {
		switch s := s.(type) {
		case *ast.LabeledStmt:
			text += e.silence(s.Stmt)
		case *ast.AssignStmt:
			for _, x := range s.Lhs {
				use(x)
			}
		case *ast.DeclStmt:
			for _, spec := range s.Decl.(*ast.GenDecl).Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok {
					for _, id := range spec.Names {
						use(id)
					}
				}
			}
		}
	}
	return text
}

// findReads returns the names of the variables and labels that are surely used.
func (e *emitter) findReads(unit *check.Unit) map[string]bool {
	read, written := map[string]bool{}, map[ast.Expr]bool{}
	visit := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, x := range n.Lhs {
				written[ast.Unparen(x)] = true
			}
		case *ast.IncDecStmt:
			written[ast.Unparen(n.X)] = true
		case *ast.RangeStmt:
			written[ast.Unparen(n.Key)], written[ast.Unparen(n.Value)] = true, true
		case *ast.Ident:
			if obj := unit.Info.Uses[n]; obj != nil && check.IsUsers(obj) && !written[n] {
				read[e.localAt(obj.Name(), obj.Pos())] = true
			}
		case ast.Expr:
			return unit.Info.Types[n].Value == nil
		}
		return true
	}
	for _, decl := range unit.Declarations {
		ast.Inspect(decl, visit)
	}
	for _, s := range unit.Body {
		ast.Inspect(s, visit)
	}
	return read
}
