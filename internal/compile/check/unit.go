package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A Unit is a checked cell, or part of one.
//
// A package-level variable is identified by its Plain name and its Shape, and
// a function likewise: objects that agree in both stand for the same thing.
type Unit struct {
	Info *types.Info
	// Declarations are the cell's funcs, types and consts, and the earlier ones
	// that it affects.
	Declarations []ast.Decl
	// Body is what the cell does. Its var declarations at top level set
	// package-level variables.
	Body []ast.Stmt
	// Shown holds the statements of Body whose values are to be shown.
	Shown map[*ast.ExprStmt]bool
	// Answers has the variable ans for those of them whose first value it takes.
	Answers map[*ast.ExprStmt]*types.Var
	// Revises holds the statements of Body after which a func may give other
	// results than before, since something that it uses has been declared again or assigned to.
	Revises map[ast.Stmt]bool
	// Variables are those that Body defines, in order, Answers included.
	Variables []*types.Var
	// Program is set if the text had a package clause, and Main if Body calls main.
	Program, Main bool
	// Linked holds the paths of the packages imported under the name _.
	Linked []string
	// Env is what is declared once the unit has run.
	Env      *Env
	Warnings []Problem
	// Embedded has what //go:embed puts in a variable: a string or an embed.FS.
	Embedded map[*types.Var]any
	// Package is set for the unit that initialises an imported package, and Foreign if that is another module's.
	Package *types.Package
	Foreign bool

	before *Env
}

// answerName is the variable that holds the last value shown.
const answerName = "ans"

// A recorder makes the Unit of a draft that has no errors, and brings the draft's Env up to date.
type recorder struct {
	*typing
	unit *Unit
}

func record(t *typing, before *Env) (*Unit, error) {
	for id, obj := range t.info.Uses {
		if original := t.originals[obj]; original != nil {
			t.info.Uses[id] = original
		}
	}
	for statement, operand := range t.operands {
		statement.X = *operand
	}
	u := &Unit{
		Info: t.info, Body: t.body, Program: t.plan.part.Program, Linked: t.linked, Env: t.env, before: before,
		Shown: map[*ast.ExprStmt]bool{}, Answers: map[*ast.ExprStmt]*types.Var{}, Revises: map[ast.Stmt]bool{},
	}
	r := recorder{t, u}
	if u.Program {
		u.Body = initializers(t.info, t.variables)
	}
	warnOfMisreadOperators(t)
	r.recordDropped()
	warnOfOldTypes(t)
	r.recordDeclarations()
	r.recordVariables()
	warnOfEarlyCalls(t, before)
	r.markShown()
	r.callEntryPoints()
	r.followStatements()
	r.warnOfStaleClosures()
	u.Warnings = t.warnings
	return u, nil
}

// withPlainName returns v under the name that later cells know it by.
func withPlainName(v *types.Var) *types.Var {
	return types.NewVar(v.Pos(), v.Pkg(), Plain(v.Name()), v.Type())
}

func (r recorder) recordDeclarations() {
	for _, p := range r.declarations {
		r.unit.Declarations = append(r.unit.Declarations, p.tree)
		kept := &declaration{chunk: p.chunk, order: p.order, uses: map[string]bool{}, closures: closureFactsOf(r.typing, p.tree)}
		for name := range r.uses(p.tree) {
			kept.uses[name] = true
		}
		for name := range kept.closures.captured {
			kept.closures.captured[name], r.env.inLiterals = nil, r.env.inLiterals.with(name, true) // it is looked up when the function is called
		}
		for _, id := range syntax.DeclaringIdents(p.tree) {
			name := id.Name
			if isA[*ast.FuncDecl](p.tree) && len(p.names) == 1 {
				name = p.names[0]
			}
			if slices.Contains(p.names, name) {
				r.env.set(name, entry{object: r.info.Defs[id], declaration: kept})
			}
		}
	}
}

func (r recorder) recordVariables() {
	for _, decl := range r.carried {
		id := syntax.DeclaringIdents(decl)[0]
		renewed := r.env.entry(id.Name)
		renewed.object = r.info.Defs[id]
		r.env.set(id.Name, renewed)
	}
	for _, id := range r.defined {
		v, earlier := r.info.Defs[id].(*types.Var), r.env.entry(Plain(id.Name))
		r.unit.Variables = append(r.unit.Variables, v)
		onlyData := !isFunc(v.Type()) && (!earlier.exists() || earlier.onlyData)
		r.env.set(Plain(id.Name), entry{object: withPlainName(v), onlyData: onlyData, captured: earlier.captured})
	}
}

