package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/stdlib"
)

// A hinter says what to try about an error, where that is not plain from its text.
type hinter struct{ *typing }

func (h hinter) hint(e typeError) string {
	switch remedy := hintRemedy(e.message); {
	case remedy != "":
		return remedy
	case e.kind == undefinedName:
		return h.hintUndefined(e.start)
	case e.kind == undefinedMember && !e.offersName():
		return h.hintMember(e.start)
	}
	return cmp.Or(h.hintQuotient(e), h.hintReplacedType(e))
}

// hintQuotient is for a constant such as 1e9/7 where an integer is wanted.
func (h hinter) hintQuotient(e typeError) (hint string) {
	path := h.pathTo(e.start)
	i := slices.IndexFunc(path, func(n ast.Node) bool { return n.End() == e.end })
	if i < 0 || !isA[ast.Expr](path[i]) || h.info.Types[path[i].(ast.Expr)].Value == nil || !e.wantsInteger() {
		return ""
	}
	for n := range ast.Preorder(path[i]) {
		quotient, ok := n.(*ast.BinaryExpr)
		if !ok || quotient.Op != token.QUO {
			continue
		}
		x, y := h.info.Types[quotient.X].Value, h.info.Types[quotient.Y].Value
		if isWhole(x) && isWhole(y) && !isWhole(h.info.Types[quotient].Value) {
			integer := map[bool]string{true: "int", false: "Int"}[fitsInt(x)]
			hint = h.inUsersWords(fmt.Sprintf("%s is not a whole number; to drop the remainder, write %s(%s) / %s",
				types.ExprString(quotient), integer, types.ExprString(ast.Unparen(quotient.X)), types.ExprString(quotient.Y)))
		}
	}
	return hint
}

// hintReplacedType explains a mismatch between a type and its own earlier declaration.
func (h hinter) hintReplacedType(e typeError) (hint string) {
	path := h.pathTo(e.start)
	statement := slices.IndexFunc(path, func(n ast.Node) bool { _, ok := n.(ast.Expr); return !ok })
	if statement < 0 {
		return ""
	}
	references(path[statement], func(id *ast.Ident, _ ast.Expr) {
		if v, ok := h.info.Uses[id].(*types.Var); ok && IsTopLevel(v) {
			visitUserTypes(v.Type(), func(t *types.TypeName) {
				if _, now := h.scope.LookupParent(t.Name(), token.NoPos); cmp.Or(now, h.env.Lookup(t.Name())) != t && strings.Contains(e.message, t.Name()) {
					hint = fmt.Sprintf("%s has the type %s as it was before it was declared again; declare %[1]s again too", Plain(id.Name), t.Name())
				}
			})
		}
	})
	return hint
}

// pathTo returns the innermost node that starts at pos, and then those around it.
func (h hinter) pathTo(pos token.Pos) (path []ast.Node) {
	ast.PreorderStack(h.file, nil, func(n ast.Node, stack []ast.Node) bool {
		if !isA[*ast.BinaryExpr](n) && n.Pos() == pos { // that of a long sum is slow to find, and never innermost
			path = append(slices.Clone(stack), n)
		}
		return true
	})
	slices.Reverse(path)
	return path
}

