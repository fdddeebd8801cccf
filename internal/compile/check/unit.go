package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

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
	// results than before, since something that it uses has been declared again.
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

	before *Env
}

// answerName is the variable that holds the last value shown.
const answerName = "ans"

func (d *draft) unit(before *Env) (*Unit, Problems) {
	for id, obj := range d.info.Uses {
		if original := d.originals[obj]; original != nil {
			d.info.Uses[id] = original
		}
	}
	for statement, standIn := range d.standIns {
		statement.X = standIn.Rhs[0]
	}
	u := &Unit{Info: d.info, Body: d.body, Shown: map[*ast.ExprStmt]bool{}, Program: d.part.Program, Env: d.env, before: before}
	u.Linked = d.linked
	if u.Program {
		u.Body = d.initializers()
	}
	u.Warnings = slices.Concat(d.powerWarnings(), d.recordDropped(), d.pinWarnings())
	d.recordDeclarations(u)
	for _, decl := range d.respelled {
		id := syntax.DeclaringIdents(decl)[0]
		renewed := d.env.entries[id.Name]
		renewed.object = d.info.Defs[id]
		d.env.entries[id.Name] = renewed
	}
	for _, id := range d.defined {
		v := d.info.Defs[id].(*types.Var)
		u.Variables = append(u.Variables, v)
		earlier, existed := d.env.entries[Plain(id.Name)]
		d.env.entries[Plain(id.Name)] = entry{object: lasting(v), casual: !isFunc(v.Type()) && (!existed || earlier.casual)}
	}
	d.recordClosures()
	u.Warnings = slices.Concat(u.Warnings, d.prematureWarnings(before), d.staleWarnings())
	d.markShown(u)
	d.callEntryPoints(u)
	if u.Program && d.mode == Script && !u.Main {
		return nil, Problems{{Message: "function main is undeclared in the main package"}}
	}
	return u, nil
}

// lasting returns v under the name that later cells know it by.
func lasting(v *types.Var) *types.Var {
	return types.NewVar(v.Pos(), v.Pkg(), Plain(v.Name()), v.Type())
}

func (d *draft) recordDeclarations(u *Unit) {
	for _, p := range d.declarations {
		u.Declarations = append(u.Declarations, p.tree)
		kept := &declaration{chunk: p.chunk, order: p.order, uses: map[string]bool{}}
		references(p.tree, func(id *ast.Ident, _ ast.Expr) {
			if obj := d.info.Uses[id]; obj != nil && (!IsUsers(obj) || IsTopLevel(obj)) {
				kept.uses[Plain(id.Name)] = true
			}
		})
		_, isFuncDecl := p.tree.(*ast.FuncDecl)
		for _, id := range syntax.DeclaringIdents(p.tree) {
			name := id.Name
			if isFuncDecl && len(p.names) == 1 {
				name = p.names[0]
			}
			if slices.Contains(p.names, name) {
				d.env.entries[name] = entry{object: d.info.Defs[id], declaration: kept}
			}
		}
	}
}

// recordDropped keeps the declarations that no longer compile, as text. They
// come back when a name that they mention is declared again.
func (d *draft) recordDropped() []Problem {
	var warnings []Problem
	replacements := map[*declaration]*declaration{}
	for _, name := range slices.Sorted(maps.Keys(d.env.entries)) {
		old := d.env.entries[name].declaration
		problem := d.dropped[old]
		if problem == nil {
			continue
		}
		if replacements[old] == nil {
			broken := &declaration{chunk: old.chunk, order: old.order, uses: map[string]bool{}, broken: problem}
			file, _ := d.parser.Parse(old.chunk)
			references(file.Decls[0], func(id *ast.Ident, _ ast.Expr) { broken.uses[id.Name] = true })
			replacements[old] = broken
			if old.broken == nil {
				warnings = append(warnings, Problem{
					Position: problem.Position, Message: name + " no longer compiles: " + problem.Message,
					Hint: "it is set aside until it, or what it uses, is declared again",
				})
			}
		}
		d.env.entries[name] = entry{declaration: replacements[old]}
	}
	return warnings
}

