package check

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A View is what can be named at one place in code that may be unfinished.
type View struct {
	typing *typing
	scope  *types.Scope
	// literal has an element that starts at the cursor.
	literal *ast.CompositeLit
}

// cursorName stands where the user is typing.
const cursorName = "cursor__"

// ViewAt checks the code before the cursor as far as it can.
func (c *Checker) ViewAt(env *Env, code string, cursor int) View {
	text := strings.TrimRightFunc(code[:cursor], func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }) + cursorName
	t := c.typeFragment(env, text)
	v := View{typing: t, scope: t.scope}
	ast.PreorderStack(t.file, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && id.Name == cursorName {
			v.literal, _ = stack[len(stack)-1].(*ast.CompositeLit)
			for _, outer := range stack {
				if scope := t.info.Scopes[functionType(outer)]; scope != nil {
					v.scope = scope
				}
			}
		}
		return true
	})
	return v
}

func (c *Checker) typeFragment(env *Env, code string) *typing {
	ctx := context.Background() // it never ends, so there are no errors
	_ = c.waitUntilIdle(ctx)
	d, _ := c.assemble(env, newPlan(syntax.Fragment(code), Silent, true)) // an unknown package just has no names
	t, _ := d.typeCheck(ctx)
	return t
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
			obj = withPlainName(variable)
		}
		if objects[name] == nil && name != cursorName && token.IsIdentifier(name) {
			objects[name] = obj
		}
	}
	top := v.typing.scope
	for scope := v.scope; scope != top && scope != nil; scope = scope.Parent() {
		for _, name := range scope.Names() {
			add(scope.Lookup(name))
		}
	}
	for _, id := range slices.Backward(v.typing.defined) {
		if obj := v.typing.info.Defs[id]; obj != nil {
			add(obj)
		}
	}
	for name := range v.typing.declared {
		if obj := top.Lookup(name); obj != nil {
			add(obj)
		}
	}
	for name := range v.typing.imports {
		add(v.typing.env.Lookup(name))
	}
	return objects
}

// Locals returns what the code has declared that is visible at the cursor, by name.
func (v View) Locals() []types.Object {
	return slices.SortedFunc(maps.Values(v.visible()), byName)
}

// Fields returns the keys that a struct literal can still take at the cursor, and
// whether it needs one.
func (v View) Fields() (fields []types.Object, keyed bool) {
	if v.literal == nil {
		return nil, false
	}
	structure, ok := v.typing.literalType(v.literal).(*types.Struct)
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
	e, err := parser.ParseExpr(expr)
	if err != nil {
		return nil, nil, false
	}
	names := v.typing.newNamespace(v.typing.env, nil)
	for name, obj := range v.visible() {
		if obj.Name() == name {
			names.env.set(name, entry{object: obj})
		}
	}
	if id, isName := e.(*ast.Ident); isName {
		if obj = cmp.Or(names.resolve(id.Name, true), types.Universe.Lookup(id.Name)); obj == nil || isA[*types.PkgName](obj) {
			return obj, nil, obj != nil
		}
		return obj, obj.Type(), true
	}
	checked := v.typing.typeFragment(names.env, expr)
	if len(checked.body) != 1 || !isA[*ast.ExprStmt](checked.body[0]) {
		return nil, nil, false
	}
	e = ast.Unparen(checked.operand(checked.body[0].(*ast.ExprStmt)))
	if obj, t = checked.info.Uses[nameOf(e)], checked.recorded(e); t == unknown && obj != nil {
		t = obj.Type()
	}
	return obj, t, t != unknown
}
