package script

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// A global is a variable of the script's top level.
type global struct {
	name, declaration string
	// Unless it is shared, only the statements of one unit use it. It is then
	// local to them, and can stay in a register.
	unit   int
	shared bool
}

func (e *emitter) global(v *types.Var) *global {
	id := identity{key: check.Plain(v.Name()) + " " + check.Shape(v.Type())}
	if check.IsScratch(v) {
		id = identity{object: v}
	}
	g := e.globals[id]
	if g == nil {
		g = &global{name: e.fresh(v.Name()), unit: e.unit}
		e.globals[id] = g
	}
	g.shared = g.shared || !e.inBody || g.unit != e.unit
	return g
}

// declareGlobal returns the name of v, which is about to be set to value, if that is not nil.
func (e *emitter) declareGlobal(v *types.Var, value ast.Expr) string {
	g := e.global(v)
	if g.declaration != "" {
		return g.name
	}
	g.declaration = e.at(v.Pos()) + "var " + g.name
	// The type of binary.LittleEndian, for one, cannot be spelled.
	if member, ok := value.(*ast.SelectorExpr); ok && e.info.Selections[member] == nil && e.constantOf(value) == nil && types.Identical(e.info.TypeOf(value), v.Type()) {
		if _, isVariable := e.info.Uses[member.Sel].(*types.Var); isVariable {
			g.declaration += " = " + e.host("ZeroLike") + "(&" + e.expr(value) + ")"
			return g.name
		}
	}
	g.declaration += " " + e.spell(v.Type())
	return g.name
}

// body writes the top-level statements of a unit.
func (e *emitter) body(unit *check.Unit) (lines []string) {
	for _, s := range unit.Body {
		line := e.at(s.Pos())
		expression, _ := s.(*ast.ExprStmt)
		if decl, ok := s.(*ast.DeclStmt); ok {
			for _, spec := range decl.Decl.(*ast.GenDecl).Specs {
				line += e.define(spec.(*ast.ValueSpec))
			}
		} else if e.acted = true; !unit.Shown[expression] {
			line += e.statement(s) + e.silence(s)
		} else {
			line += e.show(expression.X, unit.Answers[expression])
		}
		lines = append(lines, line)
	}
	return lines
}

// define sets top-level variables where their definition stood.
func (e *emitter) define(spec *ast.ValueSpec) (text string) {
	var names []string
	for i, id := range spec.Names {
		var value ast.Expr
		if len(spec.Values) == len(spec.Names) {
			value = spec.Values[i]
		}
		names = append(names, e.declareGlobal(e.info.Defs[id].(*types.Var), value))
		if spec.Values == nil && e.acted { // or else it is zero, and its pages stay untouched
			text += e.host("Clear") + "(&" + names[i] + ");"
		}
	}
	if spec.Values == nil {
		return text
	}
	e.acted = true
	return commas(names) + " = " + e.exprs(spec.Values) + ";"
}

// show writes a top-level expression. Its first value goes to answer, if that is not nil.
func (e *emitter) show(x ast.Expr, answer *types.Var) string {
	names := []string{marker + "0"}
	if results, ok := e.info.TypeOf(x).(*types.Tuple); ok {
		for i := 1; i < results.Len(); i++ {
			names = append(names, fmt.Sprint(marker, i))
		}
	}
	text, function := commas(names)+" := "+e.expr(x)+"; ", "Show"
	if answer != nil && e.isAnswerUsed {
		text += e.declareGlobal(answer, x) + " = " + names[0] + "; "
	}
	if check.Routine(e.info, x) {
		function = "ShowIfFailed"
	}
	return "{ " + text + e.invoke(e.host(function), x.Pos(), names...) + " }"
}
