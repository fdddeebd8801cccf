package main

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
)

// A platform is one that the project builds for.
type platform struct{ os, arch string }

// The type data is that of the first platform.
var platforms = []platform{{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "arm64"}, {"windows", "amd64"}}

// A loader type-checks the declarations of packages from source, as one
// platform sees them.
type loader struct {
	platform
	fset     *token.FileSet
	packages map[string]*types.Package
	files    map[string][]*ast.File
	// own is set for this module's packages, whose comments and generic bodies matter.
	own  bool
	info *types.Info
	// importer finds a package's imports, most of them by calling load.
	importer func(path string) (*types.Package, error)
}

func newLoader(p platform) *loader {
	return &loader{
		platform: p, fset: token.NewFileSet(),
		packages: map[string]*types.Package{"unsafe": types.Unsafe}, files: map[string][]*ast.File{},
	}
}

func (l *loader) Import(path string) (*types.Package, error) {
	if pkg := l.packages[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	return l.importer(path)
}

func (l *loader) load(path, dir string) (*types.Package, error) {
	context := build.Default
	context.GOOS, context.GOARCH, context.CgoEnabled = l.os, l.arch, false
	listing, err := context.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	mode := parser.SkipObjectResolution
	if l.own {
		mode |= parser.ParseComments
	}
	var files []*ast.File
	for _, name := range listing.GoFiles {
		if name == linkedFile {
			continue
		}
		file, err := parser.ParseFile(l.fset, filepath.Join(dir, name), nil, mode)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && l.own && !isGeneric(fn) {
				fn.Body = nil
			}
		}
		files = append(files, file)
	}
	var failure error
	config := types.Config{Importer: l, IgnoreFuncBodies: !l.own, Sizes: types.SizesFor("gc", l.arch), Error: func(err error) {
		// Bodies have been taken away, and so imports go unused.
		message := err.Error()
		if !err.(types.Error).Soft && !strings.Contains(message, "body") && !strings.Contains(message, errForeign.Error()) {
			failure = cmp.Or(failure, err)
		}
	}}
	pkg, _ := config.Check(path, l.fset, files, l.info) // Error has seen it
	if failure != nil {
		return nil, failure
	}
	l.packages[path], l.files[path] = pkg, files
	return pkg, nil
}

// exported lists a package's exported objects by name.
func exported(pkg *types.Package) []types.Object {
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		if token.IsExported(name) {
			objects = append(objects, pkg.Scope().Lookup(name))
		}
	}
	return objects
}

// restrict leaves only the given objects in the package, so that only they and
// what they mention are exported.
func restrict(pkg *types.Package, objects []types.Object) {
	*pkg.Scope() = *types.NewPackage(pkg.Path(), pkg.Name()).Scope()
	for _, obj := range objects {
		pkg.Scope().Insert(obj)
	}
}
