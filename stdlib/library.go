package stdlib

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/host"
	"github.com/bezout-lab/bezout/stdlib/internal/ownsym"
	"github.com/bezout-lab/bezout/stdlib/internal/stdsym"
)

// A Library is one session's view of the packages. It loads each on first use.
// Its methods may be called from several goroutines, but an Import may add to
// packages that earlier ones returned.
type Library struct {
	fset    *token.FileSet
	process *host.Process

	mu        sync.Mutex
	universe  map[string]*types.Package // by import path, partly loaded ones included
	imported  []*catalog.Package
	variables map[string]reflect.Value // this session's copies of the prelude's
	reachable typeIndex
	sources   map[string]*source // by the import path of the package that they stand for
}

// New returns a Library whose os.Args is args.
func New(args []string) *Library {
	return &Library{
		fset:      token.NewFileSet(),
		process:   host.NewProcess(args),
		universe:  map[string]*types.Package{},
		variables: map[string]reflect.Value{},
		sources:   map[string]*source{},
	}
}

// FileSet holds the positions of all the Library's source. Callers may add files.
func (l *Library) FileSet() *token.FileSet { return l.fset }

// Import makes the Library a [types.Importer].
func (l *Library) Import(path string) (*types.Package, error) {
	if path == "display" {
		path = catalog.Display
	}
	if slices.Contains(catalog.Hidden, path) {
		return nil, fmt.Errorf("package %s is internal", path)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.load(path)
}

func (l *Library) load(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := l.universe[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	compiled, archive := find(path)
	if compiled == nil {
		return nil, missing(path)
	}
	if path != catalog.Exact && l.universe["cmp"] == nil {
		l.declareOrdered()
	}
	pkg, err := archive.Import(path, l.fset, l.universe)
	if err != nil {
		return nil, err
	}
	if path == catalog.Exact {
		pkg.Scope().Lookup("Int").Type().(*types.Named).SetUnderlying(exact.Types()[0].Underlying())
	}
	adoptPlatformConstants(pkg, compiled)
	l.imported = append(l.imported, compiled)
	return pkg, nil
}

// mustLoad loads a package that is known to be embedded.
func (l *Library) mustLoad(path string) *types.Package {
	pkg, err := l.load(path)
	if err != nil {
		panic(fmt.Sprintf("stdlib: damaged type data: %v", err))
	}
	return pkg
}

// find returns a package's symbols and the archive of its types, or nil.
func find(path string) (*catalog.Package, catalog.Archive) {
	packages, archive := stdsym.Packages, catalog.StandardTypes
	if strings.HasPrefix(path, catalog.Module) {
		packages, archive = ownsym.Packages, ownsym.Types
	}
	for i := range packages {
		if packages[i].Path == path {
			return &packages[i], archive
		}
	}
	return nil, ""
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
		reason = "cells can import only the standard library and Bézout's solver packages"
	default:
		reason = "it is not in the standard library"
		if near, ok := PathOf(path[strings.LastIndex(path, "/")+1:]); ok {
			reason += fmt.Sprintf("; did you mean %q?", near)
		}
	}
	return fmt.Errorf("package %s is not available: %s", path, reason)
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