func (h hinter) hintUndefined(pos token.Pos) string {
	path := h.pathTo(pos)
	if len(path) < 2 || !isA[*ast.Ident](path[0]) {
		return ""
	}
	name := Plain(path[0].(*ast.Ident).Name)
	if earlier := h.env.entry(name).declaration; earlier != nil {
		if why := cmp.Or(h.dropped[earlier], earlier.broken); why != nil {
			return fmt.Sprintf("%s no longer compiles: %s: %s", name, why.Position, why.Message)
		}
	}
	if h.defines(name) && !definesFunc(path, name) {
		return name + " is defined only after this use; statements run from top to bottom"
	}
	c, isCall := path[1].(*ast.CallExpr)
	isCalled := isCall && c.Fun == path[0]
	own, predeclared := h.namesAt(pos, isCalled)
	known, member := slices.Concat(own, predeclared), ""
	switch parent := path[1].(type) {
	case *ast.SelectorExpr:
		known = append(known, stdlib.PackageNames()...)
	case *ast.AssignStmt:
		if parent.Tok == token.ASSIGN && slices.Contains(parent.Lhs, path[0].(ast.Expr)) {
			return cmp.Or(Suggest(name, own), "declare it with :=")
		}
	}
	if isCalled && definesFunc(path, name) {
		return fmt.Sprintf("for a func literal to call itself, declare it first: var %s func(...); %[1]s = func(...) { ... }", name)
	} else if isCalled {
		member = h.hintLibraryFunction(name)
	}
	if _, isPackage := stdlib.PathOf(name); isPackage {
		return cmp.Or(Suggest(name, own), "the package "+name+" is used with a dot and a name")
	}
	if synonym := hintSynonym(name); synonym != "" {
		return cmp.Or(Suggest(name, own), synonym)
	}
	return cmp.Or(member, Suggest(name, known))
}

// namesAt lists the names that can be used at pos, packages apart; if called is set, only those that can be called.
func (h hinter) namesAt(pos token.Pos, called bool) (own, predeclared []string) {
	add := func(names *[]string, name string, obj types.Object) {
		if obj != nil && (!called || isFunc(obj.Type()) || isA[*types.Builtin](obj) || isA[*types.TypeName](obj)) {
			*names = append(*names, name)
		}
	}
	for _, name := range slices.Concat(types.Universe.Names(), stdlib.PreludeNames()) {
		add(&predeclared, name, cmp.Or(types.Universe.Lookup(name), h.library.Prelude(name)))
	}
	for name, entry := range h.env.entries.since(nil) {
		add(&own, name, entry.object)
	}
	for id, obj := range h.info.Defs {
		if obj != nil && obj.Parent() != nil && (IsTopLevel(obj) || obj.Parent().Contains(pos) && id.Pos() < pos) {
			add(&own, Plain(id.Name), obj)
		}
	}
	return own, predeclared
}

// definesFunc reports whether path leads through a func literal that is being given the name.
func definesFunc(path []ast.Node, name string) bool {
	for i, n := range path[:len(path)-1] {
		if _, ok := n.(*ast.FuncLit); !ok {
			continue
		}
		switch parent := path[i+1].(type) {
		case *ast.AssignStmt:
			return slices.Contains(variableNames(parent), name)
		case *ast.ValueSpec:
			return Plain(parent.Names[0].Name) == name
		}
	}
	return false
}

// hintLibraryFunction finds a name that other languages have built in, such as sqrt, in Go's packages.
func (h hinter) hintLibraryFunction(name string) string {
	for _, path := range []string{"fmt", "math", "slices", "strings"} {
		pkg, err := h.library.Import(path)
		if err != nil || len(name) < 2 {
			continue
		}
		if member := strings.ToUpper(name[:1]) + name[1:]; token.IsExported(member) && isA[*types.Func](pkg.Scope().Lookup(member)) {
			return "did you mean " + path + "." + member + "?"
		}
	}
	return ""
}

func (h hinter) hintMember(pos token.Pos) string {
	path := h.pathTo(pos)
	if len(path) < 2 {
		return ""
	}
	selector, ok := path[1].(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	if id, ok := selector.X.(*ast.Ident); ok && isA[*types.PkgName](h.info.Uses[id]) {
		names := h.info.Uses[id].(*types.PkgName).Imported().Scope().Names()
		return Suggest(selector.Sel.Name, slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) }))
	} else if ok && h.exports(Plain(id.Name), selector.Sel.Name) {
		return fmt.Sprintf("your %s hides the package; give it another name", Plain(id.Name))
	}
	if t := h.info.TypeOf(selector.X); t != nil {
		return Suggest(selector.Sel.Name, memberNames(t))
	}
	return ""
}

func memberNames(t types.Type) []string {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	var names []string
	add := func(obj types.Object) {
		if obj.Exported() || IsUsers(obj) {
			names = append(names, obj.Name())
		}
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for m := range types.NewMethodSet(receiver).Methods() {
			add(m.Obj())
		}
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			add(f)
		}
	}
	return names
}
