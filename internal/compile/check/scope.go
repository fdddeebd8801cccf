package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/bezout-lab/bezout/stdlib"
)

// fillScope gives a new package the outside names that the tree under root
// mentions, and no others, so that a cell costs the same however many came before.
func (d *draft) fillScope(root ast.Node) {
	uses := map[string][]ast.Expr{}
	references(root, func(id *ast.Ident, use ast.Expr) {
		if !d.declared[id.Name] {
			uses[id.Name] = append(uses[id.Name], use)
		}
	})
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		resolve := d.resolve
		if d.meansPredeclared(name, uses[name]) {
			resolve = d.resolvePredeclared
		}
		if obj := resolve(name, slices.ContainsFunc(uses[name], isSelector)); obj != nil {
			d.outside.Insert(obj)
		}
	}
}

func isSelector(e ast.Expr) bool {
	_, ok := e.(*ast.SelectorExpr)
	return ok
}

// meansPredeclared reports whether an earlier cell's variable hides a built-in or a
// package, and fits none of the uses. So "primes := primes(100)" can be run twice.
func (d *draft) meansPredeclared(name string, uses []ast.Expr) bool {
	variable := d.env.entries[name]
	if !variable.casual || !d.isPredeclared(name) {
		return false
	}
	_, isPackage := stdlib.PathOf(name)
	return !slices.ContainsFunc(uses, func(use ast.Expr) bool {
		switch use := use.(type) {
		case *ast.CallExpr:
			return isPackage
		case *ast.SelectorExpr:
			member, _, _ := types.LookupFieldOrMethod(variable.object.Type(), true, d.pkg, use.Sel.Name)
			return member != nil || !isPackage || !d.exports(name, use.Sel.Name)
		}
		return true
	})
}

// exports reports whether the package that a name means with no import has the given member.
func (d *draft) exports(name, member string) bool {
	pkg, ok := d.resolvePredeclared(name, true).(*types.PkgName)
	return ok && token.IsExported(member) && pkg.Imported().Scope().Lookup(member) != nil
}

// resolve finds a name that the cell does not declare.
func (d *draft) resolve(name string, qualifies bool) types.Object {
	if obj := d.injected[name]; obj != nil {
		return obj
	}
	if entry, ok := d.env.entries[name]; ok {
		if imported, ok := entry.object.(*types.PkgName); ok {
			return types.NewPkgName(token.NoPos, d.pkg, name, imported.Imported())
		}
		if d.dropped[entry.declaration] != nil {
			return nil
		}
		return entry.object
	}
	for _, pkg := range d.env.dotImports {
		if obj := pkg.Scope().Lookup(name); obj != nil && obj.Exported() {
			return obj
		}
	}
	return d.resolvePredeclared(name, qualifies)
}

// resolvePredeclared finds a name of the prelude, or a package if the name qualifies another.
func (d *draft) resolvePredeclared(name string, qualifies bool) types.Object {
	if types.Universe.Lookup(name) != nil {
		return nil
	}
	if obj := d.library.Prelude(name); obj != nil {
		if narrow := d.library.Narrow(name); narrow != nil {
			obj = narrow // until an argument turns out not to be an int
		}
		return d.standIn(name, obj)
	}
	if path, ok := stdlib.PathOf(name); ok && qualifies {
		if pkg, err := d.importPackage(path); err == nil {
			return types.NewPkgName(token.NoPos, d.pkg, name, pkg)
		}
	}
	return nil
}

// standIn returns a prelude object under the given name.
func (d *draft) standIn(name string, obj types.Object) types.Object {
	var standIn types.Object
	switch obj := obj.(type) {
	case *types.Func:
		standIn = types.NewFunc(token.NoPos, obj.Pkg(), name, obj.Signature())
	case *types.Var:
		standIn = types.NewVar(token.NoPos, obj.Pkg(), name, obj.Type())
	default:
		return obj
	}
	d.originals[standIn] = obj
	return standIn
}

func (c *Checker) importPackage(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return c.library.Import(path)
}

// addImport records an import in the draft's Env. It lasts for later cells.
func (d *draft) addImport(spec *ast.ImportSpec) Problems {
	path, _ := strconv.Unquote(spec.Path.Value)
	pkg, err := d.importPackage(path)
	if err != nil {
		return Problems{{Position: d.Position(spec.Path.Pos()), Message: err.Error()}}
	}
	name := pkg.Name()
	if spec.Name != nil {
		name = spec.Name.Name
	}
	switch name {
	case "_":
		d.linked = append(d.linked, pkg.Path())
	case ".":
		d.env.dotImports = append(d.env.dotImports, pkg)
	default:
		d.env.entries[name] = entry{object: types.NewPkgName(token.NoPos, nil, name, pkg)}
		d.imports[name] = spec
	}
	return nil
}