// pinWarnings names the variables whose type this unit has just replaced.
func (d *draft) pinWarnings() []Problem {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(d.pinned)) {
		current := false
		visitUserTypes(d.env.Lookup(name).Type(), func(t *types.TypeName) { current = current || d.env.Lookup(t.Name()) == t })
		if current && !d.defines(name) && !d.env.entries[name].automatic {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	return []Problem{{Message: "these variables keep their values and their earlier type: " + strings.Join(names, ", ")}}
}

// initializers sets a program's variables in the order that Go prescribes.
func (d *draft) initializers() []ast.Stmt {
	var body []ast.Stmt
	define := func(variables []*types.Var, values ...ast.Expr) {
		spec := &ast.ValueSpec{Values: values}
		for _, v := range variables {
			id := &ast.Ident{NamePos: v.Pos(), Name: v.Name()}
			d.info.Defs[id], spec.Names = v, append(spec.Names, id)
		}
		body = append(body, &ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}})
	}
	for _, group := range d.variables {
		for _, spec := range group.(*ast.GenDecl).Specs {
			if spec := spec.(*ast.ValueSpec); spec.Values == nil {
				body = append(body, &ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}})
			}
		}
	}
	for _, initializer := range d.info.InitOrder {
		define(initializer.Lhs, initializer.Rhs)
	}
	return body
}

// callEntryPoints calls the init functions, and main if the text is a program
// or a script that would otherwise do nothing.
func (d *draft) callEntryPoints(u *Unit) {
	var inits, main []ast.Stmt
	for _, p := range d.declarations {
		fn, ok := p.tree.(*ast.FuncDecl)
		if !ok || fn.Recv != nil || p.earlier {
			continue
		}
		id := ast.NewIdent(fn.Name.Name)
		invocation := &ast.CallExpr{Fun: id}
		d.info.Uses[id] = d.info.Defs[fn.Name]
		d.info.Types[invocation] = types.TypeAndValue{Type: types.NewTuple()}
		switch id.Name {
		case "init":
			inits = append(inits, &ast.ExprStmt{X: invocation})
		case "main":
			main = append(main, &ast.ExprStmt{X: invocation})
		}
	}
	firstAction := slices.IndexFunc(u.Body, syntax.IsAction)
	if firstAction < 0 {
		firstAction = len(u.Body)
		u.Main = main != nil && (u.Program || d.mode == Script && d.last)
	}
	u.Body = slices.Insert(u.Body, firstAction, inits...)
	if u.Main {
		u.Body = append(u.Body, main...)
	}
}

func (d *draft) markShown(u *Unit) {
	for i, s := range u.Body {
		e, ok := s.(*ast.ExprStmt)
		isLast := i == len(u.Body)-1
		if !ok || d.mode != Script && (!isLast || !d.last) {
			continue
		}
		first := d.info.TypeOf(e.X)
		if tuple, ok := first.(*types.Tuple); ok {
			if tuple.Len() == 0 {
				continue
			}
			first = tuple.At(0).Type()
		}
		u.Shown[e] = true
		if existing, ok := d.env.entries[answerName]; isLast && d.mode != Silent && (!ok || existing.automatic) && !Routine(d.info, e.X) {
			answer := types.NewVar(e.Pos(), d.pkg, answerName, types.Default(first))
			u.Answers, u.Variables = map[*ast.ExprStmt]*types.Var{e: answer}, append(u.Variables, answer)
			d.env.entries[answerName] = entry{object: answer, automatic: true}
		}
	}
}

// Routine reports whether e is a call made for its effect, whose results are
// worth showing only if the last is an error that is not nil: fmt.Println,
// fmt.Scan, a Write, or any call that returns only an error.
func Routine(info *types.Info, e ast.Expr) bool {
	invocation, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	isError := func(t types.Type) bool { return t == types.Universe.Lookup("error").Type() }
	results, ok := info.TypeOf(e).(*types.Tuple)
	if !ok {
		return isError(info.TypeOf(e))
	}
	selector, ok := ast.Unparen(invocation.Fun).(*ast.SelectorExpr)
	if !ok || results.Len() != 2 || !isError(results.At(1).Type()) {
		return false
	}
	fn := info.Uses[selector.Sel]
	return fn.Pkg() != nil && fn.Pkg().Path() == "fmt" || strings.HasPrefix(fn.Name(), "Write") || fn.Name() == "Copy"
}
