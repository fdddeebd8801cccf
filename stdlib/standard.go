package stdlib

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/provider"
	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/generic"
	"github.com/bezout-lab/bezout/stdlib/internal/stdsym"
)

// standardProvider supplies the standard library from export data. For the
// source of its generic functions it gives our own implementations.
type standardProvider struct {
	universe *provider.Universe
	sources  map[string]map[string]checkedBody // by import path, then by provider.NameOf
}

// sourcePrefix begins the import path of each package of those implementations.
const sourcePrefix = catalog.Module + "/stdlib/internal/generic/std/"

func (*standardProvider) Provides(path string) bool {
	return stdsym.Packages.Find(strings.TrimPrefix(path, sourcePrefix)) != nil
}

func (*standardProvider) Symbol(path, name string) any {
	return stdsym.Packages.Find(path).Lookup(name)
}

// usingOrdered is the packages whose export data mentions cmp.Ordered.
var usingOrdered = []string{"cmp", "slices"}

func (s *standardProvider) Import(path string, _ ...string) (*types.Package, error) {
	if pkg := s.universe.Packages[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	if slices.Contains(usingOrdered, path) && s.universe.Packages["cmp"] == nil {
		if err := s.declareOrdered(); err != nil {
			return nil, err
		}
	}
	pkg, err := catalog.StandardTypes.Import(path, s.universe.Fset, s.universe.Packages)
	if err == nil {
		adoptPlatformConstants(pkg, stdsym.Packages.Find(path))
	}
	return pkg, err
}

// declareOrdered declares a cmp.Ordered that admits the ordered exact types.
// The importer keeps whatever it finds declared.
func (s *standardProvider) declareOrdered() error {
	var terms []*types.Term
	for kind := types.Int; kind <= types.String; kind++ {
		if basic := types.Typ[kind]; basic.Info()&types.IsOrdered != 0 {
			terms = append(terms, types.NewTerm(true, basic))
		}
	}
	for _, row := range exact.Types() {
		if row.Ordered {
			home, err := s.universe.Import(row.Go.PkgPath(), row.Go.Name())
			if err != nil {
				return err
			}
			terms = append(terms, types.NewTerm(false, home.Scope().Lookup(row.Go.Name()).Type()))
		}
	}
	pkg := types.NewPackage("cmp", "cmp")
	name := types.NewTypeName(token.NoPos, pkg, "Ordered", nil)
	types.NewNamed(name, types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete(), nil)
	pkg.Scope().Insert(name)
	s.universe.Packages["cmp"] = pkg
	return nil
}

// adoptPlatformConstants gives constants such as runtime.GOOS the values that
// they have in this binary.
func adoptPlatformConstants(pkg *types.Package, compiled *catalog.Package) {
	for _, symbol := range compiled.Symbols {
		c, ok := pkg.Scope().Lookup(symbol.Name).(*types.Const)
		if !ok {
			continue
		}
		var value constant.Value
		switch v := reflect.ValueOf(symbol.Value); {
		case v.CanInt():
			value = constant.MakeInt64(v.Int())
		case v.CanUint():
			value = constant.MakeUint64(v.Uint())
		default:
			value = constant.Make(symbol.Value)
		}
		*c = *types.NewConst(c.Pos(), pkg, c.Name(), c.Type(), value)
	}
}

func (s *standardProvider) Source(fn *types.Func) (*ast.FuncDecl, *types.Info, error) {
	path := strings.TrimPrefix(fn.Pkg().Path(), sourcePrefix)
	if s.sources[path] == nil {
		bodies, err := s.checkSource(path)
		if err != nil {
			return nil, nil, err
		}
		s.sources[path] = bodies
	}
	body := s.sources[path][provider.NameOf(fn)]
	return body.decl, body.info, nil
}

// checkSource checks our implementation of a package, which may have no files.
func (s *standardProvider) checkSource(path string) (map[string]checkedBody, error) {
	names, err := fs.Glob(generic.Sources, path+"/*.go")
	if err != nil {
		return nil, err
	}
	files := make([]*ast.File, len(names))
	for i, name := range names {
		text, err := generic.Sources.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if files[i], err = parser.ParseFile(s.universe.Fset, name, text, parser.SkipObjectResolution); err != nil {
			return nil, err
		}
	}
	info := provider.NewInfo()
	config := types.Config{Importer: provider.ImporterFunc(func(path string) (*types.Package, error) { return s.universe.Import(path) })}
	pkg, err := config.Check(sourcePrefix+path, s.universe.Fset, files, info)
	if err != nil {
		return nil, err
	}
	s.universe.Packages[pkg.Path()] = pkg
	bodies := map[string]checkedBody{}
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				bodies[provider.NameOf(info.Defs[decl.Name])] = checkedBody{decl, info}
			}
		}
	}
	return bodies, nil
}
