package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/format"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/outline"
)

// An extract is the part of a package that cells can reach.
type extract struct {
	*outline.Outline // of the whole package
	pkg              *types.Package
	texts            map[string]string // of each declaration
	kept             map[string]bool
	imports          map[string]bool // paths that the kept declarations use
	linked           map[string]bool // the kept names that generic code uses
	selected         map[string]bool // names that generic code selects, or an interface lists: maybe of unexported methods
}

// extractAll keeps the exported names of the roots, and all that they lead to.
// It changes the loader's trees.
func extractAll(l *loader, roots []string) (map[string]*extract, error) {
	all := map[string]*extract{}
	for path := range l.files {
		e, err := newExtract(l, path)
		if err != nil {
			return nil, err
		}
		all[path] = e
	}
	for _, path := range roots {
		for _, obj := range exported(all[path].pkg) {
			all[path].keep(obj.Name(), all)
		}
	}
	maps.DeleteFunc(all, func(_ string, e *extract) bool { return len(e.kept) == 0 })
	return all, nil
}

func newExtract(l *loader, path string) (*extract, error) {
	e := &extract{
		pkg: l.packages[path], texts: map[string]string{},
		kept: map[string]bool{}, imports: map[string]bool{}, linked: map[string]bool{}, selected: map[string]bool{},
	}
	imports := map[string]bool{}
	alias := func(pkg *types.Package) string {
		if pkg == e.pkg {
			return ""
		}
		imports[pkg.Path()] = true
		return outline.Alias(pkg.Path())
	}
	for _, file := range l.files[path] {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Ident:
				if name, ok := l.info.Uses[n].(*types.PkgName); ok {
					n.Name = alias(name.Imported())
				}
			case *ast.Field:
				n.Doc, n.Comment = nil, nil
			case *ast.TypeSpec:
				n.Doc, n.Comment = nil, nil
			case *ast.FuncDecl:
				n.Doc = nil
			}
			return true
		})
		for _, decl := range separately(file.Decls) {
			var text strings.Builder
			if err := format.Node(&text, l.fset, decl); err != nil {
				return nil, err
			}
			e.texts[outline.NameOf(decl)] = text.String()
		}
	}
	for _, name := range e.pkg.Scope().Names() {
		switch obj := e.pkg.Scope().Lookup(name).(type) {
		case *types.Var:
			e.texts[name] = "var " + name + " " + types.TypeString(obj.Type(), alias)
		case *types.Const:
			e.texts[name] = constantText(obj, alias)
		}
	}
	var err error
	e.Outline, err = outline.Parse(token.NewFileSet(), path, e.text(maps.Keys(imports), maps.Keys(e.texts)))
	return e, err
}

// separately returns one declaration for each function and type.
func separately(decls []ast.Decl) (single []ast.Decl) {
	for _, decl := range decls {
		if group, ok := decl.(*ast.GenDecl); !ok {
			single = append(single, decl)
		} else if group.Tok == token.TYPE {
			for _, spec := range group.Specs {
				single = append(single, &ast.GenDecl{TokPos: spec.Pos(), Tok: token.TYPE, Specs: []ast.Spec{spec}})
			}
		}
	}
	return single
}

// constantText declares c by its value, which may have come from iota.
func constantText(c *types.Const, alias types.Qualifier) string {
	value, typ := c.Val().ExactString(), " "+types.TypeString(c.Type(), alias)
	if c.Val().Kind() == constant.Float {
		value = strings.TrimSuffix(fmt.Sprintf("%s.0 / %s", constant.Num(c.Val()).ExactString(), constant.Denom(c.Val()).ExactString()), " / 1")
	}
	if c.Type() == types.Typ[types.UntypedRune] {
		value = `'\x00' + ` + value
	}
	if strings.HasPrefix(typ, " untyped ") {
		typ = ""
	}
	return "const " + c.Name() + typ + " = " + value
}

// keep adds a declaration, and all that it leads to.
func (e *extract) keep(name string, all map[string]*extract) {
	decl := e.Decls[name]
	if decl == nil || e.kept[name] {
		return
	}
	e.kept[name] = true
	generic := isGeneric(decl)
	e.Mentions(decl, true, func(path, name string) {
		if path != e.Path {
			e.imports[path] = true
		}
		if other := all[path]; other != nil {
			other.keep(name, all)
			other.linked[name] = other.linked[name] || generic
		}
	})
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if generic {
				e.selected[n.Sel.Name] = true
			}
		case *ast.InterfaceType:
			for _, method := range n.Methods.List {
				for _, id := range method.Names {
					e.selected[id.Name] = e.selected[id.Name] || generic // present, but true only for generic code
				}
			}
		}
	}
	for receiver, methods := range e.Methods {
		for _, method := range methods {
			short := strings.TrimPrefix(method, receiver+".")
			if byGeneric, needed := e.selected[short]; e.kept[receiver] && (needed || token.IsExported(short)) {
				e.keep(method, all)
				e.linked[method] = byGeneric && !token.IsExported(short)
			}
		}
	}
}

func isGeneric(decl ast.Decl) bool {
	fn, isFunc := decl.(*ast.FuncDecl)
	if !isFunc {
		spec, isType := decl.(*ast.GenDecl).Specs[0].(*ast.TypeSpec)
		return isType && spec.TypeParams != nil
	}
	if fn.Recv != nil {
		return strings.Contains(types.ExprString(fn.Recv.List[0].Type), "[")
	}
	return fn.Type.TypeParams != nil
}

// text writes an outline with the given imports and declarations.
func (e *extract) text(imports, names iter.Seq[string]) []byte {
	text := fmt.Appendf(nil, header+"package %s\n\n", e.pkg.Name())
	for _, path := range slices.Sorted(imports) {
		text = fmt.Appendf(text, "import %s %s\n", outline.Alias(path), strconv.Quote(path))
	}
	for _, name := range slices.Sorted(names) {
		text = fmt.Appendf(text, "\n%s\n", e.texts[name])
	}
	return text
}