// recordDropped keeps the declarations that no longer compile, as text. They
// come back when a name that they mention is declared again.
func (r recorder) recordDropped() {
	warnings := map[string]Problem{}
	for old, problem := range r.dropped {
		file, _ := r.parser.Parse(old.chunk)
		broken := &declaration{chunk: old.chunk, order: old.order, uses: map[string]bool{}, broken: problem}
		references(file.Decls[0], func(id *ast.Ident, _ ast.Expr) { broken.uses[id.Name] = true })
		names := slices.DeleteFunc(syntax.DeclaredNames(file.Decls[0]), func(name string) bool { return r.env.entry(name).declaration != old })
		for _, name := range names {
			r.env.set(name, entry{declaration: broken})
		}
		if old.broken == nil && len(names) > 0 {
			warnings[slices.Min(names)] = Problem{
				Position: problem.Position, Message: slices.Min(names) + " no longer compiles: " + problem.Message,
				Hint: "it is set aside until it, or what it uses, is declared again",
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(warnings)) {
		r.warnings = append(r.warnings, warnings[name])
	}
}

// initializers sets a program's variables in the order that Go prescribes.
func initializers(info *types.Info, decls []ast.Decl) []ast.Stmt {
	var body []ast.Stmt
	define := func(variables []*types.Var, values ...ast.Expr) {
		spec := &ast.ValueSpec{Values: values}
		for _, v := range variables {
			id := &ast.Ident{NamePos: v.Pos(), Name: v.Name()}
			info.Defs[id], spec.Names = v, append(spec.Names, id)
		}
		body = append(body, &ast.DeclStmt{Decl: varDecl(spec)})
	}
	for _, decl := range decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.VAR {
			for _, spec := range group.Specs {
				if spec := spec.(*ast.ValueSpec); spec.Values == nil {
					body = append(body, &ast.DeclStmt{Decl: varDecl(spec)})
				}
			}
		}
	}
	for _, initializer := range info.InitOrder {
		define(initializer.Lhs, initializer.Rhs)
	}
	return body
}

// callEntryPoints calls the init functions, and main if the text is a program
// or a script that would otherwise do nothing.
func (r recorder) callEntryPoints() {
	u := r.unit
	var inits, main []ast.Stmt
	for _, p := range r.declarations {
		fn, ok := p.tree.(*ast.FuncDecl)
		if !ok || fn.Recv != nil || p.earlier {
			continue
		}
		if fn.Name.Name == "init" {
			inits = append(inits, callOf(r.info, fn))
		} else if fn.Name.Name == "main" && r.pkg.Name() == "main" {
			main = append(main, callOf(r.info, fn))
		}
	}
	firstAction := slices.IndexFunc(u.Body, syntax.IsAction)
	if firstAction < 0 {
		firstAction = len(u.Body)
		u.Main = main != nil && (u.Program || r.plan.mode == Script && r.plan.last)
	}
	u.Body = slices.Insert(u.Body, firstAction, inits...)
	if u.Main {
		u.Body = append(u.Body, main...)
	}
}

// callOf returns a checked call of a function with no parameters and no results.
func callOf(info *types.Info, fn *ast.FuncDecl) ast.Stmt {
	id := ast.NewIdent(fn.Name.Name)
	invocation := &ast.CallExpr{Fun: id}
	info.Uses[id], info.Types[invocation] = info.Defs[fn.Name], types.TypeAndValue{Type: types.NewTuple()}
	return &ast.ExprStmt{X: invocation}
}

// markShown fills the unit's Shown and Answers.
func (r recorder) markShown() {
	u, existing := r.unit, r.env.entry(answerName)
	isAutomatic := r.plan.mode != Silent && (!existing.exists() || existing.automatic)
	var last *ast.ExprStmt
	for i, s := range u.Body {
		e, ok := s.(*ast.ExprStmt)
		if !ok || r.plan.mode != Script && (i < len(u.Body)-1 || !r.plan.last) || firstResult(r.recorded(e.X)) == nil {
			continue
		}
		if u.Shown[e] = true; !Routine(r.info, e.X) {
			last = e
		}
		if id := r.answers[e]; id != nil {
			u.Answers[e] = r.info.Defs[id].(*types.Var)
			if isAutomatic {
				u.Variables = append(u.Variables, u.Answers[e])
			}
		}
	}
	if last == nil || !isAutomatic {
		return
	}
	if u.Answers[last] == nil {
		u.Answers[last] = types.NewVar(last.Pos(), r.pkg, answerName, types.Default(firstResult(r.recorded(last.X))))
		u.Variables = append(u.Variables, u.Answers[last])
	}
	r.env.set(answerName, entry{object: withPlainName(u.Answers[last]), automatic: true})
}

// firstResult returns the type of the first value of an expression of type t, or nil if it has none.
func firstResult(t types.Type) types.Type {
	if isA[*types.Tuple](t) {
		return append(Components(t), nil)[0]
	}
	return t
}
