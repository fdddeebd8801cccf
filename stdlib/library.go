package stdlib

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/bezout-lab/bezout/internal/provider"
	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/host"
)

// A Library is one session's view of the packages. It loads each on first use.
// Its methods may be called from several goroutines, but an Import may add to
// packages that earlier ones returned.
type Library struct {
	process *host.Process

	mu        sync.Mutex
	universe  provider.Universe
	providers []provider.Provider
	imported  []string                 // paths, in the order of their first import
	variables map[string]reflect.Value // this session's copies of the prelude's
	reachable typeIndex
}

// New returns a Library whose os.Args is args.
func New(args []string) *Library {
	l := &Library{process: host.NewProcess(args), variables: map[string]reflect.Value{}}
	l.universe = provider.Universe{Fset: token.NewFileSet(), Packages: map[string]*types.Package{}, Import: l.load}
	l.providers = []provider.Provider{
		&standardProvider{&l.universe, map[string]map[string]checkedBody{}},
		&ownProvider{&l.universe, map[string]*ownPackage{}},
	}
	return l
}

// Add lets cells import the packages of one more provider, which it makes from the
// session's universe. It is for this module's own use.
func (l *Library) Add(p func(*provider.Universe) provider.Provider) {
	l.providers = append(l.providers, p(&l.universe))
}

// FileSet holds the positions of all the Library's source. Callers may add files.
func (l *Library) FileSet() *token.FileSet { return l.universe.Fset }

// Import makes the Library a [types.Importer].
func (l *Library) Import(path string) (*types.Package, error) {
	if path == "display" {
		path = catalog.Display
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if strings.HasPrefix(path, catalog.Module+"/") && !slices.Contains(catalog.Public, path) && l.providerOf(path) != nil {
		return nil, fmt.Errorf("package %s is internal", path)
	}
	return l.load(path)
}

// providerOf returns nil for a path that is not available.
func (l *Library) providerOf(path string) provider.Provider {
	for _, p := range l.providers {
		if p.Provides(path) {
			return p
		}
	}
	return nil
}

// ownerOf returns nil for an object that is not the Library's.
func (l *Library) ownerOf(obj types.Object) provider.Provider {
	if obj.Pkg() == nil || l.universe.Packages[obj.Pkg().Path()] != obj.Pkg() {
		return nil
	}
	return l.providerOf(obj.Pkg().Path())
}

func (l *Library) load(path string, names ...string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	p := l.providerOf(path)
	if p == nil {
		return nil, missing(path)
	}
	if !slices.Contains(l.imported, path) {
		l.imported = append(l.imported, path)
	}
	return p.Import(path, names...)
}

// mustLookUp finds a name that is known to be embedded.
func (l *Library) mustLookUp(path, name string) types.Object {
	l.mu.Lock()
	defer l.mu.Unlock()
	pkg, err := l.load(path, name)
	if err != nil {
		panic(fmt.Sprintf("stdlib: damaged type data: %v", err))
	}
	return pkg.Scope().Lookup(name)
}

// Int is the type Int as the checker sees it: it takes every integer operator
// and constants of any size. Its underlying type is a *types.Basic of kind
// UntypedInt, but without the flag IsUntyped.
func (l *Library) Int() *types.Named { return l.mustLookUp(catalog.Exact, "Int").Type().(*types.Named) }

// Generic returns source for a generic library function or method, or for a
// helper that such source calls, with the type information of its package.
// Its type parameters correspond to those of fn by position.
func (l *Library) Generic(fn *types.Func) (*ast.FuncDecl, *types.Info, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	owner := l.ownerOf(fn)
	if owner == nil {
		return nil, nil, false
	}
	decl, info, err := owner.Source(fn.Origin())
	if err != nil {
		panic(fmt.Sprintf("stdlib: damaged generic source: %v", err))
	}
	return decl, info, decl != nil
}

// missing says why a package cannot be imported.
func missing(path string) error {
	root, _, _ := strings.Cut(path, "/")
	reason, omitted := catalog.Omitted[path]
	switch {
	case path == "C":
		reason = "cells cannot use cgo"
	case omitted:
	case strings.Contains(root, "."):
		reason = "only the standard library and Bézout's solver packages are built in"
	default:
		reason = "it is not in the standard library"
		if near, ok := PathOf(path[strings.LastIndex(path, "/")+1:]); ok {
			reason += fmt.Sprintf("; did you mean %q?", near)
		}
	}
	return fmt.Errorf("package %s is not available: %s", path, reason)
}
