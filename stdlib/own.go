package stdlib

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/linked"
	"github.com/bezout-lab/bezout/internal/provider"
	"github.com/bezout-lab/bezout/stdlib/internal/outline"
	"github.com/bezout-lab/bezout/stdlib/internal/ownsym"
)

// ownProvider supplies this module's packages from their outlines. It checks a
// declaration when it is first needed.
type ownProvider struct {
	universe *provider.Universe
	packages map[string]*ownPackage
}

type ownPackage struct {
	*outline.Outline
	types    *types.Package
	declared map[string]bool
	bodies   map[string]checkedBody
}

type checkedBody struct {
	decl *ast.FuncDecl
	info *types.Info
}

func (*ownProvider) Provides(path string) bool { return ownsym.Packages.Find(path) != nil }

func (*ownProvider) Symbol(path, name string) any {
	if symbol := ownsym.Packages.Find(path).Lookup(name); symbol != nil {
		return symbol
	}
	return linked.Symbols[path][name]
}

func (o *ownProvider) Import(path string, names ...string) (*types.Package, error) {
	p, err := o.open(path)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(slices.Sorted(maps.Keys(p.Decls)), func(name string) bool {
			return !token.IsExported(name) || !token.IsIdentifier(name)
		})
	}
	var decls []ast.Decl
	imports := map[string][]string{}
	var need func(path, name string)
	need = func(path, name string) {
		if path != p.Path {
			imports[path] = append(imports[path], name)
		} else if decl := p.Decls[name]; decl != nil && !p.declared[name] {
			p.declared[name], decls = true, append(decls, decl)
			p.Mentions(decl, false, need)
			for _, method := range p.Methods[name] {
				need(path, method)
			}
		}
	}
	for _, name := range names {
		need(path, name)
	}
	if len(decls) == 0 {
		return p.types, nil
	}
	return p.types, o.check(p, decls, imports, nil)
}

func (o *ownProvider) open(path string) (*ownPackage, error) {
	if p := o.packages[path]; p != nil {
		return p, nil
	}
	text, err := ownsym.Outlines.ReadFile(outline.FileName(path))
	if err != nil {
		return nil, err
	}
	p := &ownPackage{declared: map[string]bool{}, bodies: map[string]checkedBody{}}
	if p.Outline, err = outline.Parse(o.universe.Fset, path, text); err != nil {
		return nil, err
	}
	p.types = types.NewPackage(path, p.Name)
	for _, row := range exact.Types() {
		if decl, ok := p.Decls[row.Go.Name()].(*ast.GenDecl); ok && row.Go.PkgPath() == path {
			// type Rat struct{…} becomes type Rat _Rat, an alias of the row's number type.
			number := types.NewTypeName(token.NoPos, p.types, "_"+row.Go.Name(), row.Underlying())
			p.types.Scope().Insert(number)
			decl.Specs[0].(*ast.TypeSpec).Type = &ast.ParenExpr{X: ast.NewIdent(number.Name())}
		}
	}
	o.packages[path], o.universe.Packages[path] = p, p.types
	return p, nil
}

// check adds decls to the package, given the names that they use from each
// import. It checks bodies only if it has an Info to fill.
func (o *ownProvider) check(p *ownPackage, decls []ast.Decl, imports map[string][]string, info *types.Info) (failure error) {
	header := &ast.GenDecl{Tok: token.IMPORT}
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		header.Specs = append(header.Specs, &ast.ImportSpec{
			Name: ast.NewIdent(outline.Alias(path)), Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(path)},
		})
	}
	config := types.Config{
		IgnoreFuncBodies: info == nil,
		Importer:         provider.ImporterFunc(func(path string) (*types.Package, error) { return o.universe.Import(path, imports[path]...) }),
		Error: func(err error) {
			if !err.(types.Error).Soft { // an import is unused if a local name only looked like it
				failure = cmp.Or(failure, err)
			}
		},
	}
	file := &ast.File{Name: ast.NewIdent(p.Name), Decls: append([]ast.Decl{header}, decls...)}
	_ = types.NewChecker(&config, o.universe.Fset, p.types, info).Files([]*ast.File{file}) // Error has seen it
	return failure
}

func (o *ownProvider) Source(fn *types.Func) (*ast.FuncDecl, *types.Info, error) {
	p, name := o.packages[fn.Pkg().Path()], provider.NameOf(fn)
	original, _ := p.Decls[name].(*ast.FuncDecl)
	if body, ok := p.bodies[name]; ok || original == nil || original.Body == nil {
		return body.decl, body.info, nil
	}
	imports := map[string][]string{}
	p.Mentions(original, true, func(path, name string) { imports[path] = append(imports[path], name) })
	if _, err := o.Import(p.Path, append(imports[p.Path], name)...); err != nil {
		return nil, nil, err
	}
	delete(imports, p.Path)

	// The function is declared already. Under the name _ it can be checked again.
	decl, info := *original, provider.NewInfo()
	decl.Name = &ast.Ident{NamePos: original.Name.Pos(), Name: "_"}
	if err := o.check(p, []ast.Decl{&decl}, imports, info); err != nil {
		return nil, nil, err
	}
	decl.Name.Name = fn.Name()
	info.Defs[decl.Name] = types.NewFunc(decl.Name.Pos(), p.types, fn.Name(), info.Defs[decl.Name].(*types.Func).Signature())
	p.bodies[name] = checkedBody{&decl, info}
	return &decl, info, nil
}
