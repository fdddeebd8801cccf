package stdlib

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"io/fs"
	"path"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/generic"
)

// sourcePrefix begins the import path of each of our generic sources.
const sourcePrefix = catalog.Module + "/stdlib/internal/generic/"

// A source is our implementation of one package's generic functions.
type source struct {
	info  *types.Info
	decls map[string]*ast.FuncDecl // by name; a method's is "Type.Method"
}

// Generic returns source for a generic library function or method, or for a
// helper that such source calls, with the type information of its package.
// Its type parameters correspond to those of fn by position.
func (l *Library) Generic(fn *types.Func) (*ast.FuncDecl, *types.Info, bool) {
	fn = fn.Origin()
	if fn.Pkg() == nil {
		return nil, nil, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	importPath, isHelper := strings.CutPrefix(fn.Pkg().Path(), sourcePrefix)
	if !isHelper && l.universe[importPath] != fn.Pkg() {
		return nil, nil, false
	}
	src, ok := l.sources[importPath]
	if !ok {
		var err error
		if src, err = l.checkSource(importPath); err != nil {
			panic(fmt.Sprintf("stdlib: damaged generic source: %v", err))
		}
		l.sources[importPath] = src
	}
	decl := src.decls[declName(fn)]
	if decl == nil {
		return nil, nil, false
	}
	return decl, src.info, true
}

// declName is a function's name, or a method's as "Type.Method".
func declName(fn *types.Func) string {
	if fn.Signature().Recv() == nil {
		return fn.Name()
	}
	receiver := fn.Signature().Recv().Type()
	if pointer, ok := receiver.(*types.Pointer); ok {
		receiver = pointer.Elem()
	}
	if named, ok := receiver.(*types.Named); ok {
		return named.Obj().Name() + "." + fn.Name()
	}
	return "." + fn.Name()
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// checkSource gives an empty source for a package that has none.
func (l *Library) checkSource(importPath string) (*source, error) {
	names, err := fs.Glob(generic.Sources, path.Join(strings.TrimPrefix(importPath, catalog.Module+"/"), "*.go"))
	if len(names) == 0 {
		return &source{}, err
	}
	var files []*ast.File
	for _, name := range names {
		text, err := generic.Sources.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(l.fset, name, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	src := &source{decls: map[string]*ast.FuncDecl{}, info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
		Scopes:     map[ast.Node]*types.Scope{},
	}}
	config := types.Config{Importer: importerFunc(l.load)}
	if _, err := config.Check(sourcePrefix+importPath, l.fset, files, src.info); err != nil {
		return nil, err
	}
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				src.decls[declName(src.info.Defs[decl.Name].(*types.Func))] = decl
			}
		}
	}
	return src, nil
}
