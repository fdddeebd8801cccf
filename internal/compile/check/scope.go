package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bezout-lab/bezout/stdlib"
)

// A namespace resolves the names that a draft does not declare: those of earlier
// cells, the prelude, the packages, and the objects that the passes add.
type namespace struct {
	*Checker
	env      *Env
	dropped  map[*declaration]*Problem
	declared map[string]bool // the package-level names that the trees declare

	injected map[string]types.Object
	aliases  map[types.Type]string
	// aliasDecls declares those aliases whose types the next run of go/types makes anew.
	aliasDecls []ast.Decl
	// originals has the prelude's object for each stand-in.
	originals map[types.Object]types.Object
	hidden    int // counts hidden names
}

func (c *Checker) newNamespace(env *Env, dropped map[*declaration]*Problem) *namespace {
	return &namespace{
		Checker: c, env: new(*env), dropped: dropped, declared: map[string]bool{},
		injected: map[string]types.Object{}, aliases: map[types.Type]string{}, originals: map[types.Object]types.Object{},
	}
}

// scopeFor returns a scope with the outside names that a tree mentions, and no
// others, so that a cell costs the same however many came before.
func (n *namespace) scopeFor(root ast.Node) *types.Scope {
	uses := map[string][]ast.Expr{}
	references(root, func(id *ast.Ident, use ast.Expr) {
		if !n.declared[id.Name] {
			uses[id.Name] = append(uses[id.Name], use)
		}
	})
	scope := types.NewScope(types.Universe, token.NoPos, token.NoPos, "outside")
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		resolve := n.resolve
		if n.meansPredeclared(name, uses[name]) {
			resolve = n.resolvePredeclared
		}
		if obj := resolve(name, slices.ContainsFunc(uses[name], func(e ast.Expr) bool { return isA[*ast.SelectorExpr](e) })); obj != nil {
			scope.Insert(obj)
		}
	}
	return scope
}

// meansPredeclared reports whether an earlier cell's variable hides a built-in or a
// package, and fits none of the uses. So "primes := primes(100)" can be run twice.
func (n *namespace) meansPredeclared(name string, uses []ast.Expr) bool {
	variable := n.env.entry(name)
	if !variable.onlyData || !n.isPredeclared(name) {
		return false
	}
	_, isPackage := stdlib.PathOf(name)
	return !slices.ContainsFunc(uses, func(use ast.Expr) bool {
		switch use := use.(type) {
		case *ast.CallExpr:
			return isPackage
		case *ast.SelectorExpr:
			member, _, _ := types.LookupFieldOrMethod(variable.object.Type(), true, n.pkg, use.Sel.Name)
			return member != nil || !isPackage || !n.exports(name, use.Sel.Name)
		}
		return true
	})
}

func (n *namespace) isPredeclared(name string) bool {
	_, isPackage := stdlib.PathOf(name)
	return isPackage || types.Universe.Lookup(name) != nil || n.library.Prelude(name) != nil
}

// exports reports whether the package that a name means with no import has the given member.
func (n *namespace) exports(name, member string) bool {
	pkg, ok := n.resolvePredeclared(name, true).(*types.PkgName)
	return ok && token.IsExported(member) && pkg.Imported().Scope().Lookup(member) != nil
}

// resolve finds a name that the cell does not declare.
func (n *namespace) resolve(name string, qualifies bool) types.Object {
	if obj := n.injected[name]; obj != nil {
		return obj
	}
	if entry := n.env.entry(name); entry.exists() {
		if imported, ok := entry.object.(*types.PkgName); ok {
			return types.NewPkgName(token.NoPos, n.pkg, name, imported.Imported())
		}
		if n.dropped[entry.declaration] != nil {
			return nil
		}
		return entry.object
	}
	for _, pkg := range n.env.dotImports {
		if obj := pkg.Scope().Lookup(name); obj != nil && obj.Exported() {
			return obj
		}
	}
	return n.resolvePredeclared(name, qualifies)
}

// resolvePredeclared finds a name of the prelude, or a package if the name qualifies another.
func (n *namespace) resolvePredeclared(name string, qualifies bool) types.Object {
	if types.Universe.Lookup(name) != nil {
		return nil
	}
	if obj := n.library.Prelude(name); obj != nil {
		if forms := n.library.Overloads(obj); forms != nil && isA[*types.Func](obj) {
			obj = forms[0] // until widen has seen the arguments
		}
		return n.standIn(name, obj)
	}
	if path, ok := stdlib.PathOf(name); ok && qualifies {
		if pkg, err := n.library.Import(path); err == nil {
			return types.NewPkgName(token.NoPos, n.pkg, name, pkg)
		}
	}
	return nil
}

// standIn returns a prelude object under the given name.
func (n *namespace) standIn(name string, obj types.Object) types.Object {
	var standIn types.Object
	switch obj := obj.(type) {
	case *types.Func:
		standIn = types.NewFunc(token.NoPos, obj.Pkg(), name, obj.Signature())
	case *types.Var:
		standIn = types.NewVar(token.NoPos, obj.Pkg(), name, obj.Type())
	default:
		return obj
	}
	n.originals[standIn] = obj
	return standIn
}

// hiddenName returns a new form of name that no user can type.
func (n *namespace) hiddenName(name string) string {
	n.hidden++
	return fmt.Sprint(name, marker, n.hidden)
}

// inject makes an object of ours known under its name, which must be a hidden one.
func (n *namespace) inject(obj types.Object) (name string) {
	n.injected[obj.Name()] = obj
	return obj.Name()
}
