package main

import (
	"errors"
	"fmt"
	"go/parser"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

// generateOwn checks this module's packages against the embedded types of the
// standard library, so its output does not depend on the Go that runs it.
func generateOwn(root string) (output, error) {
	dir := func(path string) string { return filepath.Join(root, strings.TrimPrefix(path, catalog.Module)) }
	l := newLoader(platforms[0], parser.ParseComments)
	l.importer = func(path string) (*types.Package, error) {
		if strings.HasPrefix(path, catalog.Module+"/") {
			return l.load(path, dir(path))
		}
		return catalog.StandardTypes.Import(path, l.fset, l.packages)
	}
	var packages []*types.Package
	for _, path := range slices.Concat(catalog.Public, catalog.Hidden) {
		pkg, err := l.Import(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		packages = append(packages, pkg)
	}

	names, docs, err := readHelp(l)
	if err != nil {
		return nil, err
	}
	makeIntAnInteger(l.packages[catalog.Exact])
	files := output{"docs/prelude.md": referencePage(docs)}
	var errs [3]error
	files["stdlib/internal/ownsym/help.gen.go"], errs[0] = helpTables(names, docs)
	files["stdlib/internal/ownsym/symbols.gen.go"], errs[1] = bindings("ownsym", packages, nil)
	files["stdlib/internal/ownsym/types.zip"], errs[2] = archive(packages)
	return files, errors.Join(errs[:]...)
}

// makeIntAnInteger hides Int's fields, and the rest of its package, from the
// checker. See Library.Int.
func makeIntAnInteger(exact *types.Package) {
	obj := exact.Scope().Lookup("Int")
	obj.Type().(*types.Named).SetUnderlying(types.Typ[types.UntypedInt])
	restrict(exact, []types.Object{obj})
}
