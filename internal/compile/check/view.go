package check

import (
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A View is what can be named at one place in code that may be unfinished.
type View struct {
	draft *draft
	scope *types.Scope
	// literal has an element that starts at the cursor.
	literal *ast.CompositeLit
}

// cursorName stands where the user is typing.
const cursorName = "cursor__"

// ViewAt checks the code before the cursor as far as it can.
func (c *Checker) ViewAt(env *Env, code string, cursor int) View {
	text := strings.TrimRightFunc(code[:cursor], func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }) + cursorName
	d := c.newDraft(env, newPlan(syntax.Fragment(text), Silent, true))
	_ = d.assemble() // an unknown package just has no names
	d.typeCheck()
	v := View{draft: d, scope: d.scope}
	ast.PreorderStack(d.file, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && id.Name == cursorName {
			v.literal, _ = stack[len(stack)-1].(*ast.CompositeLit)
			for _, outer := range stack {
				if scope := d.info.Scopes[functionType(outer)]; scope != nil {
					v.scope = scope
				}
			}
		}
		return true
	})
	return v
}

// functionType returns the node under which go/types records the scope of n.
func functionType(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Type
	case *ast.FuncLit:
		return n.Type
	}
	return n
}

// visible returns what the code has declared that can be named at the cursor.
func (v View) visible() map[string]types.Object {
	objects := map[string]types.Object{}
	add := func(obj types.Object) {
		name := Plain(obj.Name())
		if variable, ok := obj.(*types.Var); ok {
			obj = lasting(variable)
		}
		if objects[name] == nil && name != cursorName {
			objects[name] = obj
		}
	}
	top := v.draft.scope
	for scope := v.scope; scope != top && scope != nil; scope = scope.Parent() {
		for _, name := range scope.Names() {
			add(scope.Lookup(name))
		}
	}
	for _, id := range slices.Backward(v.draft.defined) {
		if obj := v.draft.info.Defs[id]; obj != nil {
			add(obj)
		}
	}
	for name := range v.draft.declared {
		if obj := top.Lookup(name); obj != nil {
			add(obj)
		}
	}
	for name := range v.draft.imports {
		add(v.draft.env.Lookup(name))
	}
	return objects
}

// Locals returns what the code has declared that is visible at the cursor, by name.
func (v View) Locals() []types.Object {
	return slices.SortedFunc(maps.Values(v.visible()), func(a, b types.Object) int { return strings.Compare(a.Name(), b.Name()) })
}

// Fields returns the keys that a struct literal can still take at the cursor, and
// whether it needs one.
func (v View) Fields() (fields []types.Object, keyed bool) {
	if v.literal == nil || v.draft.info.TypeOf(v.literal) == nil {
		return nil, false
	}
	t := v.draft.info.TypeOf(v.literal).Underlying()
	if pointer, ok := t.(*types.Pointer); ok { // as in []*T{{
		t = pointer.Elem().Underlying()
	}
	structure, ok := t.(*types.Struct)
	if !ok {
		return nil, false
	}
	given := map[string]bool{}
	for _, element := range v.literal.Elts[:max(0, len(v.literal.Elts)-1)] {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return nil, false
		}
		given[Plain(types.ExprString(pair.Key))] = true
	}
	for field := range structure.Fields() {
		if !given[field.Name()] && (field.Exported() || IsUsers(field)) {
			fields = append(fields, field)
		}
	}
	return fields, len(given) > 0
}

// Resolve returns the type of an expression at the cursor and, for a name or a
// selector, its object. A package has an object and no type.
func (v View) Resolve(expr string) (obj types.Object, t types.Type, ok bool) {
	e, err := parser.ParseExprFrom(v.draft.library.FileSet(), "", expr, parser.SkipObjectResolution)
	if err != nil {
		return nil, nil, false
	}
	d := v.draft.newDraft(v.draft.env, newPlan(syntax.Part{}, Silent, true))
	for name, obj := range v.visible() {
		if obj.Name() == name {
			d.env.entries[name] = entry{object: obj}
		}
	}
	if id, isName := e.(*ast.Ident); isName {
		if obj = d.resolve(id.Name, true); obj == nil {
			obj = types.Universe.Lookup(id.Name)
		}
		if obj == nil || isImport(obj) {
			return obj, nil, obj != nil
		}
		return obj, obj.Type(), true
	}
	statement := &ast.ExprStmt{X: e}
	d.checked = []ast.Stmt{statement}
	d.file = &ast.File{Name: ast.NewIdent("main"), Decls: []ast.Decl{d.cellFunction()}}
	d.typeCheck()
	if selector, isSelector := statement.X.(*ast.SelectorExpr); isSelector {
		obj = d.info.Uses[selector.Sel]
	}
	if t = d.info.TypeOf(statement.X); t == nil && obj != nil {
		t = obj.Type()
	}
	return obj, t, t != nil && t != types.Typ[types.Invalid]
}
